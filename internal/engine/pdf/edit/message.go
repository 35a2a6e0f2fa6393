package edit

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"io"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

type operation int

const (
	opMerge operation = iota
	opSplit
	opWatermark
	opInspect
	opVerify
)

type request struct {
	Operation operation
	Inputs    []Input
	Ranges    []string
	Every     int
	Mark      Mark
}

type reply struct {
	Refusal *refusal.Error
	Outputs []Output
	Info    Info
	Verdict Verdict
}

// message is a request or a reply. Its files follow it down the pipe as they
// are: inside it, gob would copy them several times at each end.
type message interface{ files() []*[]byte }

func (r *request) files() (files []*[]byte) {
	for i := range r.Inputs {
		files = append(files, &r.Inputs[i].PDF)
	}
	return files
}

func (r *reply) files() (files []*[]byte) {
	for i := range r.Outputs {
		files = append(files, &r.Outputs[i].PDF)
	}
	return files
}

// send leaves m without its files.
func send(w io.Writer, m message) error {
	var files [][]byte
	var sizes []int
	for _, file := range m.files() {
		files, sizes, *file = append(files, *file), append(sizes, len(*file)), nil
	}
	encoder := gob.NewEncoder(w)
	err := cmp.Or(encoder.Encode(m), encoder.Encode(sizes))
	for i := 0; i < len(files) && err == nil; i++ {
		_, err = w.Write(files[i])
	}
	return err
}

func receive(pipe io.Reader, m message) error {
	r := bufio.NewReader(pipe) // or gob would add a buffer of its own, and read past its part
	decoder := gob.NewDecoder(r)
	var sizes []int
	if err := cmp.Or(decoder.Decode(m), decoder.Decode(&sizes)); err != nil {
		return err
	}
	for i, file := range m.files() {
		*file = make([]byte, sizes[i])
		if _, err := io.ReadFull(r, *file); err != nil {
			return err
		}
	}
	return nil
}
