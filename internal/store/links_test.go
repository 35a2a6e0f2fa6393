package store

import (
	"bytes"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestLinksAreSealedAndExpire(t *testing.T) {
	onBothEngines(t, func(t *site) {
		s, ctx := t.open(), t.Context()
		arguments := []byte(`{"phone":"090-1234-5678"}`)
		secret, err := s.AddLink(ctx, LinkedCall{Pending: madoguchi.Pending{Tool: "visit", Arguments: arguments, Expires: time.Now().Add(time.Hour)}})
		t.ok(err)
		find := func(secret string) *LinkedCall {
			pending, err := t.open().Link(ctx, secret)
			t.ok(err)
			return pending
		}
		if got := find(secret); got == nil || !bytes.Equal(got.Arguments, arguments) {
			t.Errorf("another process found %+v", got)
		}

		var id string
		var sealed []byte
		t.ok(s.Scan(ctx, `SELECT id, sealed FROM links`, nil, &id, &sealed))
		if bytes.Contains(sealed, []byte("1234")) || find(id) != nil {
			t.Error("the row gives the call away")
		}

		if t.pass(61 * time.Minute); find(secret) != nil {
			t.Error("the link outlived its hour")
		}
		t.ok(s.clean(ctx))
		var left int
		if t.ok(s.Scan(ctx, `SELECT count(*) FROM links`, nil, &left)); left != 0 {
			t.Errorf("%d rows were left", left)
		}
	})
}
