package authserver

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

const (
	maxClientID   = 2048
	maxClientName = 80 // characters
	maxRedirect   = 1024
)

// A client is what an assistant says of itself. Anybody can claim a name, so only
// the place that the code goes to tells who it is.
type client struct {
	Name      string   `json:"client_name,omitzero"`
	Redirects []string `json:"redirect_uris"`
}

// shownName is short, and has no character that could rearrange the page around it.
func (c *client) shownName() string {
	name := slices.DeleteFunc([]rune(c.Name), func(r rune) bool { return !unicode.IsGraphic(r) })
	return strings.TrimSpace(string(name[:min(len(name), maxClientName)]))
}

// parseRedirect returns nil unless a code may be sent to address: by https or to this
// device, at a host that every browser reads as we do.
func parseRedirect(address string) *url.URL {
	unusual := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`\#*`, r) }
	if len(address) > maxRedirect || strings.ContainsFunc(address, unusual) {
		return nil
	}
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.Hostname() == "" || !config.IsSafeAddress(u) {
		return nil
	}
	if strings.Trim(strings.ToLower(u.Hostname()), "abcdefghijklmnopqrstuvwxyz0123456789.-_:") != "" {
		return nil
	}
	return u
}

// allows compares exactly, but for the port of a program on the person's own device,
// which takes whichever is free (RFC 8252, section 7.3).
func (c *client) allows(redirect string) bool {
	asked := parseRedirect(redirect)
	if asked == nil {
		return false
	}
	withoutPort := func(address string, u *url.URL) string { return strings.Replace(address, u.Host, u.Hostname(), 1) }
	return slices.ContainsFunc(c.Redirects, func(registered string) bool {
		known := parseRedirect(registered)
		anyPort := known != nil && known.Scheme == "http"
		return registered == redirect || anyPort && withoutPort(registered, known) == withoutPort(redirect, asked)
	})
}

// A registered client's ID holds its whole registration, so that registering stores
// nothing, and no flood of it can fill the store or drive a client out. The ID needs
// no signature: whoever could forge one could as well register it.
type registration struct {
	client
	Serial string `json:"serial"` // tells equal registrations apart
}

// registeredClient returns the client that an ID holds, or nil.
func registeredClient(id string) *client {
	var r registration
	text, err := base64.RawURLEncoding.Strict().DecodeString(id)
	if err != nil || json.Unmarshal(text, &r) != nil || len(r.Redirects) == 0 {
		return nil
	}
	return &r.client
}

// register answers RFC 7591. Whatever was asked for, the client is public and has the one flow.
func register(r *http.Request) (any, error) {
	var asked client
	if json.UnmarshalRead(r.Body, &asked) != nil {
		return nil, refuse("invalid_client_metadata", "send one JSON object of at most 16 KiB, with redirect_uris")
	}
	unusable := func(address string) bool { return parseRedirect(address) == nil }
	if len(asked.Redirects) == 0 || slices.ContainsFunc(asked.Redirects, unusable) {
		return nil, refuse("invalid_redirect_uri", "each of redirect_uris must be https, or http on loopback, with no fragment or wildcard")
	}
	asked.Name = asked.shownName()
	text, err := json.Marshal(registration{asked, rand.Text()})
	if err != nil {
		return nil, err
	}
	id := base64.RawURLEncoding.EncodeToString(text)
	if len(id) > maxClientID {
		return nil, refuse("invalid_client_metadata", "redirect_uris are too many or too long")
	}
	return struct {
		client
		ID            string   `json:"client_id"`
		Issued        int64    `json:"client_id_issued_at"`
		Auth          string   `json:"token_endpoint_auth_method"`
		Grants        []string `json:"grant_types"`
		ResponseTypes []string `json:"response_types"`
	}{asked, id, time.Now().Unix(), "none", grantTypes(), []string{"code"}}, nil
}
