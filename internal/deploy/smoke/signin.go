package smoke

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/auth"
	"github.com/madoguchi-mcp/madoguchi/internal/auth/authserver"
)

const (
	passWellKnown = "Upload the bundle's .well-known folder too, or have your proxy send /.well-known/oauth-* to madoguchi, " +
		"and see that `url` is the address that people use."
	passWellKnownJA = "bundle の .well-known フォルダもアップロードするか、プロキシが /.well-known/oauth-* を madoguchi に渡すようにしてください。" +
		"`url` が実際のアドレスと同じかも確認してください。"
)

// signIn takes the steps by which an assistant finds where staff sign in. base is the site's address.
func (t *test) signIn(ctx context.Context, base string) {
	if t.Config.Auth.SignIn && t.record("sign-in", t.discover(ctx, base)) {
		t.Pass("sign-in", "assistants can find it from %s", "%s からサインインを始められます", base+auth.StaffPath)
	}
}

func (t *test) discover(ctx context.Context, base string) error {
	endpoint := base + auth.StaffPath
	challenged, err := t.send(ctx, http.MethodPost, endpoint, http.Header{"Content-Type": {"application/json"}}, []byte("{}"))
	if err != nil {
		return err
	}
	named := regexp.MustCompile(`resource_metadata="([^"]+)"`).FindStringSubmatch(challenged.Header.Get("WWW-Authenticate"))
	if challenged.Status != http.StatusUnauthorized || named == nil || !strings.HasPrefix(named[1], base+"/") {
		return t.problem(challenged, "the staff's address does not ask for sign-in at this site", "スタッフ用のアドレスが、このサイトでのサインインを求めません").
			fix("Upload the config again, and see that its `url` is this address.", "設定をアップロードし直し、`url` がこのアドレスと同じかを確認してください。")
	}
	var resource auth.Metadata
	err = t.askDocument(ctx, named[1], &resource, func() bool {
		return resource.Resource == endpoint && slices.Equal(resource.Issuers, []string{base})
	})
	if err != nil {
		return err
	}
	var server authserver.Metadata
	isOurs := func() bool { return server.Issuer == base && slices.Contains(server.ChallengeMethods, "S256") }
	err = t.askDocument(ctx, t.origin+authserver.MetadataPath+strings.TrimPrefix(base, t.origin), &server, isOurs)
	if err != nil {
		return err
	}
	return t.tryEndpoints(ctx, base)
}

// askDocument decodes the JSON at an address, which must then be as expected.
func (t *test) askDocument(ctx context.Context, address string, into any, expected func() bool) error {
	reply, err := t.send(ctx, http.MethodGet, address, nil, nil)
	if err == nil && (reply.Status != http.StatusOK || json.Unmarshal(reply.Body, into) != nil || !expected()) {
		return t.problem(reply, "a document that assistants need for signing in is missing or wrong", "サインインに必要な情報が、公開されていないか誤っています").
			fix(passWellKnown, passWellKnownJA)
	}
	return err
}

// tryEndpoints sends each a request that it must refuse in its own words. A firewall
// that stops posts, or addresses inside addresses, answers otherwise.
func (t *test) tryEndpoints(ctx context.Context, base string) error {
	const callback = "https%3A%2F%2Fassistant.example%2Fcallback"
	for _, try := range []struct{ method, path, contentType, body, want string }{
		{http.MethodPost, authserver.RegisterPath, "application/json", `{"redirect_uris":[]}`, "invalid_redirect_uri"},
		{http.MethodGet, authserver.AuthorizePath + "?client_id=smoke&redirect_uri=" + callback, "", "", "invalid_client"},
		{http.MethodPost, authserver.TokenPath, "application/x-www-form-urlencoded",
			"grant_type=authorization_code&code=smoke&redirect_uri=" + callback, "invalid_grant"},
	} {
		reply, err := t.send(ctx, try.method, base+try.path, http.Header{"Content-Type": {try.contentType}}, []byte(try.body))
		if err != nil {
			return err
		}
		if !strings.Contains(reply.text(), try.want) {
			return t.notOurs(reply)
		}
	}
	return nil
}
