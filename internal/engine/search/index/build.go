package index

import (
	"errors"
	"math"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/flat"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/spell"
)

// MaxNumbers is the most Numbers that a Source may have.
const MaxNumbers = 255

var errTooLarge = errors.New("the catalog is too large to index: it has over 4 GiB of text or 255 numbers")

// builder makes an index file.
type builder struct {
	src *Source
	*analyser
	questions bool // see Tables.OfQuestions
	aliases   aliases
	numbers   []numberTerms

	texts       flat.ListsBuilder[byte]
	sizes       []NameSize
	occurrences flat.ListsBuilder[Occurrence]

	naming []bool                  // for each column, whether its values name single items
	values map[string][]Occurrence // of the columns that do not
	text   spell.Text
}

// Build returns the index file for src.
func Build(src *Source, key flat.Key, progress Progress) ([]byte, error) {
	if len(src.Numbers) > MaxNumbers {
		return nil, errTooLarge
	}
	// Sorting the spellings, at the end, takes about a quarter of the time.
	total := len(src.Items) + len(src.Items)/3 + 1
	report := func(done int) {
		if progress != nil {
			progress(done, total)
		}
	}
	report(0)
	b, err := newBuilder(src)
	if err != nil {
		return nil, err
	}
	for i := range src.Items {
		b.addItem(&src.Items[i])
		if i%1024 == 0 {
			report(i)
		}
	}
	if uint64(len(b.texts.Rows)) > math.MaxUint32 {
		return nil, errTooLarge
	}
	file := b.write().Bytes(key)
	report(total)
	return file, nil
}

func newBuilder(src *Source) (*builder, error) {
	words, err := lexicon.Load()
	if err != nil {
		return nil, err
	}
	b := &builder{src: src, analyser: newAnalyser(words, src.Items), questions: asksQuestions(src.Items), values: map[string][]Occurrence{}}
	for i := range src.Numbers {
		b.numbers = append(b.numbers, b.numberTerms(i))
	}
	for i := range src.Items {
		for len(b.naming) < len(src.Items[i].Columns) {
			b.naming = append(b.naming, !b.questions && namesItems(src.Items, len(b.naming)))
		}
	}
	b.aliases = aliasesOf(src.Aliases, func(_ int, word spell.Text) uint32 { return b.phraseTerm(word) })
	if !b.questions { // there, the topic is asked about like anything else
		b.addTopic(src.Topic)
		b.addTitles(src.Shown)
	}
	return b, nil
}

// namesItems reports whether a column is another name for items, as a part
// number is, rather than something that items have in common, as a maker is.
func namesItems(items []Item, column int) bool {
	const leastValues, leastShare = 10, 0.8
	distinct, all := map[string]struct{}{}, 0
	for i := range items {
		for _, value := range at(items[i].Columns, column) {
			if value != "" {
				distinct[value] = struct{}{}
				all++
			}
		}
	}
	return all >= leastValues && float64(len(distinct)) >= leastShare*float64(all)
}

// namesModels reports whether hardly any name has kanji, as the words for ordinary things do.
func namesModels(items []Item) bool {
	plain := 0
	for i := range items {
		if strings.ContainsFunc(items[i].Name, IsKanji) {
			plain++
		}
	}
	return 10*plain < len(items)
}

// ShortList is the most bytes that the distinct names of a short catalog take, with
// their quotes and commas. That is some 1,500 of a model's tokens.
const ShortList = 8 << 10

func isShort(items []Item) bool {
	seen, size := map[string]bool{}, 0
	for i := 0; i < len(items) && size <= ShortList; i++ {
		if name := items[i].Name; !seen[name] {
			seen[name], size = true, size+len(name)+len(`"",`)
		}
	}
	return size <= ShortList && len(items) <= ShortList
}

// at returns lists[i], or nothing where an item has fewer lists.
func at[T any](lists [][]T, i int) []T {
	if i < len(lists) {
		return lists[i]
	}
	return nil
}

func (b *builder) addItem(item *Item) {
	for _, text := range [textsPerItem][]byte{[]byte(item.ID), []byte(item.Name), item.Payload} {
		b.texts.Rows = append(b.texts.Rows, text...)
		b.texts.End()
	}
	name := b.analyse(b.parse(item.Name), item.Reading)
	b.sizes = append(b.sizes, name.size)

	rows := b.aliases.appendFor(append(b.occurrences.Rows, name.occurrences...), b.text, name.size)
	// A reading of several words is found by each, as a second name is.
	if reading := spell.Parse(b.text, item.Reading); len(reading) > 0 && runEnd(reading, 0) < len(reading) {
		for _, o := range b.analyse(reading, "").occurrences {
			o.Field = readingField
			rows = append(rows, o)
		}
	}
	field := uint8(readingField)
	for column, values := range item.Columns {
		for _, value := range values {
			field = min(field, NumberField-2) + 1
			for _, o := range b.columnTerms(column, value) {
				o.Field = field
				rows = append(rows, o)
			}
		}
	}
	for i, number := range b.numbers {
		rows = number.appendFor(rows, at(item.Numbers, i))
	}
	b.occurrences.Rows = rows
	b.occurrences.End()
}

func (b *builder) columnTerms(column int, value string) []Occurrence {
	if b.naming[column] {
		return b.analyse(b.parse(value), "").occurrences
	}
	found, ok := b.values[value]
	if !ok {
		for _, o := range b.analyse(b.parse(value), "").occurrences {
			if o.Role.Has(WholeUnit) {
				b.terms[o.Term].Condition = true
			}
			o.Role |= Condition
			found = append(found, o)
		}
		b.values[value] = found
	}
	return found
}

// write lays out the tables in the order of Read.
func (b *builder) write() *flat.Writer {
	w := new(flat.Writer)
	flat.WriteTable(w, b.src.Meta)
	b.texts.Write(w)
	b.writeSlots(w)
	flat.WriteTable(w, b.sizes)
	flat.WriteTable(w, []bool{namesModels(b.src.Items)})
	flat.WriteTable(w, []bool{isShort(b.src.Items)})
	flat.WriteTable(w, []bool{b.questions})
	flat.WriteTable(w, aboutText(b.src))
	b.occurrences.Write(w)
	postingsOf(&b.occurrences, len(b.terms)).Write(w)
	b.countUses()
	flat.WriteTable(w, b.terms)
	writeNumbers(w, b.numbers)
	b.spellInKanji()
	b.spellings.Write(w)
	b.sounds.Write(w)
	b.grammar().Write(w)
	kanjiTable(b.kanjiReadings).Write(w)
	b.readerTable().Write(w)
	wordTable(b.words).Write(w)
	b.writeColumns(w)
	return w
}

// countUses notes how names use each term.
func (b *builder) countUses() {
	leading, others := make([]int32, len(b.terms)), make([]int32, len(b.terms))
	for _, o := range b.occurrences.Rows {
		facts := &b.terms[o.Term]
		if o.Role.Has(Opens | Leads) {
			leading[o.Term]++
		} else {
			others[o.Term]++
		}
		facts.Leading = leading[o.Term] > 1 && others[o.Term] == 0
		facts.Named = facts.Named || !o.Role.Has(Condition)
		if o.Role&(Closes|Fragment|Condition) == Closes && facts.Heads < math.MaxUint8 {
			facts.Heads++
		}
	}
}

// postingsOf lists the items of each term. An item that has a term twice is listed twice.
func postingsOf(occurrences *flat.ListsBuilder[Occurrence], terms int) *flat.ListsBuilder[uint32] {
	next := make([]uint32, terms+1)
	for _, o := range occurrences.Rows {
		next[o.Term+1]++
	}
	for term := range terms {
		next[term+1] += next[term]
	}
	items := make([]uint32, len(occurrences.Rows))
	for item := range count(occurrences.Ends) {
		for _, o := range occurrences.Get(int(item)) {
			items[next[o.Term]] = item
			next[o.Term]++
		}
	}
	return &flat.ListsBuilder[uint32]{Ends: next[:terms], Rows: items}
}

func count[T any](s []T) uint32 { return uint32(len(s)) }
