package edit

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

type operation int

const (
	opMerge operation = iota
	opSplit
	opWatermark
	opInspect
	opVerify
	opRender
)

type request struct {
	Operation operation
	Inputs    []Input
	Ranges    []string
	Every     int
	Mark      Mark
	Draft     Draft
	FontFile  string
}

type reply struct {
	Refusal  *refusal.Error
	Outputs  []Output
	Info     Info
	Verdict  Verdict
	Rendered Rendered
	Failure  string // of the machine, and not of the input
}

// Files implements child.Message.
func (r *request) Files() (files []*[]byte) {
	for i := range r.Inputs {
		files = append(files, &r.Inputs[i].PDF)
	}
	return files
}

// Files implements child.Message.
func (r *reply) Files() (files []*[]byte) {
	for i := range r.Outputs {
		files = append(files, &r.Outputs[i].PDF)
	}
	return append(files, &r.Rendered.PDF)
}
