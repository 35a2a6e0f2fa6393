package fetch

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// File writes the file at an address to w. It refuses a web page, which is what
// most services send, often with status 200, in place of a file that is not shared.
func (c *Client) File(ctx context.Context, address string, w io.Writer) error {
	reply, err := c.Get(ctx, address)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	const share = "check the address, and that anyone with the link may view the file"
	const shareJA = "アドレスと、共有の設定が「リンクを知っている全員」になっているかを確認してください"
	switch reply.StatusCode {
	case http.StatusOK:
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return noSuchFileError{bilingual.Error("%w, so the file is gone or not shared; "+share,
			"%w。ファイルがないか、共有されていません。"+shareJA, errStatus(reply.StatusCode))}
	default:
		return errStatus(reply.StatusCode)
	}
	content := bufio.NewReader(reply.Body)
	start, err := content.Peek(512)
	if err != nil && err != io.EOF { //nolint:errorlint // a reader's own EOF is never wrapped
		return err
	}
	sniffed := http.DetectContentType(bytes.TrimPrefix(start, []byte("\ufeff")))
	if isHTML(sniffed) || isHTML(reply.Header.Get("Content-Type")) {
		return bilingual.Error("the reply is a web page, so the file may be not shared; "+share,
			"ファイルではなく Web ページが返されました。共有されていない可能性があります。"+shareJA)
	}
	_, err = io.Copy(w, content)
	return err
}

// noSuchFileError is a server's refusal that asking again will not change.
type noSuchFileError struct{ error }

func (e noSuchFileError) Unwrap() error { return e.error }

func isHTML(contentType string) bool {
	return strings.HasPrefix(strings.ToLower(contentType), "text/html")
}
