package xlsx

import "strings"

// rule is a conditional format that strikes cells out, as one does that crosses
// off each row whose status is "sold".
type rule struct {
	areas   []Area
	formula string // "" for a rule that no formula states
}

// ruleReader collects a sheet's rules.
type ruleReader struct {
	rules []rule
	areas []Area
	// awaitsFormula is set while the last rule's formula is to come. That is put after prefix.
	awaitsFormula bool
	prefix        string
	// awaitsAreas is set for a rule of Excel 2010, which holds its own format and is followed by its ranges.
	awaitsAreas bool
}

func (r *ruleReader) visit(e *element, book *Book) {
	switch {
	case e.opens == "conditionalFormatting":
		r.areas = parseAreas(e.attribute("sqref"))
	case e.opens == "cfRule":
		id := e.attribute("dxfId")
		r.awaitsFormula = false
		if id != "" && at(book.styles.striking, number(id)) && r.add(r.areas, book) {
			r.prefix, r.awaitsFormula = formulaPrefix(e, r.areas[0].First)
		}
	case e.in == "formula" && r.awaitsFormula:
		r.rules[len(r.rules)-1].formula, r.awaitsFormula = r.prefix+string(e.text), false
	case e.opens == "strike" && e.in == "font" && e.isOn():
		r.awaitsAreas = true
	case e.in == "sqref" && r.awaitsAreas:
		r.awaitsAreas = false
		r.add(parseAreas(string(e.text)), book)
	}
}

func (r *ruleReader) add(areas []Area, book *Book) bool {
	if len(areas) > 0 {
		r.rules = append(r.rules, rule{areas: areas})
		book.left.Cells -= len(areas)
	}
	return len(areas) > 0
}

func parseAreas(names string) []Area {
	var areas []Area
	for name := range strings.FieldsSeq(names) {
		if area, ok := parseArea(name); ok {
			areas = append(areas, area)
		}
	}
	return areas
}

// formulaPrefix reports whether a rule's formula states it. A rule about the cell's
// own value gives only the constant, so the prefix supplies the rest.
func formulaPrefix(e *element, first Point) (prefix string, stated bool) {
	if e.attribute("type") != "cellIs" {
		return "", true
	}
	operator, stated := map[string]string{
		"equal": "=", "notEqual": "<>", "lessThan": "<", "lessThanOrEqual": "<=", "greaterThan": ">", "greaterThanOrEqual": ">=",
	}[e.attribute("operator")]
	return first.String() + operator, stated
}

// applyRules strikes out the cells for which a rule holds. A formula is written
// for the rule's first cell, and moves with the others.
func (r *sheetReader) applyRules() {
	for _, rule := range r.rules.rules {
		holds, first := parseCondition(rule.formula), rule.areas[0].First
		for _, area := range rule.areas {
			r.eachFilled(area, func(p Point) {
				switch holds(func(tested reference) string {
					if !tested.fixedLine {
						tested.Line += p.Line - first.Line
					}
					if !tested.fixedColumn {
						tested.Column += p.Column - first.Column
					}
					return r.At(tested.Line, tested.Column)
				}) {
				case yes:
					r.Struck[p] = true
				case unknown:
					r.MaybeStruck[p] = true
				case no:
				}
			})
		}
	}
}
