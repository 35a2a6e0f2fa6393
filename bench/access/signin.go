package main

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
)

// signIn makes an account, takes the OAuth flow as a client and a browser would, and
// returns the access token.
func signIn(binary, config, site string) (string, error) {
	const callback = "https://assistant.example/back"
	password, verifier := rand.Text(), rand.Text()+rand.Text()
	add := exec.Command(binary, "user", "add", "bench", "--config", config)
	add.Stdin = strings.NewReader(password)
	if output, err := add.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}

	b := &browser{site: site}
	client := b.find(`"client_id":"([^"]+)`, "POST", "/oauth/register", `{"redirect_uris":["`+callback+`"]}`)
	b.cookie = b.find(`Set-Cookie: (madoguchi_staff=\w+)`, "POST", "/admin/signin", "name=bench&password="+password)
	sum := sha256.Sum256([]byte(verifier))
	authorize := "/admin/authorize?" + url.Values{
		"response_type": {"code"}, "client_id": {client}, "redirect_uri": {callback},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(sum[:])}, "code_challenge_method": {"S256"},
	}.Encode()
	formToken := b.find(`name="token" value="(\w+)`, "GET", authorize, "")
	code := b.find(`Location: .*code=(\w+)`, "POST", authorize, "decision=allow&token="+formToken)
	exchange := url.Values{"grant_type": {"authorization_code"}, "code": {code}, "client_id": {client}, "code_verifier": {verifier}}
	token := b.find(`"access_token":"(\w+)`, "POST", "/oauth/token", exchange.Encode())
	return token, b.err
}

// A browser follows no redirect, and does nothing more after its first error.
type browser struct {
	site, cookie string
	err          error
}

// find makes a request, and returns the first group of pattern in the whole reply.
func (b *browser) find(pattern, method, route, body string) string {
	if b.err != nil {
		return ""
	}
	var reply []byte
	if reply, b.err = b.send(method, route, strings.NewReader(body)); b.err != nil {
		return ""
	}
	if found := regexp.MustCompile(pattern).FindSubmatch(reply); found != nil {
		return string(found[1])
	}
	b.err = fmt.Errorf("%s %s answered:\n%s", method, route, reply)
	return ""
}

func (b *browser) send(method, route string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequest(method, b.site+route, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Cookie", b.cookie)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return httputil.DumpResponse(response, true)
}
