package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	sdkauth "github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/test/testenv/browser"
)

// startCallback returns a client's redirect address, and what arrives there. Like a
// hosted assistant's, it sends the browser on to yet another origin.
func startCallback(t *testing.T) (string, chan url.Values) {
	last := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<p>Connected") }))
	t.Cleanup(last.Close)
	arrived := make(chan url.Values, 1)
	first := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		arrived <- r.URL.Query()
		http.Redirect(w, r, last.URL, http.StatusFound)
	}))
	t.Cleanup(first.Close)
	return first.URL + "/back", arrived
}

func TestOfficialClientsSignInThroughABrowser(t *testing.T) {
	t.Parallel()
	tab := browser.Start(t)
	callback, arrived := startCallback(t)
	consent := func(address string, signsIn bool) url.Values {
		if tab.Open(address); signsIn {
			tab.Inspect("staff-sign-in")
			tab.Type("#name", "sato")
			tab.Type("#password", "a member of staff")
			tab.Follow("button.primary")
			tab.Inspect("consent")
		}
		holds(t, tab.Text("main"), "127.0.0.1", "sato")
		tab.Follow("button[value=allow]")
		holds(t, tab.Text("body"), "Connected")
		return <-arrived
	}

	served, atRoot := serveAtItsURL(t, staffTools+signInOn)
	hosted := newShop(t, "")
	underPath := hosted.cgi()
	hosted.write("madoguchi.yaml", "url: "+underPath.url+"\n"+staffTools+signInOn)
	for _, site := range []struct {
		*shop
		endpoint string
	}{{hosted, underPath.url + "/mcp/signin"}, {served, atRoot.url + "/mcp/staff"}} {
		add := site.command("user", "add", "sato", "--scope", "office")
		add.Stdin = strings.NewReader("a member of staff")
		succeed(t, add)
		signInWithGo(t, site.endpoint, callback, func(address string) url.Values { return consent(address, true) })
		signInWithTypeScript(t, site.endpoint, callback, func(address string) url.Values { return consent(address, false) })
	}

	tab.Open(atRoot.url + "/admin/account")
	holds(t, tab.Text("main"), "Go client", "TypeScript client")
	tab.Inspect("account")
	served.run("user", "set", "sato", "--scope", "*")
	tab.Open(atRoot.url + "/admin/people")
	tab.Inspect("staff")

	// The same sign-in opens the PDF tools, which take files from the device.
	pdf := decode[struct {
		Bytes []byte `json:"base64"`
	}](t, served.run("call", "create_pdf", `{"markdown":"# Hello","delivery":"base64"}`)).Bytes
	must(t, os.WriteFile(served.path("hello.pdf"), pdf, 0o600))
	tab.Open(atRoot.url + "/tools/merge_pdf")
	tab.Inspect("merge")
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{served.path("hello.pdf"), served.path("hello.pdf")}))
	tab.Follow("button.primary")
	tab.Text("a[download]")
	holds(t, strings.Join(strings.Fields(tab.Text("main")), " "), "Pages 2")
}

func signInWithGo(t *testing.T, endpoint, callback string, consent func(string) url.Values) {
	handler, err := sdkauth.NewAuthorizationCodeHandler(&sdkauth.AuthorizationCodeHandlerConfig{
		RedirectURL: callback,
		DynamicClientRegistrationConfig: &sdkauth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go client", RedirectURIs: []string{callback}},
		},
		AuthorizationCodeFetcher: func(_ context.Context, args *sdkauth.AuthorizationArgs) (*sdkauth.AuthorizationResult, error) {
			answer := consent(args.URL)
			return &sdkauth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
		},
	})
	must(t, err)
	transport := &mcp.StreamableClientTransport{Endpoint: endpoint, OAuthHandler: handler}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "count_characters", Arguments: map[string]string{"text": "four"}})
	must(t, err)
	holds(t, fmt.Sprint(result.StructuredContent), "graphemes:4")
}

func signInWithTypeScript(t *testing.T, endpoint, callback string, consent func(string) url.Values) {
	client := testenv.Node(t, "signin.mjs", endpoint, callback)
	client.Stderr = t.Output()
	input, err := client.StdinPipe()
	must(t, err)
	pipe, err := client.StdoutPipe()
	must(t, err)
	must(t, client.Start())
	output := bufio.NewReader(pipe)
	address, err := output.ReadString('\n')
	must(t, err)
	fmt.Fprintln(input, consent(strings.TrimSpace(address)).Get("code"))
	must(t, input.Close())
	seen, err := io.ReadAll(output)
	must(t, err)
	must(t, client.Wait())
	holds(t, string(seen), `"before":{"graphemes":4`, `"after":{"graphemes":4`, `"rotated":true`)
}
