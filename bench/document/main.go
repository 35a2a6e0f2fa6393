// Command document measures the search of 10,000 passages beside SQLite FTS5.
//
// FTS5 is given its best case: text that is already cut into words, and only the
// key words of each question. Ours reads the whole question. Both return the five
// best passages with their text.
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/search/lexicon"
)

const (
	passages   = 10_000
	perPage    = 10
	wordsEach  = 40
	vocabulary = 20_000
	questions  = 1000
	limit      = 5
)

// invent returns the nouns of each passage, which follow Zipf's law as real text does.
func invent(random *rand.Rand) ([][]string, error) {
	dictionary, err := lexicon.Load()
	if err != nil {
		return nil, err
	}
	var nouns []string
	for word := range dictionary.Words() {
		if word.Class == lexicon.Noun && len([]rune(word.Surface)) > 1 {
			nouns = append(nouns, word.Surface)
		}
	}
	random.Shuffle(len(nouns), func(i, j int) { nouns[i], nouns[j] = nouns[j], nouns[i] })
	zipf := rand.NewZipf(random, 1.05, 10, vocabulary-1)
	texts := make([][]string, passages)
	for i := range texts {
		for range wordsEach {
			texts[i] = append(texts[i], nouns[zipf.Uint64()])
		}
	}
	return texts, nil
}

func sentences(words []string) string {
	var text strings.Builder
	for i, word := range words {
		text.WriteString(word + []string{"の", "は", "と", "を", "です。"}[i%5])
	}
	return text.String()
}

func ours(texts [][]string) (ask func(a, b string) (int, error), err error) {
	pages := make([]passage.Page, passages/perPage)
	for i, words := range texts {
		page := &pages[i/perPage]
		page.Passages = append(page.Passages, passage.Passage{Heading: words[0], Text: sentences(words[1:])})
	}
	data, err := passage.Build(pages, nil)
	if err != nil {
		return nil, err
	}
	index, err := passage.Open(data)
	return func(a, b string) (int, error) {
		found, err := index.Search(a+"の"+b+"はありますか", nil, limit)
		return len(found.Matches), err
	}, err
}

func fts(db *sql.DB, texts [][]string) (ask func(a, b string) (int, error), err error) {
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`CREATE VIRTUAL TABLE passages USING fts5(words, text UNINDEXED); BEGIN`)
	for i := 0; i < len(texts) && err == nil; i++ {
		_, err = db.Exec(`INSERT INTO passages VALUES (?, ?)`, strings.Join(texts[i], " "), sentences(texts[i]))
	}
	if err == nil {
		_, err = db.Exec(`INSERT INTO passages(passages) VALUES ('optimize'); COMMIT`)
	}
	if err != nil {
		return nil, err
	}
	query, err := db.Prepare(`SELECT text FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?`)
	return func(a, b string) (found int, err error) {
		rows, err := query.Query(`"`+a+`" OR "`+b+`"`, limit)
		if err != nil {
			return 0, err
		}
		defer rows.Close()
		for text := ""; rows.Next() && err == nil; found++ {
			err = rows.Scan(&text)
		}
		return found, errors.Join(err, rows.Err())
	}, err
}

func compare(b *harness.Bench, title string) error {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // the text must be the same each time
	texts, err := invent(random)
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", filepath.Join(b.Temp, "fts.db")+"?_pragma=mmap_size(2000000000)&_pragma=locking_mode(exclusive)")
	if err != nil {
		return err
	}
	defer db.Close()
	askOurs, oursErr := ours(texts)
	askFTS, ftsErr := fts(db, texts)
	if err := errors.Join(oursErr, ftsErr); err != nil {
		return err
	}
	contender := func(name string, ask func(a, b string) (int, error)) harness.Contender {
		return harness.Contender{Name: name, Measure: func() (harness.Sample, error) {
			asked, missed := 0, 0
			sample, err := harness.Self().Measure(b.Calls(questions), func() error {
				words := texts[asked*7%passages]
				asked++
				found, err := ask(words[3], words[17])
				if found == 0 {
					missed++
				}
				return err
			})
			if missed*50 > asked {
				err = fmt.Errorf("%s found nothing for %d of %d questions", name, missed, asked)
			}
			sample.Memory = 0 // both share the process
			return sample, err
		}}
	}
	return b.Compare(title, contender("madoguchi", askOurs), contender("SQLite FTS5", askFTS))
}

func main() {
	harness.Main(func(b *harness.Bench) error {
		if title := "document search, 10,000 passages"; b.Wants(title) {
			return compare(b, title)
		}
		return nil
	})
}
