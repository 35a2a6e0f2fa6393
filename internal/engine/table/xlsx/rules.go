package xlsx

import "strings"

// rule is a conditional format that strikes cells out, as one does that crosses
// off each row whose status is "sold".
type rule struct {
	areas   []Area
	formula string // "" for a rule that is not a formula
}

// ruleReader collects a sheet's rules.
type ruleReader struct {
	rules     []rule
	areas     []Area
	inFormula bool
}

func (r *ruleReader) visit(e *element, book *Book) {
	switch {
	case e.opens == "conditionalFormatting":
		r.areas = nil
		for name := range strings.FieldsSeq(e.attribute("sqref")) {
			if area, ok := parseArea(name); ok {
				r.areas = append(r.areas, area)
			}
		}
	case e.opens == "cfRule":
		id := e.attribute("dxfId")
		strikes := id != "" && len(r.areas) > 0 && at(book.styles.striking, number(id))
		if r.inFormula = strikes && e.attribute("type") == "expression"; strikes {
			r.rules = append(r.rules, rule{areas: r.areas})
			book.left.Cells -= len(r.areas)
		}
	case e.in == "formula" && r.inFormula:
		r.rules[len(r.rules)-1].formula, r.inFormula = string(e.text), false
	}
}

// comparison is a formula such as $F2="sold", $F2<>"" or $F2.
type comparison struct {
	cell                   Point
	fixedLine, fixedColumn bool
	value                  string
	equal                  bool
}

func parseComparison(formula string) (comparison, bool) {
	name, value, differs := strings.Cut(formula, "<>")
	if !differs {
		var compares bool
		if name, value, compares = strings.Cut(formula, "="); !compares {
			value = "TRUE"
		}
	}
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	quoted := strings.Count(value, `"`) == 2 && strings.HasPrefix(value, `"`) && strings.HasSuffix(value, `"`)
	if value = strings.TrimSuffix(value, "()"); !quoted && value != "TRUE" && value != "FALSE" && value != "0" && value != "1" {
		return comparison{}, false
	}
	cell, ok := parsePoint(name)
	return comparison{
		cell: cell, fixedColumn: strings.HasPrefix(name, "$"), fixedLine: strings.LastIndexByte(name, '$') > 0,
		value: strings.Trim(value, `"`), equal: !differs,
	}, ok
}

// applyRules strikes out the cells for which a rule holds. A formula is written
// for the rule's first cell, and moves with the others.
func (r *sheetReader) applyRules() {
	for _, rule := range r.rules.rules {
		c, ok := parseComparison(rule.formula)
		if !ok {
			r.MaybeStruck = append(r.MaybeStruck, rule.areas[0])
			continue
		}
		for _, area := range rule.areas {
			r.eachFilled(area, func(p Point) {
				tested := c.cell
				if !c.fixedLine {
					tested.Line += p.Line - rule.areas[0].First.Line
				}
				if !c.fixedColumn {
					tested.Column += p.Column - rule.areas[0].First.Column
				}
				if strings.EqualFold(r.At(tested.Line, tested.Column), c.value) == c.equal {
					r.Struck[p] = true
				}
			})
		}
	}
}
