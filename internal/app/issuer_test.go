package app

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func TestSignInWithoutURLIsServedOnlyOnLoopback(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		mode                site.Mode
		listen, extra, want string
	}{
		{site.Serve, "127.0.0.1:8123", "", "http://127.0.0.1:8123"},
		{site.Serve, "[::1]:8123", "", "http://[::1]:8123"},
		{site.Serve, "127.0.0.1:8123", "url: https://shop.example", "https://shop.example"},
		{site.Serve, "127.0.0.1:8123", "url: http://shop.example", refused},
		{site.Serve, "127.0.0.1:8123", "hosts: [shop.example]", refused},
		{site.Serve, "127.0.0.1:0", "", refused},
		{site.Serve, ":8123", "", refused},
		{site.CGI, "", "", refused},
		{site.Command, "", "", ""},
	} {
		path := filepath.Join(t.TempDir(), "madoguchi.yaml")
		if err := os.WriteFile(path, []byte("toolsets: [japan]\nauth: {signin: true}\n"+c.extra), 0o600); err != nil {
			t.Fatal(err)
		}
		got := refused
		a, err := open(t.Context(), Options{Mode: c.mode, Config: path, Listen: c.listen, Stderr: io.Discard})
		if err == nil {
			got = a.Site().Config.URL
			a.Close()
		} else if !strings.Contains(err.Error(), "signing in needs `url:`") {
			t.Fatal(err)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
