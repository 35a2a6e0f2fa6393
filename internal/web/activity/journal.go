package activity

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

const (
	// A day's file asks to be moved to the store at fullJournal, and takes no more
	// at maxJournal.
	fullJournal = 256 << 10
	maxJournal  = 2 << 20
)

// A journal is a folder with a file of tallies for each day. Adding a line costs a
// CGI request far less than a commit would, and needs no store.
type journal string

// add reports whether the journal is due to be moved to the store. It never
// makes the state folder.
func (j journal) add(t Tally) (due bool, err error) {
	line, err := json.Marshal(t)
	if err != nil {
		return false, err
	}
	path := filepath.Join(string(j), t.Day.String()+".log")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.Mkdir(string(j), 0o700) // if it is needed and fails, so does the next step
		due = j.expire() > 0
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	}
	if err != nil {
		return false, err
	}
	info, err := file.Stat()
	if err == nil && info.Size() < maxJournal {
		_, err = file.Write(append(line, '\n'))
	}
	return due || err == nil && info.Size() >= fullJournal, errors.Join(err, file.Close())
}

// expire deletes the files that are too old to show, and returns how many are left.
func (j journal) expire() (left int) {
	oldest := date.Today(time.Now().Add(-MissLifetime)).String()
	files, _ := os.ReadDir(string(j))
	for _, file := range files {
		if file.Name() >= oldest {
			left++
		} else {
			_ = os.Remove(filepath.Join(string(j), file.Name())) // tried again tomorrow
		}
	}
	return left
}

// take empties the journal. Of several processes, only one gets a file.
func (j journal) take(each func(Tally)) {
	files, _ := os.ReadDir(string(j))
	for _, file := range files {
		path := filepath.Join(string(j), file.Name())
		taken := path + "." + rand.Text()
		if filepath.Ext(path) != ".log" || os.Rename(path, taken) != nil {
			continue
		}
		lines, _ := os.ReadFile(taken)
		_ = os.Remove(taken) // or it expires
		for line := range bytes.Lines(lines) {
			var t Tally
			if json.Unmarshal(line, &t) == nil { // a full disk cuts lines short
				each(t)
			}
		}
	}
}
