package e2e

import (
	"bytes"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

const ownerPassword = "correct horse 電池"

// consoleClient is a browser without scripts, at the console.
type consoleClient struct {
	t      *testing.T
	url    string
	client *http.Client
	token  string // from the last page that had one
}

// consolePage is where a request ended, after redirects.
type consolePage struct {
	reply
	route string
	text  string // without markup
}

func (e *endpoint) console() *consoleClient {
	jar, err := cookiejar.New(nil)
	must(e.t, err)
	return &consoleClient{t: e.t, url: e.url, client: &http.Client{Jar: jar}}
}

// signedIn returns a client that has signed in with ownerPassword.
func (e *endpoint) signedIn() *consoleClient {
	e.t.Helper()
	c := e.console()
	if page := c.post("/admin/signin", "password", ownerPassword); page.route != "/admin" {
		e.t.Fatalf("not signed in: %s", page.text)
	}
	c.get("/admin/account") // for its token
	return c
}

func (s *shop) setPassword(password string) {
	s.t.Helper()
	cmd := s.command("password")
	cmd.Stdin = strings.NewReader(password + "\r\n")
	succeed(s.t, cmd)
}

func (c *consoleClient) do(method, route string, body io.Reader, headers ...string) consolePage {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.url+route, body)
	must(c.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := c.client.Do(request)
	must(c.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(c.t, err)
	page := consolePage{reply: reply{response.StatusCode, response.Header, string(text)}}
	page.route, _, _ = strings.Cut(strings.TrimPrefix(response.Request.URL.String(), c.url), "?")
	page.text = strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page.body, " "))), " ")
	if token := page.field("token"); token != "" {
		c.token = token
	}
	return page
}

// field returns the value of the first control with a name.
func (p consolePage) field(name string) string {
	if found := regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(p.body); found != nil {
		return html.UnescapeString(found[1])
	}
	return ""
}

func (c *consoleClient) get(route string) consolePage {
	c.t.Helper()
	return c.do(http.MethodGet, route, nil)
}

const formType = "Content-Type: application/x-www-form-urlencoded"

func (c *consoleClient) form(pairs ...string) io.Reader {
	values := url.Values{"token": {c.token}}
	for i := 0; i < len(pairs); i += 2 {
		values.Set(pairs[i], pairs[i+1])
	}
	return strings.NewReader(values.Encode())
}

// post sends names and values, with the session's token.
func (c *consoleClient) post(route string, pairs ...string) consolePage {
	c.t.Helper()
	return c.do(http.MethodPost, route, c.form(pairs...), formType)
}

func (c *consoleClient) setUp(link, password string) consolePage {
	c.t.Helper()
	return c.post("/admin/setup", "code", link, "new", password, "again", password)
}

func (c *consoleClient) upload(catalog, name, content string) consolePage {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(c.t, form.WriteField("token", c.token))
	file, err := form.CreateFormFile("file", name)
	must(c.t, err)
	_, err = io.WriteString(file, content)
	must(c.t, err)
	must(c.t, form.Close())
	return c.do(http.MethodPost, "/admin/prices/"+catalog, &body, "Content-Type: "+form.FormDataContentType())
}

func (c *consoleClient) publish(review consolePage) consolePage {
	c.t.Helper()
	return c.post(review.route, "replaces", review.field("replaces"))
}

// setupLink waits for the one-time link that serve prints.
func (srv *server) setupLink() string {
	srv.t.Helper()
	link := regexp.MustCompile(`(\S+/admin/setup#\w+)\n`)
	eventually(srv.t, "the console's link", func() bool { return link.MatchString(srv.log.String()) })
	return link.FindStringSubmatch(srv.log.String())[1]
}

// servedBothWays runs a test on `serve`, and on CGI under a sub-path.
func servedBothWays(t *testing.T, makeShop func(*testing.T) *shop, test func(*testing.T, *shop, *endpoint)) {
	bothWays(t, func(t *testing.T, start func(*shop) *endpoint) {
		s := makeShop(t)
		test(t, s, start(s))
	})
}
