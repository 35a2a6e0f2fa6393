package edit

import (
	"context"
	"maps"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// eachDict calls visit with every dictionary, also those inside others.
func eachDict(doc *model.Context, visit func(types.Dict)) {
	var walk func(types.Object)
	walk = func(object types.Object) {
		switch o := object.(type) {
		case types.Array:
			for _, item := range o {
				walk(item)
			}
		case types.Dict:
			visit(o)
			for _, value := range o {
				walk(value)
			}
		}
	}
	for _, entry := range doc.Table {
		walk(entry.Object)
	}
}

// eachJump calls visit with every link, bookmark and action that leads to a
// place in the same file, and the key that holds the place.
func eachJump(doc *model.Context, visit func(jump types.Dict, key string)) {
	eachDict(doc, func(d types.Dict) {
		if d["Dest"] != nil && (d["Rect"] != nil || d["Title"] != nil) {
			visit(d, "Dest")
		} else if d["D"] != nil && nameIn(doc, d, "S") == "GoTo" {
			visit(d, "D")
		}
	})
}

// resolveNames makes each jump hold its own copy of its place, and not a name:
// in a merge, the same name in a later file would take its place.
func resolveNames(ctx context.Context, doc *model.Context) {
	eachJump(doc, func(jump types.Dict, key string) {
		place, err := doc.DereferenceArray(jump[key])
		if err != nil {
			name, _ := doc.DestName(jump[key])
			place, _ = doc.DereferenceDestArray(ctx, name)
		}
		if len(place) > 0 {
			jump[key] = slices.Clone(place)
		}
	})
}

// detachJumps replaces the page in each jump by its number. pdfcpu would follow
// the reference and copy the whole file into every part, then lose the target.
func detachJumps(ctx context.Context, doc *model.Context) error {
	resolveNames(ctx, doc)
	delete(doc.Names, "Dests")
	refs, err := pageRefs(ctx, doc)
	numbers := make(map[types.Integer]int, len(refs))
	for i, ref := range refs {
		numbers[ref.ObjectNumber] = i + 1
	}
	eachJump(doc, func(jump types.Dict, key string) {
		if place := jump.ArrayEntry(key); len(place) > 0 {
			ref, _ := place[0].(types.IndirectRef)
			place[0] = types.Integer(numbers[ref.ObjectNumber])
		}
	})
	return err
}

// attachJumps undoes detachJumps in a part made of the given pages. Links to
// other pages are removed.
func attachJumps(ctx context.Context, part *model.Context, pages []int) error {
	refs, err := pageRefs(ctx, part)
	if err != nil {
		return err
	}
	targets := make(map[types.Integer]types.IndirectRef, len(pages))
	for i, number := range pages {
		targets[types.Integer(number)] = refs[i]
	}
	eachJump(part, func(jump types.Dict, key string) {
		place := jump.ArrayEntry(key)
		if len(place) > 0 {
			number, _ := place[0].(types.Integer)
			if target, kept := targets[number]; kept {
				place[0] = target
				return
			}
		}
		delete(jump, key)
	})
	eachDict(part, func(d types.Dict) {
		maps.DeleteFunc(d, func(_ string, value types.Object) bool { return leadsNowhere(part, value) })
		if annotations, _ := part.DereferenceArray(d["Annots"]); annotations != nil {
			d["Annots"] = slices.DeleteFunc(slices.Clone(annotations), func(a types.Object) bool { return leadsNowhere(part, a) })
		}
	})
	return nil
}

// leadsNowhere reports whether object is a link or an action that has lost its place.
func leadsNowhere(doc *model.Context, object types.Object) bool {
	object, _ = doc.Dereference(object)
	d, _ := object.(types.Dict)
	if nameIn(doc, d, "Subtype") == "Link" && d["Dest"] == nil {
		object, _ = doc.Dereference(d["A"])
		if d, _ = object.(types.Dict); d == nil {
			return true
		}
	}
	return d["D"] == nil && nameIn(doc, d, "S") == "GoTo"
}

func pageRefs(ctx context.Context, doc *model.Context) ([]types.IndirectRef, error) {
	refs := make([]types.IndirectRef, doc.PageCount)
	for i := range refs {
		_, ref, _, err := doc.PageDict(ctx, i+1, false)
		if err != nil {
			return nil, err
		}
		refs[i] = *ref
	}
	return refs, nil
}
