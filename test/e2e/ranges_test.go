package e2e

import (
	"fmt"
	"net/http"
	"testing"
)

func TestChatGPTsUsersDoNotShareOneAllowance(t *testing.T) {
	t.Parallel()
	s := newShop(t, `
toolsets: [japan]
limits:
  rate: 2/10m
  ranges:
    chatgpt: {file: connectors.json, rate: 25/10m}
`)
	s.write("connectors.json", "<html>a failed download")
	srv := s.serve()
	srv.log.await(t, `The file of the range "chatgpt" cannot be read`)
	answered := func(address string) (calls int) {
		for user := range 30 {
			params := fmt.Sprintf(`{"name":"convert_japanese_era","arguments":%s,"_meta":{"openai/subject":"v1/%d"}}`, eraArguments, user)
			if srv.request(http.MethodPost, "/mcp", rpcBody("tools/call", params), "X-Forwarded-For: "+address).status == http.StatusOK {
				calls++
			}
		}
		return calls
	}
	if got := answered("198.51.100.1"); got != 20 {
		t.Errorf("an unlisted address made %d calls", got)
	}
	srv.log.await(t, "trusted_proxies")

	s.write("connectors.json", `{"creationTime":"2027-01-01T00:00:00","prefixes":[{"ipv4Prefix":"198.51.100.0/28"},{"ipv6Prefix":"2001:db8::/48"}]}`)
	srv.log.await(t, "Reloaded")
	if v4, v6 := answered("198.51.100.2"), answered("2001:db8::1"); v4 != 25 || v6 != 0 {
		t.Errorf("the range made %d and %d calls", v4, v6)
	}
}
