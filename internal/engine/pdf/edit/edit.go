// Package edit merges, splits, stamps, inspects and verifies PDFs that anyone
// may have made.
//
// The work is pdfcpu's. Its limits apply to each stream and object, and let a
// small file take a gigabyte in all; nor can a process recover from a stack
// overflow. So every operation runs in a child process, with a deadline and a
// memory cap, and the worst that a file can do is end that process. Long
// Markdown is drawn there too, for the same reason.
package edit

import (
	"context"
	"time"
)

// WorkerCommand is the argument on which the running program must call [Work].
const WorkerCommand = "pdf-worker"

// Limits of one operation.
const (
	MaxInputBytes  = 64 << 20 // all files together
	MaxPages       = 5000
	MaxParts       = 100
	MaxDuration    = 2 * time.Minute
	maxOutputBytes = 128 << 20
	maxMemory      = 512 << 20
	maxStreamBytes = 64 << 20 // one stream, decompressed
)

// Input is a PDF and the name by which errors refer to it.
type Input struct {
	Name string
	PDF  []byte
}

// Output is a PDF that an operation made.
type Output struct {
	PDF   []byte
	Pages int
	// Range is the pages of the original that a part of a split holds.
	Range string
	// Unsigned says that an original had a digital signature, which no copy keeps.
	Unsigned bool
}

// Mark is a watermark.
type Mark struct {
	// Stamp is a one-page PDF, which is scaled to fit each page.
	Stamp    []byte
	Opacity  float64
	Diagonal bool
	// Pages is a list such as "1-3,7". Empty means all.
	Pages string
}

// Merge joins the inputs in order.
func Merge(ctx context.Context, inputs []Input) ([]Output, error) {
	r, err := run(ctx, request{Operation: opMerge, Inputs: inputs})
	return r.Outputs, err
}

// Split makes one PDF of each of ranges, which are lists such as "1-3,7", or
// without ranges one of every so many pages.
func Split(ctx context.Context, in Input, ranges []string, every int) ([]Output, error) {
	r, err := run(ctx, request{Operation: opSplit, Inputs: []Input{in}, Ranges: ranges, Every: every})
	return r.Outputs, err
}

// Watermark lays mark over the pages.
func Watermark(ctx context.Context, in Input, mark Mark) ([]Output, error) {
	r, err := run(ctx, request{Operation: opWatermark, Inputs: []Input{in}, Mark: mark})
	return r.Outputs, err
}

// Inspect describes a PDF.
func Inspect(ctx context.Context, in Input) (Info, error) {
	r, err := run(ctx, request{Operation: opInspect, Inputs: []Input{in}})
	return r.Info, err
}

// Verify checks a PDF. Damage is a verdict; the error is for a file that
// cannot be checked.
func Verify(ctx context.Context, in Input) (Verdict, error) {
	r, err := run(ctx, request{Operation: opVerify, Inputs: []Input{in}})
	return r.Verdict, err
}
