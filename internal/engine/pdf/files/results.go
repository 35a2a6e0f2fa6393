// Package files holds the two places where PDFs are stored: recent results,
// which expire, and the owner's folder.
package files

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

const (
	idPrefix  = "pdf_"
	idLetters = 26 // of base32: 130 bits
	maxFiles  = 500
)

// Keeper holds the bytes of results where every process sees them.
type Keeper interface {
	Write(ctx context.Context, id string, content []byte, expires time.Time) error
	// Open returns fs.ErrNotExist for an unknown id.
	Open(ctx context.Context, id string) (*io.SectionReader, io.Closer, error)
	// Clear deletes what has expired, and the oldest files beyond count and size.
	Clear(ctx context.Context, count int, size int64)
}

// Results keeps files until they expire or newer ones need the room.
type Results struct {
	Keeper   Keeper
	Lifetime time.Duration
	Capacity int64 // bytes
}

// Label is what is known of a result. It is the file's first line.
type Label struct {
	ID    string
	Name  string
	Owner string
	// Secret makes the link a credential that the id is not.
	Secret  string
	Expires time.Time
}

// Token returns the part of a link that names the file.
func (l Label) Token() string { return l.ID + "-" + l.Secret }

// File is an open result.
type File struct {
	Label
	*io.SectionReader
	io.Closer
}

// Named is a PDF and its file name.
type Named struct {
	Name string
	PDF  []byte
}

// isID reports whether text has the form of an id.
func isID(text string) bool {
	letters, ok := strings.CutPrefix(text, idPrefix)
	return ok && len(letters) == idLetters && strings.Trim(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// Put keeps files for owner, who is "" when anonymous.
func (s Results) Put(ctx context.Context, owner string, files ...Named) ([]Label, error) {
	const labelSize = 1 << 10
	var size int64
	for _, file := range files {
		size += int64(len(file.PDF)) + labelSize
	}
	if size > s.Capacity {
		return nil, refusal.New(refusal.TooLarge,
			"The result is larger than the %d KiB kept for results. Make a smaller one, or have pdf.storage raised.",
			"結果が、保管できる容量の %d KiB を超えています。小さくするか、pdf.storage を増やしてください。", s.Capacity>>10)
	}
	s.Keeper.Clear(ctx, maxFiles-len(files), s.Capacity-size)
	labels := make([]Label, len(files))
	for i, file := range files {
		labels[i] = Label{idPrefix + rand.Text()[:idLetters], file.Name, owner, rand.Text(), time.Now().Add(s.Lifetime)}
		line, err := json.Marshal(labels[i])
		if err != nil {
			return nil, err
		}
		if err := s.Keeper.Write(ctx, labels[i].ID, slices.Concat(line, []byte{'\n'}, file.PDF), labels[i].Expires); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

// Sweep deletes the files that have expired.
func (s Results) Sweep(ctx context.Context) { s.Keeper.Clear(ctx, maxFiles, s.Capacity) }

// Open opens a file for the caller that it was made for. Of an anonymous
// caller's file, the id alone is the credential.
func (s Results) Open(ctx context.Context, id, caller string) (*File, error) {
	return s.open(ctx, id, func(l Label) bool { return l.Owner == "" || l.Owner == caller })
}

// OpenLink opens a file for whoever holds its Token.
func (s Results) OpenLink(ctx context.Context, token string) (*File, error) {
	id, _, _ := strings.Cut(token, "-")
	return s.open(ctx, id, func(l Label) bool { return subtle.ConstantTimeCompare([]byte(l.Token()), []byte(token)) == 1 })
}

func (s Results) open(ctx context.Context, id string, allowed func(Label) bool) (*File, error) {
	gone := refusal.New(refusal.NotFound,
		"There is no such file, or it has expired. Make or send the file again.",
		"そのファイルはないか、期限が切れています。もう一度作成または送信してください。")
	if !isID(id) {
		return nil, gone
	}
	content, closer, err := s.Keeper.Open(ctx, id)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, gone
	} else if err != nil {
		return nil, err
	}
	file, err := readLabel(content, closer)
	if err != nil || !allowed(file.Label) || time.Now().After(file.Expires) {
		_ = closer.Close()
		return nil, gone
	}
	return file, nil
}

func readLabel(content *io.SectionReader, closer io.Closer) (*File, error) {
	line, err := bufio.NewReader(content).ReadBytes('\n')
	if err != nil {
		return nil, err
	}
	start := int64(len(line))
	file := &File{SectionReader: io.NewSectionReader(content, start, content.Size()-start), Closer: closer}
	return file, json.Unmarshal(line, &file.Label)
}
