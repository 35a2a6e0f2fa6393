package authserver

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/madoguchi-mcp/madoguchi/test/storetest"
)

// documents stands in for the network: it answers from memory, by address.
type documents map[string]string

func (d documents) RoundTrip(r *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	if text, ok := d[r.URL.String()]; ok {
		_, _ = response.WriteString(text)
	} else {
		response.WriteHeader(http.StatusNotFound)
	}
	return response.Result(), nil
}

func TestAClientWithADocument(t *testing.T) {
	storetest.OnBothEngines(t, func(d *storetest.Database) {
		const id = "https://maker.example/client.json"
		t, published := newFixture(d), documents{}
		t.client, t.server.fetcher.Transport = id, published
		describe := func(id, more string) string {
			return `{"client_id":"` + id + `","client_name":"A\u202eB","redirect_uris":["` + callback + `"]` + more + `}`
		}
		if request, err := t.server.Read(t.Context(), t.query(), false); request != nil || err != nil {
			t.Errorf("for a stranger, got %v, %v", request, err) // a fetch would have failed
		}
		for _, bad := range []string{
			"<html>", describe("https://other.example/client.json", ""), describe(id, `,"x":"`+strings.Repeat("x", maxBody)+`"`),
			describe(id, `,"token_endpoint_auth_method":"client_secret_post"`),
		} {
			published[id] = bad
			t.rejected("invalid_client", t.query())
		}

		published[id] = describe(id, `,"grant_types":["urn:unknown"],"token_endpoint_auth_method":"private_key_jwt",`+
			`"token_endpoint_auth_methods_supported":["none","private_key_jwt"]`)
		request, err := t.server.Read(t.Context(), t.query(), true)
		if t.OK(err); request.ClientName != "AB" || request.Publisher != "maker.example" || request.Host() != "assistant.example" {
			t.Errorf("got %+v", request)
		}
		t.rejected("invalid_request", t.query("redirect_uri", "https://maker.example/back"))

		delete(published, id)
		t.Pass(23 * time.Hour)
		t.want("", t.exchange(t.code()))
		t.Pass(2 * time.Hour)
		t.rejected("invalid_client", t.query())
	})
}

func TestWhichIDsAreAddressesOfDocuments(t *testing.T) {
	for id, want := range map[string]bool{
		"https://a.example/client.json": true, "https://a.example:443/c/": true,
		"http://a.example/c": false, "https://a.example": false, "https://a.example/": false, "https://a.example:8443/c": false,
		"https://a.example/x/../c": false, "https://u@a.example/c": false, "https://a.example/c#x": false,
		"https://localhost/c": false, "https://192.0.2.1/c": false, "https://[::1]/c": false,
	} {
		if isDocumentAddress(id) != want {
			t.Errorf("%s: want %t", id, want)
		}
	}
}

// Nothing is dialled here.
func TestWhichAddressesArePublic(t *testing.T) {
	for _, address := range []string{
		"127.0.0.1", "0.0.0.0", "0.1.2.3", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "192.0.0.1", "198.18.0.1",
		"224.0.0.1", "255.255.255.255", "[::]", "[::1]", "[fe80::1%eth0]", "[fd00::1]", "[fec0::1]", "[ff02::1]",
		"[::ffff:10.0.0.1]", "[::10.0.0.1]", "[64:ff9b::10.0.0.1]", "[2002:a00:1::]", "[2001::1]",
	} {
		if err := checkPublic(address + ":443"); !errors.Is(err, errNotPublic) {
			t.Errorf("%s: %v", address, err)
		}
	}
	for _, address := range []string{"160.79.104.10:443", "[2607:6bc0::10]:443"} {
		if err := checkPublic(address); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestFetchingReachesNoServerOnThisMachineAndFollowsNoRedirect(t *testing.T) {
	var requests atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		http.Redirect(w, r, "/next", http.StatusFound)
	}))
	defer mock.Close()
	server := &Server{fetcher: publicClient()}
	if _, err := server.fetch(t.Context(), mock.URL+"/c"); !errors.Is(err, errNotPublic) || requests.Load() != 0 {
		t.Errorf("%d requests, %v", requests.Load(), err)
	}
	server.fetcher.Transport = mock.Client().Transport
	if _, err := server.fetch(t.Context(), mock.URL+"/c"); err == nil || requests.Load() != 1 {
		t.Errorf("%d requests, %v", requests.Load(), err)
	}
}
