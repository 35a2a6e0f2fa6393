package edit

import (
	"errors"
	"fmt"
	stdlog "log"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/log"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// repairs collects what pdfcpu says only in its log: to read the many files
// that bend the standard, it also passes over real damage. A copy made from
// such a file would have blank pages and no error.
type repairs struct {
	lost         error // the first thing that was left out
	rebuiltIndex bool
}

// watchRepairs takes over pdfcpu's log, which is global but the worker's alone.
func watchRepairs() *repairs {
	r := new(repairs)
	log.SetCLILogger(stdlog.New(r, "", 0))
	return r
}

func (r *repairs) Write(line []byte) (int, error) {
	r.rebuiltIndex = r.rebuiltIndex || strings.HasPrefix(string(line), "pdfcpu repaired: xreftable")
	what, skipped := strings.CutPrefix(strings.TrimSpace(string(line)), "pdfcpu skipped: ")
	for _, loss := range []string{"obj #", "malformed object", "corrupt content stream"} {
		if skipped && r.lost == nil && strings.Contains(what, loss) {
			r.lost = errors.New(what)
		}
	}
	return len(line), nil
}

// checkContents runs check on each stream that draws a page, and finds those that are missing.
func checkContents(doc *model.Context, check func(types.StreamDict) error) error {
	for number, entry := range doc.Table {
		page, ok := entry.Object.(types.Dict)
		if !ok || nameIn(doc, page, "Type") != "Page" {
			continue
		}
		for _, ref := range contentsOf(doc, page) {
			object, _ := doc.Dereference(ref)
			if object == nil && ref != nil {
				return fmt.Errorf("the contents of the page in object %d are missing", number)
			}
			if stream, ok := object.(types.StreamDict); ok && check != nil {
				if err := check(stream); err != nil {
					return fmt.Errorf("the contents of the page in object %d: %w", number, err)
				}
			}
		}
	}
	return nil
}

// decodes finds the damage that a plain copy would pass on unseen.
func decodes(stream types.StreamDict) error {
	if len(stream.Raw) == 0 {
		return nil
	}
	return stream.DecodeWithLimit(maxStreamBytes)
}

// contentsOf returns the streams that draw a page.
func contentsOf(doc *model.Context, page types.Dict) types.Array {
	streams, _ := doc.DereferenceArray(page["Contents"])
	if streams == nil && page["Contents"] != nil {
		return types.Array{page["Contents"]}
	}
	return streams
}
