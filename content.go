package madoguchi

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Content is one block of a result or prompt. Its JSON form is MCP's.
type Content struct {
	Type     string            `json:"type"` // text, image, audio, resource or resource_link
	Text     string            `json:"text,omitzero"`
	Data     []byte            `json:"data,omitzero"`
	MIMEType string            `json:"mimeType,omitzero"`
	URI      string            `json:"uri,omitzero"`
	Name     string            `json:"name,omitzero"`
	Resource *ResourceContents `json:"resource,omitzero"`
}

// Text returns a block of text.
func Text(text string) Content { return Content{Type: "text", Text: text} }

// Image returns a picture.
func Image(mimeType string, data []byte) Content {
	return media("image", mimeType, data)
}

// Audio returns a sound.
func Audio(mimeType string, data []byte) Content {
	return media("audio", mimeType, data)
}

// media fills in the members that MCP requires even when they say nothing.
func media(kind, mimeType string, data []byte) Content {
	if data == nil {
		data = []byte{}
	}
	return Content{Type: kind, MIMEType: cmp.Or(mimeType, "application/octet-stream"), Data: data}
}

// Embed returns a file that is sent inside the result.
func Embed(contents ResourceContents) Content { return Content{Type: "resource", Resource: &contents} }

// Link returns a pointer to a file that the client may fetch.
func Link(uri, name, mimeType string) Content {
	return Content{Type: "resource_link", URI: uri, Name: cmp.Or(name, uri), MIMEType: mimeType}
}

// MarshalJSONTo writes c. A text block has its text even when that is empty.
func (c Content) MarshalJSONTo(enc *jsontext.Encoder) error {
	if c.Type == "text" && c.Text == "" {
		return enc.WriteValue(jsontext.Value(`{"type":"text","text":""}`))
	}
	type members Content
	return json.MarshalEncode(enc, members(c))
}

// ResourceContents is a file: binary when Blob is not nil, else text.
type ResourceContents struct {
	URI      string `json:"uri"`
	MIMEType string `json:"mimeType,omitzero"`
	Text     string `json:"text,omitzero"`
	Blob     []byte `json:"blob,omitzero"`

	Meta jsontext.Value `json:"_meta,omitzero"` // an object, for extensions of MCP
}

// MarshalJSONTo writes r. A text file has its text even when that is empty.
func (r ResourceContents) MarshalJSONTo(enc *jsontext.Encoder) error {
	type members ResourceContents
	if r.Blob != nil {
		return json.MarshalEncode(enc, members(r))
	}
	return json.MarshalEncode(enc, struct {
		members
		Text string `json:"text"`
	}{members(r), r.Text})
}

// Attach adds content to the result of the tool call that ctx belongs to. Call
// it from the handler's own goroutine.
func Attach(ctx context.Context, content ...Content) {
	if c := callOf(ctx); c != nil {
		c.result.Content = append(c.result.Content, content...)
	}
}
