package httpapi

import (
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const maxReason = 500 // characters

// readReason returns the texts and numbers in the named fields of a refusal, on one
// line. It returns "" for a reply that cannot be read.
func (e *Endpoint) readReason(reply io.Reader) string {
	if len(e.spec.ErrorFields) == 0 {
		return ""
	}
	content, _ := io.ReadAll(io.LimitReader(reply, e.spec.MaxReply)) // what is cut short is not JSON
	named, err := newSelection(e.spec.ErrorFields).filter(content)
	if err != nil {
		return ""
	}
	var texts []string
	for in := jsontext.NewDecoder(bytes.NewReader(named)); ; {
		token, err := in.ReadToken()
		if err != nil {
			break
		}
		within, read := in.StackIndex(in.StackDepth())
		isName := within == '{' && read%2 == 1
		if !isName && (token.Kind() == '"' || token.Kind() == '0') {
			texts = append(texts, strings.Join(strings.Fields(token.String()), " "))
		}
	}
	reason := []rune(strings.Join(texts, "; "))
	if len(reason) > maxReason {
		return string(reason[:maxReason]) + "…"
	}
	return string(reason)
}
