package document

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/child"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

// WorkerCommand is the argument on which the running program must call [Work].
const WorkerCommand = "documents-worker"

const (
	maxIndexTime = 5 * time.Minute
	maxIndexSize = 1 << 30
)

func worker() child.Worker { return child.Worker{Command: WorkerCommand, MaxDuration: maxIndexTime} }

// A summary is kept in the index.
type summary struct {
	Digest string           `json:"digest"` // of the pages and the notes
	Notes  []bilingual.Text `json:"notes"`
}

type job struct {
	Pages   []passage.Page
	Summary []byte
}

// Files implements child.Message.
func (*job) Files() []*[]byte { return nil }

type outcome struct {
	Index   []byte
	Problem string
}

// Files implements child.Message.
func (o *outcome) Files() []*[]byte { return []*[]byte{&o.Index} }

// Work builds one index as the child process, and exits.
func Work() {
	var j job
	child.Serve(worker(), &j, func(func(int)) child.Message {
		index, err := passage.Build(j.Pages, j.Summary)
		if err != nil {
			return &outcome{Problem: err.Error()}
		}
		return &outcome{Index: index}
	})
}

// writeIndex is the copy's Fetch. Text that has not changed keeps its index, which spares loading the dictionary.
func (c *collection) writeIndex(ctx context.Context, w io.Writer) error {
	served := c.catchUp()
	found, err := c.read(ctx, served.index)
	if err != nil {
		return err
	}
	hash := sha256.New()
	if err := json.MarshalWrite(hash, found, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	made := summary{hex.EncodeToString(hash.Sum(nil)), found.Notes}
	if served.index != nil && served.summary().Digest == made.Digest && served.index.Intact() {
		return served.writeTo(w)
	}
	j := job{Pages: found.Pages}
	if j.Summary, err = json.Marshal(made, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	var out outcome
	switch err := worker().Call(ctx, &j, &out, nil); {
	case errors.Is(err, child.ErrMemory), errors.Is(err, child.ErrTime):
		return bilingual.Error("the text needs more memory or time than this machine allows; leave some pages out, or use a larger machine",
			"索引を作るメモリか時間が足りません。対象のページを減らすか、より大きなサーバーを使ってください")
	case err != nil:
		return bilingual.Error("the text could not be indexed: %v", "索引を作成できませんでした: %v", err)
	case out.Problem != "":
		return errors.New(out.Problem)
	}
	_, err = w.Write(out.Index)
	return err
}

func (s *snapshot) summary() (kept summary) {
	_ = json.Unmarshal(s.index.Meta, &kept) // without it, the text is only indexed again
	return kept
}

func (s *snapshot) writeTo(w io.Writer) error {
	if s.Data != nil {
		_, err := w.Write(s.Data)
		return err
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
