package parse

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/hit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/index"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// Parser reads one query at a time, and keeps its buffers for the next.
type Parser struct {
	Sentence
	hits hit.List
	path []pathStep
}

// New returns a parser for the queries to one index.
func New(t *index.Tables) *Parser { return &Parser{Sentence: Sentence{Tables: t}} }

// Parse reads a query in which some terms are already found. The hits that it
// returns are those and the query's sizes. The closed characters are taken by
// conditions. The sentence is good until the next call.
func (s *Parser) Parse(query string, text spell.Text, closed hit.Span, hits hit.List) (Sentence, hit.List) {
	s.Query, s.Text, s.Closed, s.hits = query, text, closed, hits
	s.dropClosedHits()
	s.readSentence()
	return s.Sentence, s.hits
}

// MarkUnfinished takes the words that begin at some positions for names,
// whatever they looked like: は may be the start of ハヤブサ.
func (s *Parser) MarkUnfinished(starts hit.Span) {
	for i := range s.Text {
		if starts.Has(i) {
			s.Marks[i].Part = ContentPart
		}
	}
}

// readSentence marks where the words of the query begin and end, and which of
// them name nothing. Words are never cut at a particle that lies inside a term.
func (s *Parser) readSentence() {
	s.MarkRuns()
	s.markClosed()
	for from := 0; from < len(s.Text); {
		to := from + 1
		for s.Text.Continues(to) && s.Closed.Has(to) == s.Closed.Has(from) {
			to++
		}
		switch kind := s.Text[from].Kind; {
		case s.Closed.Has(from):
		case kind == spell.Hiragana:
			s.readHiragana(from, to)
		case kind == spell.Letter:
			s.readLatin(from, to)
		case kind == spell.Digit:
			to = s.readNumber(from, to)
		default:
			s.readRequests(from, to)
			to = s.readCount(from, to)
		}
		from = to
	}
	s.markClosed() // a word next to them may have run over
	s.preferSizes()
	s.markDivisions()
	for i := 1; i < len(s.Text); i++ {
		if s.Marks[i].Phrase = s.Marks[i-1].Phrase; s.beginsPhrase(i) {
			s.Marks[i].Phrase++
		}
	}
}

// markClosed makes conditions play the part of particles: they name nothing, and end a phrase.
func (s *Parser) markClosed() {
	if s.Closed == (hit.Span{}) {
		return
	}
	for i := range s.Text {
		if s.Closed.Has(i) {
			s.setWord(i, i+1, ParticlePart)
		}
	}
}

func (s *Parser) dropClosedHits() {
	if s.Closed != (hit.Span{}) {
		s.hits = slices.DeleteFunc(s.hits, func(h hit.Hit) bool { return s.IsClosed(&h) })
	}
}

func (s *Parser) beginsPhrase(i int) bool {
	if s.Text[i].Gap == spell.Comma {
		return s.Query[s.Text[i-1].To:s.Text[i].From] != "・" // which joins the words of a foreign name
	}
	return s.Text[i].Gap == spell.Stop || s.Marks[i-1].Part == ParticlePart
}

// markDivisions parts a run after each term such as 千葉県, as in an address.
func (s *Parser) markDivisions() {
	for i := range s.hits {
		if h := &s.hits[i]; h.To-h.From > 1 && h.Method == index.AsWritten && s.Marks[h.From].Starts && s.Terms.At(h.Term).Divided {
			next := &s.Marks[h.To]
			next.Starts, next.Ends, next.Apart = true, true, true
		}
	}
}

// eachFunctionWord calls found for the function words that begin at a position, the shortest first.
func (s *Parser) eachFunctionWord(from int, found func(to int, word index.FunctionWord)) {
	node := s.Grammar.Root()
	for i := from; i < len(s.Text) && (i == from || s.Text[i].Gap == spell.NoGap); i++ {
		var ok bool
		if node, ok = s.Grammar.Child(node, s.Text[i].Written()); !ok {
			return
		}
		if node.HasValues() {
			for _, word := range s.Grammar.Values(node) {
				found(i+1, word)
			}
		}
	}
}

// FunctionWord returns the longest function word of some kinds that begins at
// a position, and its end, which is 0 if there is none. A word in Latin letters
// or katakana must be whole.
func (s *Parser) functionWord(from int, kinds ...index.WordKind) (word index.FunctionWord, end int) {
	s.eachFunctionWord(from, func(to int, w index.FunctionWord) {
		kind := s.Text[to-1].Kind
		cut := (kind == spell.Letter || kind == spell.Katakana) && s.Text.Continues(to)
		if to > end && !cut && slices.Contains(kinds, w.Kind) {
			word, end = w, to
		}
	})
	return word, end
}

// setWord marks a word of the query that names nothing.
func (s *Parser) setWord(from, to int, p Part) {
	for i := from; i < to; i++ {
		s.Marks[i].Part = p
	}
	s.Marks[from].Ends, s.Marks[to].Starts = true, true
	s.Marks[from].Starts, s.Marks[to].Ends = true, true
}

func (s *Parser) readLatin(from, to int) {
	word, end := s.functionWord(from, index.Particle, index.FreeWord, index.Request, index.Listing)
	inCode := from > 0 && s.Text[from].Gap < spell.Space && !s.Text[from-1].Kind.Japanese() ||
		to < len(s.Text) && s.Text[to].Gap < spell.Space && !s.Text[to].Kind.Japanese()
	switch {
	case end != to || inCode:
	case word.Kind == index.Particle:
		s.setWord(from, to, ParticlePart)
	default:
		s.setWord(from, to, FillerPart)
		s.Listing = s.Listing || word.Kind == index.Listing
	}
}

// readRequests marks the nouns of asking in a run of kanji or katakana. One
// kanji alone is such a word only at the end of the run.
func (s *Parser) readRequests(from, to int) {
	for i := from; i < to; i++ {
		word, end := s.functionWord(i, index.Request, index.Listing)
		if end == 0 || end == i+1 && end < to || s.hits.InsideTerm(i, end) {
			continue
		}
		if s.Text[i].Kind == spell.Kanji || i == from || s.hits.EndsAt(i) && !s.InsideRealWord(i) {
			s.setWord(i, end, FillerPart)
			i, s.Listing = end-1, s.Listing || word.Kind == index.Listing
		}
	}
}
