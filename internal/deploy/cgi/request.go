// Package cgi answers one CGI request with an http.Handler, on a web server
// that may have rewritten its path and renamed its headers.
//
// A process calls [Read], finds the route with [Request.Split], lets the handler
// fill a [Reply], and sends that. [ErrorLog.HangUp] then ends the request for the
// web server, so that the visitor does not wait for any work that follows.
package cgi

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"path"
	"slices"
	"strings"
)

// Active reports whether a web server started this process for a request.
func Active() bool { return os.Getenv("GATEWAY_INTERFACE") != "" }

// Request is a CGI request, with what is known of where the program is installed.
type Request struct {
	*http.Request
	script   string // SCRIPT_NAME
	pathInfo string // PATH_INFO
}

// Read takes the request out of the environment. Its variables are removed,
// since the caller chose their values: none may stand in for a ${NAME} of the
// config, name an HTTP proxy, or reach a child process.
func Read() (*Request, error) {
	variables := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
		if describesRequest(name) {
			os.Unsetenv(name)
		}
	}
	return newRequest(variables, os.Stdin)
}

func describesRequest(name string) bool {
	name = trimRedirects(name)
	return strings.HasPrefix(name, "HTTP_") || slices.Contains([]string{
		"GATEWAY_INTERFACE", "REQUEST_METHOD", "REQUEST_URI", "QUERY_STRING", "PATH_INFO", "PATH_TRANSLATED",
		"CONTENT_LENGTH", "CONTENT_TYPE", "SERVER_NAME", "SERVER_PORT", "REMOTE_USER", "SCRIPT_URI", "SCRIPT_URL",
	}, name)
}

// trimRedirects undoes the prefix that Apache adds at each internal redirect.
func trimRedirects(name string) string {
	for strings.HasPrefix(name, "REDIRECT_") {
		name = name[len("REDIRECT_"):]
	}
	return name
}

func newRequest(variables map[string]string, stdin io.Reader) (*Request, error) {
	variables["SERVER_PROTOCOL"] = cmp.Or(variables["SERVER_PROTOCOL"], "HTTP/1.1")
	variables["HTTP_HOST"] = cmp.Or(variables["HTTP_HOST"], variables["SERVER_NAME"], "localhost")
	r, err := cgi.RequestFromMap(variables)
	if err != nil {
		return nil, err
	}
	// The rule that copies Authorization leaves it empty when none was sent.
	r.Header.Del("Authorization")
	for name, value := range variables {
		if value != "" && trimRedirects(name) == "HTTP_AUTHORIZATION" {
			r.Header.Set("Authorization", value)
		}
	}
	switch {
	case r.ContentLength > 0:
		r.Body = io.NopCloser(&wholeBody{io.LimitedReader{R: stdin, N: r.ContentLength}})
	case r.Header.Get("Transfer-Encoding") != "": // the web server has joined the chunks
		r.Body, r.ContentLength = io.NopCloser(stdin), -1
	default:
		r.Body = http.NoBody
	}
	return &Request{Request: r, script: variables["SCRIPT_NAME"], pathInfo: variables["PATH_INFO"]}, nil
}

// wholeBody fails if the input ends before CONTENT_LENGTH, as it does when the
// client goes away. A form that was cut short could pass for a whole one.
type wholeBody struct{ rest io.LimitedReader }

func (b *wholeBody) Read(p []byte) (int, error) {
	n, err := b.rest.Read(p)
	if errors.Is(err, io.EOF) && b.rest.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// Split divides the path that was asked for into the part that leads to the
// program, and the route inside it. publicPath is the former as the owner gave
// it, or "".
func (r *Request) Split(publicPath string) (base, route string) {
	base, route = r.split(publicPath)
	if route == "/" && !r.wantsPage() {
		route = "/mcp" // the program's own address serves as the endpoint
	}
	if base = path.Clean("/" + base); base == "/" { // in a link, //name would be a host
		base = ""
	}
	return base, route
}

// wantsPage is false for an MCP client's GET, which must be answered 405: it
// would take a page for a stream that has ended, and ask again and again.
func (r *Request) wantsPage() bool {
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && !strings.Contains(r.Header.Get("Accept"), "text/event-stream")
}

func (r *Request) split(publicPath string) (base, route string) {
	asked := r.URL.Path
	if r.pathInfo != "" {
		if base, ok := strings.CutSuffix(asked, r.pathInfo); ok {
			return base, r.pathInfo
		}
		return publicPath, r.pathInfo
	}
	for _, base := range []string{r.script, publicPath, path.Dir(r.script)} {
		if route, ok := CutBase(asked, base); ok {
			return base, route
		}
	}
	return "", cmp.Or(asked, "/")
}

// CutBase returns the part of a path that lies under base, and whether it does.
func CutBase(path, base string) (route string, ok bool) {
	route, ok = strings.CutPrefix(path, base)
	if !ok || len(base) <= 1 || route != "" && route[0] != '/' {
		return path, false
	}
	return cmp.Or(route, "/"), true
}
