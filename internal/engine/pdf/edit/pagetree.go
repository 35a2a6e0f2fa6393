package edit

import (
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// regroup puts a level of nodes below each node of the page tree that has many
// kids. pdfcpu finds a page by walking from the first, which in the flat tree
// that most programs write makes work on all pages quadratic.
func regroup(doc *model.Context, ref types.IndirectRef) (pages int, err error) {
	const groupSize = 64
	node, err := doc.DereferenceDict(ref)
	if err != nil || node["Kids"] == nil {
		return 1, err
	}
	kids, err := doc.DereferenceArray(node["Kids"])
	if err != nil {
		return 0, err
	}
	if len(kids) > 2*groupSize {
		if kids, err = groupsOf(doc, ref, kids, groupSize); err != nil {
			return 0, err
		}
	}
	for _, kid := range kids {
		if kid, ok := kid.(types.IndirectRef); ok {
			count, err := regroup(doc, kid)
			if err != nil {
				return 0, err
			}
			pages += count
		}
	}
	node["Kids"], node["Count"] = kids, types.Integer(pages)
	return pages, nil
}

func groupsOf(doc *model.Context, parent types.IndirectRef, kids types.Array, size int) (groups types.Array, err error) {
	for members := range slices.Chunk(kids, size) {
		group, err := doc.IndRefForNewObject(types.Dict{"Type": types.Name("Pages"), "Parent": parent, "Kids": members})
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			if kid, _ := doc.DereferenceDict(member); kid != nil {
				kid["Parent"] = *group
			}
		}
		groups = append(groups, *group)
	}
	return groups, nil
}
