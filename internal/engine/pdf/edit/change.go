package edit

import (
	"bytes"
	"context"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func merge(ctx context.Context, inputs []Input) ([]Output, error) {
	var merged *model.Context
	signed := false
	for _, in := range inputs {
		doc, err := openToChange(ctx, in.PDF, model.MERGECREATE)
		if err == nil {
			resolveNames(ctx, doc.Context)
			signed, err = signed || doc.signed(), checkContents(doc.Context, decodes)
		}
		if err == nil && merged != nil {
			err = appendPages(ctx, merged, doc.Context)
		}
		if err != nil {
			return nil, explain(err, in.Name)
		}
		if merged == nil {
			merged = doc.Context
		}
	}
	if err := api.OptimizeContext(ctx, merged); err != nil {
		return nil, err
	}
	return write(ctx, nil, merged, Output{Pages: merged.PageCount, Unsigned: signed})
}

func appendPages(ctx context.Context, to, from *model.Context) error {
	if err := checkPages(to.PageCount + from.PageCount); err != nil {
		return err
	}
	version := max(to.XRefTable.Version(), from.XRefTable.Version(), model.V17)
	to.RootVersion = &version
	from.Info = nil // or pdfcpu frees that object, which some programs share with the page tree
	delete(from.Names, "Dests")
	to.CreateBookmarks, to.MergeBookmarkMode = true, model.MergeBookmarkModePreserve
	if err := pdfcpu.MergeXRefTables(ctx, "", from, to, false, false); err != nil {
		return err
	}
	addLayers(to, from.RootDict[layersKey])
	return nil
}

func split(ctx context.Context, in Input, ranges []string, every int) ([]Output, error) {
	doc, err := openToChange(ctx, in.PDF, model.COLLECT) // as SPLIT, pdfcpu would write no layers
	if err != nil {
		return nil, err
	}
	if len(ranges) == 0 {
		ranges = evenRanges(doc.PageCount, max(every, 1))
	}
	if len(ranges) > MaxParts {
		return nil, refusal.New(refusal.TooLarge,
			"That makes %d files, over the limit of %d. Put more pages in each, or name the ranges wanted.",
			"%d ファイルになり、上限の %d を超えます。1ファイルのページ数を増やすか、必要な範囲を指定してください。", len(ranges), MaxParts)
	}
	if err := detachJumps(ctx, doc.Context); err != nil {
		return nil, err
	}
	var parts []Output
	for _, list := range ranges {
		pages, err := parsePages(list, doc.PageCount)
		if err != nil {
			return nil, err
		}
		part, err := extract(ctx, doc.Context, pages)
		if err != nil {
			return nil, err
		}
		if parts, err = write(ctx, parts, part, Output{Pages: len(pages), Range: list, Unsigned: doc.signed()}); err != nil {
			return nil, err
		}
	}
	return parts, doc.repairs.lost
}

func extract(ctx context.Context, doc *model.Context, pages []int) (*model.Context, error) {
	// The layers ride on a page, so that they are renumbered with all else that it refers to.
	first, _, _, err := doc.PageDict(ctx, pages[0], false)
	if err != nil {
		return nil, err
	}
	first.Update(layersKey, doc.RootDict[layersKey])
	part, err := pdfcpu.ExtractPages(ctx, doc, pages, false)
	if first.Delete(layersKey); err != nil {
		return nil, err
	}
	part.PageCount = len(pages)
	if _, err := regroup(part, *part.RootDict.IndirectRefEntry("Pages")); err != nil {
		return nil, err
	}
	eachDict(part, func(d types.Dict) {
		if layers := d[layersKey]; layers != nil && nameIn(part, d, "Type") == "Page" {
			part.RootDict[layersKey] = layers
			delete(d, layersKey)
		}
	})
	return part, attachJumps(ctx, part, pages)
}

// write completes out with doc's bytes, and appends it to outputs.
func write(ctx context.Context, outputs []Output, doc *model.Context, out Output) ([]Output, error) {
	var file bytes.Buffer
	if err := api.WriteContext(ctx, doc, &file); err != nil {
		return nil, err
	}
	out.PDF = file.Bytes()
	total := len(out.PDF)
	for _, earlier := range outputs {
		total += len(earlier.PDF)
	}
	if total > maxOutputBytes {
		return nil, refusal.New(refusal.TooLarge,
			"The results would be over %d MiB in all. Ask for fewer parts at a time.",
			"結果の合計が %d MiB を超えます。一度に作る数を減らしてください。", maxOutputBytes>>20)
	}
	return append(outputs, out), nil
}
