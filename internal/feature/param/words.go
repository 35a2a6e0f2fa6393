package param

import (
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// shown writes values on one line, so that none can pass for another parameter's.
func shown(values []field.Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = strings.Join(strings.Fields(value.Text), " ")
		if name := string(value.Detail); name == `"`+value.Text+`"` {
			texts[i] = name
		} else if name != "" {
			texts[i] = name + " (" + texts[i] + ")"
		}
	}
	return strings.Join(texts, ", ")
}

// describe gives a line to each argument that has a value, and is not personal.
func (s *Set) describe(values Values) string {
	var lines []string
	for _, p := range s.params {
		if p.From == "" && values[p.Key] != nil && !p.Personal {
			lines = append(lines, s.fields[p.Key].Heading()+": "+shown(values[p.Key]))
		}
	}
	return strings.Join(lines, "\n")
}

// ItemsFound tells the caller which items the arguments were taken to mean, or is "".
func (s *Set) ItemsFound(values Values) string {
	var sentences []string
	for _, p := range s.params {
		if p.Type == "item" && len(values[p.Key]) > 0 {
			sentences = append(sentences, s.language.Sprintf("%s was taken to mean %s.", "%s は %s として扱いました。", p.Key, shown(values[p.Key])))
		}
	}
	return strings.Join(sentences, " ")
}

// Sentences joins those that are not empty.
func Sentences(all ...string) string {
	var text string
	for _, sentence := range all {
		text = strings.TrimSpace(text + " " + sentence)
	}
	return text
}
