// Command access shows what credentials and telemetry add to the cost of a call.
package main

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
)

const (
	connections = 16
	calls       = 10000

	staffSettings = "private: true\nauth: {signin: true}"
)

func main() { harness.Main(run) }

func run(b *harness.Bench) error {
	binary, err := b.Build("cmd/madoguchi")
	if err != nil {
		return err
	}
	neighbour, token, err := startNeighbour()
	if err != nil {
		return err
	}
	defer neighbour.Close()
	var contenders []harness.Contender
	for i, c := range []struct{ name, settings, token string }{
		{"anonymous", "", ""},
		{"a stored API key", "private: true", ""},
		{"an OAuth token", "private: true\nauth: {oidc: {staff: true, issuer: '" + neighbour.URL + "'}}", token},
		{"a member of staff", staffSettings, ""},
		{"Prometheus metrics", "telemetry: {prometheus: true}", ""},
		{"every call traced", "telemetry: {otlp: '" + neighbour.URL + "'}", ""},
	} {
		config := filepath.Join(b.Temp, fmt.Sprint(i, ".yaml"))
		text := "url: https://shop.example\ntoolsets: [japan]\nlimits: 100000000/10m\n" + c.settings
		if err := os.WriteFile(config, []byte(text), 0o600); err != nil {
			return err
		}
		if c.settings == "private: true" {
			key, err := exec.Command(binary, "key", "create", "bench", "--config", config).Output()
			if err != nil {
				return err
			}
			c.token = strings.TrimSpace(string(key))
		}
		server, addr, err := b.StartServer(func(addr string) *exec.Cmd {
			return exec.Command(binary, "serve", "--config", config, "--listen", addr)
		})
		if err != nil {
			return err
		}
		defer server.Stop()
		if c.settings == staffSettings {
			if c.token, err = signIn(binary, config, "http://"+addr); err != nil {
				return err
			}
		}
		request := harness.Request{Tool: "convert_japanese_era", Arguments: `{"date":"2019-05-01"}`, Want: "令和元年5月1日", Token: c.token}
		contenders = append(contenders, harness.Contender{Name: c.name, Measure: func() (harness.Sample, error) {
			return server.MeasureHTTP(addr, connections, b.Calls(calls), request)
		}})
	}
	return b.Compare("an era conversion over HTTP", contenders...)
}

// startNeighbour is both the issuer of the token that it returns, and a collector.
func startNeighbour() (*httptest.Server, string, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, "", err
	}
	public, err := jose.JSONWebKey{Key: key.Public()}.MarshalJSON()
	if err != nil {
		return nil, "", err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, nil)
	if err != nil {
		return nil, "", err
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"issuer": "http://%s", "jwks_uri": "http://%[1]s/keys", "keys": [%s]}`, r.Host, public)
	}))
	token, err := jwt.Signed(signer).Claims(jwt.Claims{
		Issuer: server.URL, Subject: "7", Audience: jwt.Audience{"https://shop.example/mcp"}, Expiry: jwt.NewNumericDate(time.Now().Add(time.Hour)),
	}).Serialize()
	return server, token, err
}
