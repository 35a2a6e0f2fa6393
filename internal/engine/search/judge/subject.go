package judge

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/parse"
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

// meantPlainly reports whether a word that names a model has its everyday meaning:
// at the end of another loanword (メールアドレス), or, if it is short, in a bare
// phrase that asks nothing of a shop (ジャズのレコード).
func (j *Judge) meantPlainly(e *Evidence, c *Closeness) bool {
	asks := slices.ContainsFunc(j.Marks, func(m parse.Mark) bool { return m.Part == parse.VerbPart || m.Part == parse.FillerPart })
	return c.inLoanword && c.afterWord || c.owned && !asks && e.Weight < hit.LongName && j.KanaClass(0, j.WordEnd(0)) >= index.CommonNoun
}
