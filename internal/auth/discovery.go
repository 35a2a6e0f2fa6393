package auth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

const maxDocument = 1 << 20

// Examine fetches what an issuer publishes, and says why no token of its could be checked.
func Examine(ctx context.Context, entry *config.OIDCIssuer) error {
	p, err := fetch(ctx, entry)
	switch {
	case err != nil:
		return err
	case len(p.Keys) == 0 && entry.ClientID == "":
		return errors.New("it publishes no usable signing key")
	case p.Introspection == "" && entry.ClientID != "":
		return errors.New("it publishes no introspection_endpoint, which client_id is for")
	}
	return nil
}

// discovery is an issuer's metadata, as OpenID Connect and RFC 8414 both spell it.
type discovery struct {
	Issuer        string `json:"issuer"`
	Keys          string `json:"jwks_uri"`
	Introspection string `json:"introspection_endpoint"`
}

func fetch(ctx context.Context, entry *config.OIDCIssuer) (published, error) {
	metadata, err := discover(ctx, entry.URL)
	if err != nil {
		return published{}, err
	}
	p := published{Introspection: metadata.Introspection}
	if metadata.Keys == "" {
		if entry.ClientID == "" {
			err = errors.New("it publishes no jwks_uri, so its tokens need client_id and client_secret")
		}
		return p, err
	}
	var set struct {
		Keys []jsontext.Value `json:"keys"`
	}
	if err := get(ctx, metadata.Keys, &set); err != nil {
		return published{}, err
	}
	for _, text := range set.Keys { // a key of an unknown type must not hide the others (RFC 7517)
		var key jose.JSONWebKey
		if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" {
			p.Keys = append(p.Keys, key)
		}
	}
	return p, nil
}

// discover tries each address at which MCP lets an issuer describe itself.
func discover(ctx context.Context, issuer string) (discovery, error) {
	u, err := url.Parse(strings.TrimSuffix(issuer, "/"))
	if err != nil {
		return discovery{}, err
	}
	const openID, oauth = "/.well-known/openid-configuration", "/.well-known/oauth-authorization-server"
	origin, path := u.Scheme+"://"+u.Host, u.EscapedPath()
	addresses := []string{origin + path + openID, origin + oauth + path}
	if path != "" {
		addresses = append(addresses, origin+openID+path)
	}

	var failures []error
	for _, address := range addresses {
		var metadata discovery
		err := get(ctx, address, &metadata)
		if err == nil && metadata.Issuer == issuer {
			return metadata, nil
		}
		if err == nil {
			err = fmt.Errorf("%s calls the issuer %q, and the config must say exactly that", address, metadata.Issuer)
		}
		failures = append(failures, err)
		if errors.Is(err, ErrUnreachable) {
			break // the other addresses are on the same server
		}
	}
	return discovery{}, errors.Join(failures...)
}

// ErrUnreachable is the failure of a server as a whole, not of one address on it.
var ErrUnreachable = errors.New("the issuer is down")

func get(ctx context.Context, address string, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	return exchange(request, into)
}

// exchange follows no redirect, which could lead to plain HTTP or pass a token on.
func exchange(request *http.Request, into any) error {
	if !config.IsSafeAddress(request.URL) {
		return fmt.Errorf("%q is not an https address", request.URL)
	}
	client := http.Client{
		Timeout:       fetchTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	request.Header.Set("Accept", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		err := fmt.Errorf("%s answered %s", request.URL, response.Status)
		if response.StatusCode >= http.StatusInternalServerError {
			return fmt.Errorf("%w: %w", ErrUnreachable, err)
		}
		return err
	}
	if err := json.UnmarshalRead(io.LimitReader(response.Body, maxDocument), into); err != nil {
		return fmt.Errorf("%s: %w", request.URL, err)
	}
	return nil
}
