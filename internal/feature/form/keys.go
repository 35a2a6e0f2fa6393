package form

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// A request has two secrets, both derived from its receipt and a key of the store.
// The request key opens it in the customer's tools. The page's secret opens it on
// the web. They differ, so that the key never stands in a web server's access log.

// The tool that shows a request to its customer, and the start of its page's path.
const (
	GetTool  = "get_request"
	PagePath = "/requests/"
)

// RequestKey returns the secret with which a customer's assistant opens a request.
func (f *Forms) RequestKey(ctx context.Context, receipt string) (string, error) {
	return f.secret(ctx, "key "+receipt)
}

// PageSecret returns the last part of the address of a request's page.
func (f *Forms) PageSecret(ctx context.Context, receipt string) (string, error) {
	return f.secret(ctx, "page "+receipt)
}

func (f *Forms) secret(ctx context.Context, subject string) (string, error) {
	key, err := f.store.Key(ctx, "requests")
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(subject))
	return base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(mac.Sum(nil)[:16]), err
}

// Link returns the address of a request's page, or "" if its customer could not open one.
func (f *Forms) Link(ctx context.Context, form, receipt string) (string, error) {
	if f.pageAddress == nil {
		return "", nil
	}
	address := f.pageAddress(ctx, form)
	if address == "" {
		return "", nil
	}
	secret, err := f.PageSecret(ctx, receipt)
	return address + PagePath + receipt + "/" + secret, err
}

// publicAddress returns the site's address if a visitor, who has no credentials,
// may see the form's requests there.
func publicAddress(b *site.Builder) func(ctx context.Context, form string) string {
	return func(ctx context.Context, form string) string {
		listing := b.Server.Listing()
		for _, name := range []string{form, GetTool} {
			if tool := listing.Tool(name); tool == nil || !listing.Allows(&madoguchi.Caller{}, tool.Access) {
				return ""
			}
		}
		return b.Address(ctx)
	}
}

// addKey gives a new request's receipt the means to come back to it. A repeat gets
// none, since anybody who knows a customer's answers can send one.
func (t *tool) addKey(ctx context.Context, r *receipt) (err error) {
	if r.Repeated || !t.form.HasSelfService() {
		return nil
	}
	if r.RequestKey, err = t.RequestKey(ctx, r.Receipt); err != nil {
		return err
	}
	r.Link, err = t.Link(ctx, t.form.Key, r.Receipt)
	return err
}
