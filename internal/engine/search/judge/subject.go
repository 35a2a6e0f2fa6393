package judge

import (
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// speaksForItself reports whether the words of j.links are a subject that means
// the item whatever the other phrases say. A word of the dictionary may have its
// everyday meaning there (バスの時刻表), so more is asked of it.
func (j *Judge) speaksForItself(e *Evidence, d *Leftovers) bool {
	from, to := j.links[0].hit.From, j.links[len(j.links)-1].hit.To
	if d.AtAny.Near > 0 || d.Conflict || e.Bracketed > 0 || !j.IsSubject(from, to) {
		return false
	}
	word := j.Text[from:to]
	if j.DictionaryClass(word) != index.UnknownWord {
		return e.guessed && e.Fit >= AsUnit || e.Weight >= hit.FairName && !j.OfModels && j.Terms.At(j.links[0].Term).Leading
	}
	return e.guessed || e.Weight >= hit.FairName && (word.Count(spell.Kanji) == 0 || e.Fit >= AsHead)
}
