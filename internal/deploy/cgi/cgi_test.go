package cgi

import (
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for _, test := range []struct{ method, uri, script, info, public, base, route string }{
		{"POST", "/cgi-bin/m.cgi/mcp", "/cgi-bin/m.cgi", "/mcp", "", "/cgi-bin/m.cgi", "/mcp"},
		{"POST", "/cgi-bin/m.cgi", "/cgi-bin/m.cgi", "", "", "/cgi-bin/m.cgi", "/mcp"},
		{"GET", "/cgi-bin/m.cgi", "/cgi-bin/m.cgi", "", "", "/cgi-bin/m.cgi", "/"},
		{"POST", "/ai/mcp?a=b", "/ai/m.cgi", "/mcp", "/ai", "/ai", "/mcp"},
		{"POST", "/ai/mcp", "/ai/m.cgi", "", "", "/ai", "/mcp"},
		{"POST", "/ai/mcp", "/cgi-bin/m.cgi", "", "/ai", "/ai", "/mcp"},
		{"POST", "/mcp", "/m.cgi", "", "", "", "/mcp"},
		{"POST", "/mcp", "/mcp", "", "", "/mcp", "/mcp"},
		{"POST", "/mcp/", "/mcp/index.cgi", "", "", "/mcp", "/mcp"},
		{"POST", "/m.cgi/", "/m.cgi", "/", "", "/m.cgi", "/mcp"},
		{"GET", "//ai/admin", "/ai/m.cgi", "/admin", "", "/ai", "/admin"},
		{"POST", "", "", "", "", "", "/mcp"},
		{"POST", "", "", "/mcp", "", "", "/mcp"},
		{"GET", "/ai/", "/ai/m.cgi", "", "/ai", "/ai", "/"},
		{"GET", "/aid", "/ai/m.cgi", "", "/ai", "", "/aid"},
		{"GET", "/.well-known/x", "/ai/m.cgi", "", "/ai", "", "/.well-known/x"},
		{"GET", "/ai/%E8%BB%8A", "/ai/m.cgi", "/車", "", "/ai", "/車"},
	} {
		r, err := newRequest(map[string]string{"REQUEST_METHOD": test.method, "REQUEST_URI": test.uri, "SCRIPT_NAME": test.script, "PATH_INFO": test.info}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if base, route := r.Split(test.public); base != test.base || route != test.route {
			t.Errorf("%+v: got %q and %q", test, base, route)
		}
	}
}

func TestReadTakesTheRequestOutOfTheEnvironment(t *testing.T) {
	for name, value := range map[string]string{
		"GATEWAY_INTERFACE": "CGI/1.1", "REQUEST_METHOD": "GET", "HTTP_PROXY": "chosen-by-the-caller",
		"HTTP_AUTHORIZATION": "", "REDIRECT_REDIRECT_HTTP_AUTHORIZATION": "Bearer key", "MADOGUCHI_CONFIG": "kept",
	} {
		t.Setenv(name, value)
	}
	r, err := Read()
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Header["Authorization"]; len(got) != 1 || got[0] != "Bearer key" {
		t.Errorf("Authorization is %q", got)
	}
	if Active() || os.Getenv("HTTP_PROXY")+os.Getenv("REDIRECT_REDIRECT_HTTP_AUTHORIZATION") != "" || os.Getenv("MADOGUCHI_CONFIG") != "kept" {
		t.Error("the environment still describes the request, or lost a setting")
	}
}

func TestChunkedBody(t *testing.T) {
	r, err := newRequest(map[string]string{"REQUEST_METHOD": "POST", "HTTP_TRANSFER_ENCODING": "chunked"}, strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	if body, _ := io.ReadAll(r.Body); string(body) != "{}" {
		t.Errorf("the body is %q", body)
	}
}

func TestSend(t *testing.T) {
	const head = "Status: 418 I'm a teapot\r\nContent-Length: 3\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
	for method, want := range map[string]string{http.MethodGet: head + "tea", http.MethodHead: head} {
		var reply Reply
		reply.WriteHeader(http.StatusTeapot)
		if _, err := io.WriteString(&reply, "tea"); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := reply.Send(&out, method); err != nil || out.String() != want {
			t.Errorf("%s: got %q, %v", method, out.String(), err)
		}
	}
}

func TestAnMCPClientsGETOfTheProgramIsNotGivenAPage(t *testing.T) {
	r, err := newRequest(map[string]string{"REQUEST_METHOD": "GET", "SCRIPT_NAME": "/m.cgi", "HTTP_ACCEPT": "text/event-stream"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, route := r.Split(""); route != "/mcp" {
		t.Errorf("the route is %q", route)
	}
}

func TestABodyThatIsCutShortFails(t *testing.T) {
	for input, want := range map[string]error{"bags=1": io.ErrUnexpectedEOF, "bags=10": nil, "bags=10 and more": nil} {
		r, err := newRequest(map[string]string{"REQUEST_METHOD": "POST", "CONTENT_LENGTH": "7"}, strings.NewReader(input))
		if err != nil {
			t.Fatal(err)
		}
		if body, err := io.ReadAll(r.Body); !errors.Is(err, want) || len(body) > 7 {
			t.Errorf("%q gave %q, %v", input, body, err)
		}
	}
}

func TestNotModifiedHasNoType(t *testing.T) {
	var reply Reply
	reply.WriteHeader(http.StatusNotModified)
	var out strings.Builder
	if err := reply.Send(&out, http.MethodGet); err != nil || out.String() != "Status: 304 Not Modified\r\n\r\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
