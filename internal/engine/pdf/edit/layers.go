package edit

import (
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// layersKey is the catalog's entry that says which layers are hidden. pdfcpu
// drops it from parts and from appended files, and so would show them all.
const layersKey = "OCProperties"

// addLayers adds to doc's layers those of a file whose objects it has taken over.
func addLayers(doc *model.Context, added types.Object) {
	own, _ := doc.DereferenceDict(doc.RootDict[layersKey])
	more, _ := doc.DereferenceDict(added)
	if more == nil {
		return
	}
	if own == nil {
		doc.RootDict[layersKey] = added
		return
	}
	join := func(to, from types.Dict, key string) {
		first, _ := doc.DereferenceArray(to[key])
		second, _ := doc.DereferenceArray(from[key])
		if to != nil && len(second) > 0 {
			to[key] = slices.Concat(first, second)
		}
	}
	join(own, more, "OCGs")
	ownView, _ := doc.DereferenceDict(own["D"])
	moreView, _ := doc.DereferenceDict(more["D"])
	for _, key := range []string{"ON", "OFF", "AS", "Order"} {
		join(ownView, moreView, key)
	}
}
