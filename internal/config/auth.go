package config

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// Auth holds the credentials that the server accepts.
type Auth struct {
	Place
	SignIn  bool                `yaml:"signin" doc:"Staff sign in here, from assistants and to the pages of private tools. madoguchi user add makes their accounts."`
	Keys    []APIKey            `yaml:"keys" doc:"API keys, sent as Authorization: Bearer. madoguchi key makes others."`
	Issuers []OIDCIssuer        `yaml:"oidc" doc:"OpenID Connect issuers whose OAuth access tokens are accepted."`
	Implies map[string][]string `yaml:"implies" doc:"For a broad scope, the narrower ones that it includes."`
	Listed  []string            `yaml:"listed_tools" doc:"Private tools that callers who have not signed in see listed, so that ChatGPT can offer sign-in for them."`
}

// APIKey is a key given in the config.
type APIKey struct {
	Place
	Name   string            `yaml:"name,required" doc:"Names the caller in limits and the audit log."`
	Secret string            `yaml:"key,required" doc:"The key itself, best given as ${NAME}. An empty key is switched off."`
	Scopes []string          `yaml:"scopes" doc:"The scopes that the key has. \"*\" stands for all."`
	Claims map[string]string `yaml:"claims" doc:"Facts about the holder, such as email, for parameters with from."`
}

// OIDCIssuer is an OAuth authorization server.
type OIDCIssuer struct {
	Place
	URL          string   `yaml:"issuer,required,short" doc:"The issuer's address, exactly as its tokens give it in iss."`
	Audience     []string `yaml:"audience" doc:"What a token's aud must hold. By default, url followed by /mcp or /mcp/signin."`
	Scopes       []string `yaml:"scopes" doc:"The scopes that clients are told to ask for. By default, all that the tools need."`
	Staff        bool     `yaml:"staff" doc:"All of the issuer's users are staff: any token opens what is private and has no scope."`
	RequireType  bool     `yaml:"require_at_jwt" doc:"Accept a JWT only if its header says typ: at+jwt (RFC 9068)."`
	ClientID     string   `yaml:"client_id" doc:"With client_secret: ask the issuer about tokens that are not JWTs."`
	ClientSecret string   `yaml:"client_secret" doc:"This server's secret at the issuer."`
}

// IsKeyName reports whether name can name an API key.
func IsKeyName(name string) bool {
	return name != "" && len(name) <= 200 && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) })
}

// IsScope reports whether a token could carry scope (RFC 6749, section 3.3).
func IsScope(scope string) bool {
	return scope != "" && !strings.ContainsFunc(scope, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' })
}

// HasOAuth reports whether people can sign in, here or at an issuer, and so need no API key.
func (a *Auth) HasOAuth() bool { return a.SignIn || len(a.Issuers) > 0 }

// WithImplied returns scopes with those that broader ones include, to any depth.
func (a *Auth) WithImplied(scopes []string) []string {
	scopes = slices.Clone(scopes)
	for i := 0; i < len(scopes); i++ {
		for _, narrow := range a.Implies[scopes[i]] {
			if !slices.Contains(scopes, narrow) {
				scopes = append(scopes, narrow)
			}
		}
	}
	return scopes
}

// KeyNamed returns the config's key of this name, or nil.
func (a *Auth) KeyNamed(name string) *APIKey {
	if i := slices.IndexFunc(a.Keys, func(k APIKey) bool { return k.Name == name }); i >= 0 {
		return &a.Keys[i]
	}
	return nil
}

func (k *APIKey) validate(c *Config) error {
	k.Secret = strings.TrimSpace(k.Secret)
	first := slices.IndexFunc(c.Auth.Keys, func(other APIKey) bool { return strings.TrimSpace(other.Secret) == k.Secret })
	switch {
	case !IsKeyName(k.Name):
		return k.At("name").expected("a short name on one line", "1 行の短い名前")
	case c.Auth.KeyNamed(k.Name).Place != k.Place:
		return k.At("name").Errorf("two keys are named %q", "%q という名前のキーがふたつあります", k.Name)
	case k.Secret != "" && c.Auth.Keys[first].Name != k.Name:
		return k.At("key").Errorf("this is the same key as that of %q; give each its own", "%q と同じキーです。別のキーにしてください", c.Auth.Keys[first].Name)
	}
	return k.At("scopes").needsScopes(k.Scopes)
}

func (p Place) needsScopes(scopes []string) error {
	if i := slices.IndexFunc(scopes, func(scope string) bool { return !IsScope(scope) }); i >= 0 {
		return p.Index(i).expected("one scope, in ASCII without spaces; write several as [a, b]", "空白を含まない半角のスコープひとつ（複数なら [a, b]）")
	}
	return nil
}

func (i *OIDCIssuer) validate(c *Config) error {
	switch u, err := ParseWebAddress(i.URL); {
	case err != nil || !IsSafeAddress(u):
		return i.At("issuer").Errorf("%q is not an https address", "%q は https のアドレスではありません", i.URL)
	case c.URL == "":
		return i.Errorf("OAuth needs `url:`, the address that tokens are issued for", "OAuth には、トークンの宛先になる `url:` が必要です")
	case (i.ClientID == "") != (i.ClientSecret == ""):
		return i.Errorf("give both client_id and client_secret, or neither", "client_id と client_secret は両方を書くか、両方を省いてください")
	case i.ClientID != "" && len(c.Auth.Issuers) > 1:
		return i.At("client_id").Errorf("this works with one issuer only, or one would be shown the others' tokens",
			"発行者がひとつのときだけ使えます。ほかの発行者のトークンが渡ってしまうためです")
	}
	return i.At("scopes").needsScopes(i.Scopes)
}

// NeedsURL is the error for `signin` on a server that has no safe address.
func (a *Auth) NeedsURL() error {
	return a.At("signin").Errorf("signing in needs `url:`, the server's https address, except in a trial on 127.0.0.1",
		"サインインには、サーバーの https のアドレスを `url:` に書く必要があります（127.0.0.1 で試す場合を除く）")
}

func (a *Auth) validate(c *Config) error {
	if len(a.Listed) > 0 && !a.HasOAuth() {
		return a.At("listed_tools").Errorf("nobody could sign in for these tools; add `oidc:` or `signin: true`",
			"サインインの方法がありません。`oidc:` か `signin: true` を追加してください")
	}
	if u, err := ParseWebAddress(c.URL); a.SignIn && c.URL != "" && (err != nil || !IsSafeAddress(u)) {
		return a.NeedsURL()
	}
	if len(a.Issuers) < 2 {
		return nil
	}
	var params []Param
	for _, query := range c.Queries {
		params = append(params, query.Params...)
	}
	for _, api := range c.APIs {
		params = append(params, api.Params...)
	}
	var problems []error
	for _, p := range params {
		if p.Claim() == "sub" {
			problems = append(problems, p.At("from").Errorf("two issuers can give two people the same sub; use caller.id",
				"発行者が複数あると、別の人の sub が同じになることがあります。caller.id を使ってください"))
		}
	}
	return errors.Join(problems...)
}
