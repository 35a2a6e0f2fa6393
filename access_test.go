package madoguchi_test

import (
	"context"
	"io"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
)

func TestAnOutsideCallerOpensOnlyScopesAndOwnRecords(t *testing.T) {
	customer := madoguchi.Caller{ID: "customer", Scopes: []string{"orders"}, Outside: true}
	for _, c := range []struct {
		private bool
		access  madoguchi.Access
		want    bool
	}{
		{false, madoguchi.Access{}, true},
		{false, madoguchi.Access{Private: true}, false},
		{false, madoguchi.Access{Private: true, OwnRecords: true}, true},
		{false, madoguchi.Access{Scope: "orders"}, true},
		{false, madoguchi.Access{Scope: "staff", OwnRecords: true}, false},
		{true, madoguchi.Access{}, false},
		{true, madoguchi.Access{OwnRecords: true}, true},
	} {
		listing := madoguchi.NewServer(madoguchi.Options{Private: c.private}).Listing()
		if got := listing.Allows(&customer, c.access); got != c.want || !listing.Admits(&customer) {
			t.Errorf("%+v: allowed is %t", c, got)
		}
	}
}

func TestGuardedDataFollowsItsOwnTools(t *testing.T) {
	server := madoguchi.NewServer(madoguchi.Options{Audit: io.Discard})
	guard := madoguchi.Guard{Tools: []string{"staff", "buyers"}, Access: madoguchi.Access{Scope: "owner"}}
	read := func(ctx context.Context, _ struct{}) (string, error) { return "costs", guard.Check(ctx) }
	for name, scope := range map[string]string{"staff": "staff", "buyers": "buyers", "public": ""} {
		if err := madoguchi.AddTool(server, madoguchi.Tool{Name: name, Access: madoguchi.Access{Scope: scope}}, read); err != nil {
			t.Fatal(err)
		}
	}
	want := func(allowed bool, caller madoguchi.Caller) {
		t.Helper()
		_, err := server.Call(t.Context(), &madoguchi.Request{Name: "public", Caller: caller})
		if (err == nil) != allowed || server.Listing().Opens(&caller, &guard) != allowed {
			t.Errorf("%+v: got %v", caller, err)
		}
	}
	holder := func(scope string) madoguchi.Caller { return madoguchi.Caller{ID: "key", Scopes: []string{scope}} }
	want(false, madoguchi.Caller{})
	want(false, holder("owner"))
	want(true, holder("staff"))
	want(true, holder("buyers"))
	want(true, madoguchi.Caller{Local: true})

	for _, name := range guard.Tools {
		if err := server.RemoveTool(name); err != nil {
			t.Fatal(err)
		}
	}
	want(false, holder("staff"))
	want(true, holder("owner"))
}
