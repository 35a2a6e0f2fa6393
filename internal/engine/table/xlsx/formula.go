package xlsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// verdict is what a rule's formula gives for a cell. AND takes the least, and OR the greatest.
type verdict int

const (
	no verdict = iota - 1
	unknown
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// reference is a cell in a formula. It moves with the formatted cell unless a $ fixes it.
type reference struct {
	Point
	fixedLine, fixedColumn bool
}

// condition works out a formula from the text of the cells that it refers to.
type condition func(text func(reference) string) verdict

func undecided(func(reference) string) verdict { return unknown }

// maxFormula bounds the work for each cell. Rules that people write are far shorter.
const maxFormula = 300

// parseCondition reads comparisons of a cell with a constant, searches for a word
// in a cell, and AND, OR and NOT of those. Anything else is undecided.
func parseCondition(formula string) condition {
	if len(formula) > maxFormula {
		return undecided
	}
	switch name, arguments := parseCall(formula); {
	case name == "AND" || name == "OR":
		var parts []condition
		for _, argument := range arguments {
			parts = append(parts, parseCondition(argument))
		}
		return func(text func(reference) string) verdict {
			var verdicts []verdict
			for _, part := range parts {
				verdicts = append(verdicts, part(text))
			}
			if name == "AND" {
				return slices.Min(verdicts)
			}
			return slices.Max(verdicts)
		}
	case len(arguments) != 1:
		return parseComparison(formula)
	case name == "NOT":
		return negate(parseCondition(arguments[0]))
	case name == "ISBLANK":
		return parseComparison(arguments[0] + `=""`)
	case name == "ISNUMBER":
		return parseSearch(arguments[0])
	case name == "ISERROR":
		return negate(parseSearch(arguments[0]))
	}
	return undecided
}

func negate(c condition) condition {
	return func(text func(reference) string) verdict { return -c(text) }
}

// parseCall splits a formula that is one call. It returns no arguments for any other.
func parseCall(formula string) (name string, arguments []string) {
	name, rest, _ := strings.Cut(strings.TrimSpace(formula), "(")
	depth, start, quoted := 0, 0, false
	for i, r := range rest {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '(':
			depth++
		case r == ',' && depth == 0:
			arguments, start = append(arguments, rest[start:i]), i+1
		case r == ')':
			if depth--; depth < 0 && i == len(rest)-1 {
				return strings.ToUpper(name), append(arguments, rest[start:i])
			} else if depth < 0 {
				return "", nil
			}
		}
	}
	return "", nil
}

// parseSearch reads SEARCH("sold",$F2), and holds where the word is found.
func parseSearch(formula string) condition {
	name, arguments := parseCall(formula)
	if name != "SEARCH" || len(arguments) != 2 {
		return undecided
	}
	word, isText := unquote(arguments[0])
	cell, isCell := parseReference(arguments[1])
	if !isText || !isCell || strings.ContainsAny(word, "*?~") {
		return undecided
	}
	return func(text func(reference) string) verdict {
		return verdictOf(strings.Contains(strings.ToLower(text(cell)), strings.ToLower(word)))
	}
}

// parseComparison reads $F2="sold", $D2<=0, or a check box's $F2.
func parseComparison(formula string) condition {
	if !strings.ContainsAny(formula, "<=>") {
		formula += "=TRUE"
	}
	at := strings.IndexAny(formula, "<=>")
	constant := strings.TrimLeft(formula[at:], "<=>")
	operator := formula[at : len(formula)-len(constant)]
	cell, isCell := parseReference(formula[:at])
	if !isCell {
		return undecided
	}
	return func(text func(reference) string) verdict {
		order, known := compare(text(cell), strings.TrimSpace(constant), operator == "=" || operator == "<>")
		if !known {
			return unknown
		}
		return verdictOf(strings.Contains(operator, []string{"<", "=", ">"}[order+1]))
	}
}

// compare orders a cell's text and a constant as a spreadsheet does: an empty cell
// is zero, and words are above all numbers. Words are only told equal or not.
func compare(cell, constant string, forEquality bool) (order int, known bool) {
	word, isText := unquote(constant)
	if truth := strings.TrimSuffix(constant, "()"); truth == "TRUE" || truth == "FALSE" {
		if isFigure := strings.ContainsFunc(cell, unicode.IsDigit); isFigure {
			return 0, false
		}
		word, isText, cell = truth, true, cmp.Or(cell, "FALSE")
	}
	if isText {
		return strings.Compare(strings.ToLower(cell), strings.ToLower(word)), forEquality
	}
	limit, err := strconv.ParseFloat(constant, 64)
	if err != nil {
		return 0, false
	}
	if value, err := strconv.ParseFloat(cmp.Or(cell, "0"), 64); err == nil {
		return cmp.Compare(value, limit), true
	}
	// Text such as 5% or a dash may be a number that its format hides.
	return 1, strings.ContainsFunc(cell, unicode.IsLetter) && !strings.ContainsFunc(cell, unicode.IsDigit)
}

func unquote(constant string) (text string, ok bool) {
	constant = strings.TrimSpace(constant)
	text = strings.Trim(constant, `"`)
	return text, constant == `"`+text+`"` && !strings.Contains(text, `"`)
}

func parseReference(name string) (reference, bool) {
	name = strings.TrimSpace(name)
	cell, ok := parsePoint(name)
	return reference{cell, strings.LastIndexByte(name, '$') > 0, strings.HasPrefix(name, "$")}, ok
}
