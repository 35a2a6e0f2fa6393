package pages

import "github.com/madoguchi-mcp/madoguchi"

// A Passage is part of a preview: a paragraph, or with a Label the value of an argument.
type Passage struct {
	Label, Text string
	Sheet       *Sheet // the rows that Text stands for
}

// preview lays out what an assistant would show as text.
func (p *pages) preview(v *Visit, tool *madoguchi.ToolInfo, c *madoguchi.Confirmation) (passages []Passage) {
	if c.Warning != "" {
		passages = append(passages, Passage{Text: c.Warning})
	}
	if layOut := p.Views.of(tool).Preview; layOut != nil {
		for _, passage := range layOut(v, c.Preview) {
			passage.Label = labelOf(fieldNamed(tool.Fields, passage.Label)) // a bare name reads as its box does
			passages = append(passages, passage)
		}
		return passages
	}
	if c.Preview.Text != "" {
		return append(passages, Passage{Text: c.Preview.Text})
	}
	for _, argument := range nodeOf(c.Arguments).members {
		passages = append(passages, Passage{Label: labelOf(fieldNamed(tool.Fields, argument.name)), Text: p.say(argument)})
	}
	return passages
}
