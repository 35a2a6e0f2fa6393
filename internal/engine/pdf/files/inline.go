package files

import (
	"encoding/base64"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// DecodeInline returns a file of at most room bytes that is given in base64, bare or as a data: URI.
func DecodeInline(text string, room int64) ([]byte, error) {
	const longestPath = 240
	_, encoded, isURI := strings.Cut(text, ";base64,")
	if !isURI {
		encoded = text
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(encoded))
	// A name without its extension, such as "report", is valid base64 too.
	if isName := !isURI && len(text) <= longestPath && !utf8.Valid(data); err != nil || len(data) == 0 || isName {
		return nil, refusal.New(refusal.Invalid,
			"This is not a result's id, a path with its extension, or valid base64.",
			"結果のid、拡張子の付いたパス、正しいbase64のいずれでもありません。")
	}
	return data, checkSize(int64(len(data)), room)
}

// ReadImageAt returns the file at the address of an image in Markdown.
func (f Folder) ReadImageAt(address string) ([]byte, error) {
	const maxImageFile = 32 << 20
	if strings.HasPrefix(address, "data:") {
		return DecodeInline(address, maxImageFile)
	}
	if name, err := url.PathUnescape(address); err == nil {
		address = name
	}
	return f.read(address, maxImageFile, ".png", ".jpg", ".jpeg", ".gif", ".webp")
}
