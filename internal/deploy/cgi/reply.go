package cgi

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

// Reply collects a response, to be sent whole and with its length: the client
// then has all of it while the process goes on working.
type Reply struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *Reply) Header() http.Header {
	if r.header == nil {
		r.header = http.Header{}
	}
	return r.header
}

func (r *Reply) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

func (r *Reply) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.body.Write(p)
}

// Send writes the response to a request with the given method.
func (r *Reply) Send(out io.Writer, method string) error {
	r.WriteHeader(http.StatusOK)
	header := r.Header()
	hasBody := r.status != http.StatusNoContent && r.status != http.StatusNotModified
	lengthIsKnown := method != http.MethodHead || r.body.Len() > 0
	if hasBody && lengthIsKnown {
		header.Set("Content-Length", strconv.Itoa(r.body.Len()))
	}
	// Some web servers refuse a reply without a type, but that of a 304 would replace the cached one.
	if header.Get("Content-Type") == "" && r.status != http.StatusNotModified {
		header.Set("Content-Type", http.DetectContentType(r.body.Bytes()))
	}
	var message bytes.Buffer
	fmt.Fprintf(&message, "Status: %d %s\r\n", r.status, http.StatusText(r.status))
	if err := header.Write(&message); err != nil {
		return err
	}
	message.WriteString("\r\n")
	if method != http.MethodHead {
		message.Write(r.body.Bytes())
	}
	_, err := message.WriteTo(out)
	return err
}
