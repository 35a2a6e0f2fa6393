package e2e

import (
	"net/http"
	"strings"
	"testing"
)

// Under CGI the indexes and doctor's examination come from files that an earlier
// process wrote, perhaps for staff.
func TestNoWayLeadsRoundAGuardUnderCGI(t *testing.T) {
	t.Parallel()
	site := newGuardedShop(t).cgi()
	for _, w := range waysToGuardedThings() {
		if w.path != "/mcp" && w.method != http.MethodGet { // the other transports share the handlers
			continue
		}
		if got := site.request(w.method, w.path, w.body, staffKey).body; !strings.Contains(got, w.proof) {
			t.Errorf("%+v did not work for staff: %.300s", w, got)
		}
		got := site.request(w.method, w.path, w.body, plainKey).body
		if strings.Contains(got, privateMark) || strings.Contains(got, `"blob"`) {
			t.Errorf("%+v with no scope: %.300s", w, got)
		}
	}

	holds(t, site.call("doctor", "{}", staffKey).body, "catalog by_entry", "catalog by_tools", "documents handbook")
	for _, caller := range []string{noCredentials, plainKey} {
		holds(t, site.call("doctor", "{}", caller).body, "documents guide", "!catalog by_", "!catalog switched_off", "!handbook", "!manual")
	}
}
