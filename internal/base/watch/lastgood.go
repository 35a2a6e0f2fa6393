package watch

import (
	"bytes"
	"context"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// LastGood chooses between a file's newest content and the last that was good.
type LastGood struct {
	// Path is the file that must settle for Quiet. It is "" for content that always arrives whole.
	Path  string
	Quiet time.Duration
	Read  func() ([]byte, error)
	Good  []byte // nil if there is none yet
}

// Load gives use the newest content, once that has settled. If it cannot be read
// or use refuses it, use gets the last good content and the reason, which Load
// returns as stale. If that is no help either, err says what is wrong with the newest.
//
// The caller keeps the newest content that use accepts, for the next Good.
func (l LastGood) Load(ctx context.Context, use func(content []byte, stale error) error) (stale, err error) {
	content, err := l.Read()
	if err == nil && (l.Good == nil || bytes.Equal(content, l.Good)) {
		return nil, use(content, nil)
	}
	if err == nil && l.Path != "" {
		content, err = l.readSettled(ctx)
	}
	if err == nil {
		err = use(content, nil)
	}
	if err != nil && l.Good != nil && use(l.Good, err) == nil {
		return err, nil
	}
	return nil, err
}

// readSettled does not wait for the end of an upload that goes on and on.
func (l LastGood) readSettled(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*l.Quiet)
	defer cancel()
	settled := Settled(ctx, l.Quiet, l.Path)
	content, err := l.Read()
	if settled == nil || settled.Changed() {
		return nil, bilingual.Error("%s is still being written", "%s は書き込みの途中です", l.Path)
	}
	return content, err
}

// LastLine returns what follows the last line end of a text.
func LastLine(text []byte) []byte { return text[bytes.LastIndexAny(text, "\r\n")+1:] }

// BeginsLine reports whether part is the beginning of a longer line of text. That
// is how the last line of a file looks when its saving has stopped halfway.
func BeginsLine(text, part []byte) bool {
	if len(bytes.TrimSpace(part)) == 0 {
		return false
	}
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if rest, begins := bytes.CutPrefix(line, part); begins && len(bytes.TrimSpace(rest)) > 0 {
			return true
		}
	}
	return false
}
