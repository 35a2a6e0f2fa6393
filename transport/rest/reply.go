package rest

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
	// contentMember holds what a tool returns beside its result, such as a PDF.
	contentMember = "_content"
)

func (h *handler) reply(w http.ResponseWriter, r *http.Request, result *madoguchi.Result) {
	status, body := http.StatusOK, []byte(result.Structured)
	if result.Job != nil {
		status = http.StatusAccepted
	}
	if file := acceptedFile(r, result.Content); file != nil {
		w.Header().Set("Content-Disposition", "attachment")
		write(w, status, file.MIMEType, file.Blob)
		return
	}
	if body == nil || len(result.Content) > 0 {
		content, err := json.Marshal(result.Content, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			h.fail(w, r, err)
			return
		}
		body = withMember(body, contentMember, content)
	}
	write(w, status, jsonType, body)
}

// acceptedFile returns the result's only file, if the client asked for just its type.
func acceptedFile(r *http.Request, content []madoguchi.Content) *madoguchi.ResourceContents {
	if len(content) != 1 {
		return nil
	}
	file := content[0].Resource
	isTypedBinary := file != nil && file.Blob != nil && file.MIMEType != ""
	if isTypedBinary && file.MIMEType == r.Header.Get("Accept") {
		return file
	}
	return nil
}

// withMember adds a member to a compact JSON object, or to none.
func withMember(object []byte, name string, value []byte) []byte {
	opening := []byte("{")
	if len(object) > len("{}") {
		opening = slices.Concat(object[:len(object)-1], []byte(","))
	}
	return slices.Concat(opening, []byte(`"`+name+`":`), value, []byte("}"))
}

// problem is a failure as RFC 9457 writes it, with two members of our own.
type problem struct {
	Type     string              `json:"type"`
	Title    string              `json:"title"`
	Status   int                 `json:"status"`
	Detail   string              `json:"detail"`
	Code     madoguchi.Code      `json:"code,omitzero"`
	Problems []madoguchi.Problem `json:"errors,omitempty"`
}

func (h *handler) fail(w http.ResponseWriter, r *http.Request, err error) {
	failure := madoguchi.AsError(err)
	status := h.Policy.Challenge(w.Header(), r, failure)
	writeProblem(w, problem{Status: status, Detail: failure.Message, Code: failure.Code, Problems: failure.Problems})
}

func writeProblem(w http.ResponseWriter, p problem) {
	p.Type, p.Title = "about:blank", http.StatusText(p.Status)
	body, _ := json.Marshal(p, jsontext.AllowInvalidUTF8(true)) // strings and numbers always encode
	write(w, p.Status, problemType, body)
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	header := w.Header()
	header["Content-Type"] = []string{contentType}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	header["X-Content-Type-Options"] = []string{"nosniff"}
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone needs no answer
}
