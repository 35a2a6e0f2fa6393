package mcp

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// setToolResult sends structured content twice: as it is, and as the first text.
func (x *exchange) setToolResult(result *madoguchi.Result) {
	structured := compact(result.Structured)
	x.setType("complete")
	x.member("content")
	x.out = append(slices.Grow(x.out, len(structured)*9/4), '[')
	if len(structured) > 0 {
		x.out = append(appendAsText(append(x.out, `{"type":"text","text":"`...), structured), `"}`...)
	}
	for _, content := range result.Content {
		if content = x.understood(content); content.Type == "text" {
			x.out = append(wire.AppendComma(x.out), `{"type":"text","text":`...)
			x.out = append(wire.AppendString(x.out, content.Text), '}')
		} else {
			x.out = appendJSON(wire.AppendComma(x.out), content)
		}
	}
	x.out = append(x.out, ']')
	if len(structured) > 0 {
		x.member("structuredContent")
		x.out = append(x.out, structured...)
	}
}

func (x *exchange) setToolFailure(failure *madoguchi.Error) {
	x.setToolResult(&madoguchi.Result{Content: []madoguchi.Content{madoguchi.Text(failure.Message)}})
	x.out = append(x.out, `,"isError":true`...)
}

// understood turns content that the client's revision lacks into text.
func (x *exchange) understood(content madoguchi.Content) madoguchi.Content {
	switch {
	case content.Type == "audio" && x.revision < revision20250326:
		return madoguchi.Text(fmt.Sprintf("[%d bytes of %s, which this client's version of MCP cannot carry]",
			len(content.Data), content.MIMEType))
	case content.Type == "resource_link" && x.revision < revision20250618:
		return madoguchi.Text(content.Name + ": " + content.URI)
	}
	return content
}

// compact returns JSON that holds no control characters, and so fits on one
// line. What the core encodes is so already; what middleware makes may not be.
func compact(value jsontext.Value) jsontext.Value {
	if bytes.IndexByte(value, '\n') >= 0 || bytes.IndexByte(value, '\r') >= 0 || bytes.IndexByte(value, '\t') >= 0 {
		return appendJSON(nil, value)
	}
	return value
}

// appendAsText writes compact JSON as the inside of a string. Only quotes and
// backslashes need escaping, and IndexByte finds those many bytes at a time.
func appendAsText(out, value []byte) []byte {
	for {
		stretch, rest, found := bytes.Cut(value, []byte{'\\'})
		for {
			quote := bytes.IndexByte(stretch, '"')
			if quote < 0 {
				break
			}
			out, stretch = append(append(out, stretch[:quote]...), '\\', '"'), stretch[quote+1:]
		}
		if out = append(out, stretch...); !found {
			return out
		}
		out, value = append(out, '\\', '\\'), rest
	}
}
