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
		return append(passages, p.worded(tool, layOut(v, c.Preview))...)
	}
	if c.Preview.Text != "" {
		return append(passages, Passage{Text: c.Preview.Text})
	}
	for _, argument := range nodeOf(c.Arguments).members {
		passages = append(passages, Passage{Label: argument.name, Text: p.say(argument)})
	}
	return p.worded(tool, passages)
}

// worded makes a label that is a bare name read as its box does, and gives dates their weekday.
func (p *pages) worded(tool *madoguchi.ToolInfo, passages []Passage) []Passage {
	fields := p.labelled(tool, tool.Fields)
	for i, passage := range passages {
		passages[i].Label, passages[i].Text = labelOf(fieldNamed(fields, passage.Label)), p.withWeekday(passage.Text)
	}
	return passages
}
