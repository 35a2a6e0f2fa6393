package search

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/goccy/go-yaml"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// sample is a query with what it should find: one of IDs among the first
// five, all of All among the first hundred, or nothing.
type sample struct {
	Q    string   `json:"q"`
	Kind string   `json:"kind"`
	IDs  []string `json:"ids"`
	All  []string `json:"all"`
	None bool     `json:"none"`
}

func (l sample) right(found []string) bool {
	switch {
	case l.None:
		return len(found) == 0
	case l.All != nil:
		return !slices.ContainsFunc(l.All, func(id string) bool { return !slices.Contains(found, id) })
	}
	return slices.ContainsFunc(found[:min(len(found), 5)], func(id string) bool { return slices.Contains(l.IDs, id) })
}

type score struct{ answerable, hits, empty, unrelated, wrong, surelyWrong int }

func percent(part, all int) float64 { return 100 * float64(part) / float64(max(all, 1)) }

func (s *score) String() string {
	return fmt.Sprintf("hits %.1f%% and empty %.1f%% of %d, false matches %.1f%% (%.1f%% sure) of %d",
		percent(s.hits, s.answerable), percent(s.empty, s.answerable), s.answerable, percent(s.wrong, s.unrelated), percent(s.surelyWrong, s.unrelated), s.unrelated)
}

func (s *score) add(t *testing.T, x *Index, name string, queries []sample) {
	t.Helper()
	requireGolden(t, x, name, queries)
	for _, l := range queries {
		r := ask(t, x, Query{Text: l.Q, Limit: 100})
		var ids, names []string
		for _, entry := range entriesOf(t, x, r.Matches) {
			ids, names = append(ids, entry.ID), append(names, entry.Name)
		}
		if !l.right(ids) {
			t.Logf("miss [%s] %s: uncertain %v %q", l.Kind, l.Q, r.Uncertain, names[:min(len(names), 3)])
		}
		switch {
		case l.None:
			s.unrelated++
			s.wrong += min(len(ids), 1)
			if !r.Uncertain {
				s.surelyWrong += min(len(ids), 1)
			}
		case l.right(ids):
			s.answerable++
			s.hits++
		default:
			s.answerable++
			s.empty += 1 - min(len(ids), 1)
		}
	}
}

func (s *score) require(t *testing.T, hits, empty, wrong float64) {
	t.Helper()
	t.Log(s)
	if percent(s.hits, s.answerable) < hits || percent(s.empty, s.answerable) > empty || percent(s.wrong, s.unrelated) > wrong {
		t.Errorf("%v; want at least %v%% hits, at most %v%% empty and %v%% false", s, hits, empty, wrong)
	}
}

// labelledSet is a catalog with some of its queries.
type labelledSet struct {
	name    string // of its golden file
	pool    string // the sets that are scored together
	source  Source
	index   *Index
	queries []sample
}

func instruments(t *testing.T) labelledSet {
	src := loadCatalog(t, "testdata", "instruments")
	return labelledSet{"instruments", "instruments", src, mustBuild(t, src), loadQueries(t, "testdata/instruments.queries.jsonl")}
}

// sharedSets returns the catalogs that are not part of the project.
func sharedSets(t *testing.T) (sets []labelledSet) {
	dir := testenv.Shared(t, "catalogs")
	add := func(name, pool string) labelledSet {
		src := loadCatalog(t, dir, name)
		sets = append(sets, labelledSet{name, pool, src, mustBuild(t, src), loadQueries(t, filepath.Join(dir, name+".queries.jsonl"))})
		return sets[len(sets)-1]
	}
	for _, name := range []string{"bikes", "foods", "garbage", "municipalities"} {
		more := loadQueries(t, filepath.Join("testdata", name+".queries.jsonl"))
		x := add(name, "large").index
		sets = append(sets, labelledSet{name: name + "-more", pool: "large, more queries", index: x, queries: more})
	}
	for _, name := range []string{"izakaya", "buyback", "inn"} {
		add(name, "small businesses")
	}
	return sets
}

func scoreSets(t *testing.T, sets []labelledSet) map[string]*score {
	pools := map[string]*score{}
	for _, set := range sets {
		if pools[set.pool] == nil {
			pools[set.pool] = new(score)
		}
		pools[set.pool].add(t, set.index, set.name, set.queries)
		requireNamesResolve(t, set.index, set.source)
	}
	return pools
}

// The golden files hold each result. These floors keep an update of them from hiding a loss.
func TestScoreOnSharedCatalogs(t *testing.T) {
	pools := scoreSets(t, sharedSets(t))
	pools["large"].require(t, 95, 3, 6)
	pools["large, more queries"].require(t, 95, 4, 3)
	pools["small businesses"].require(t, 57, 40, 10) // the rest differ in meaning, and are reached through the list of names
}

func TestScoreOnInstruments(t *testing.T) {
	scoreSets(t, []labelledSet{instruments(t)})["instruments"].require(t, 96, 3, 7)
}

// requireNamesResolve checks that each item's own name finds it first, unless another has that name too.
func requireNamesResolve(t *testing.T, x *Index, src Source) {
	t.Helper()
	uses := map[string]int{}
	for _, item := range src.Items {
		uses[item.Name]++
	}
	for want, item := range src.Items {
		if id, _ := x.Lookup(item.Name); id >= 0 || uses[item.Name] > 1 {
			continue
		}
		if got, candidates, err := x.Resolve(item.Name, 3); got != want || err != nil {
			t.Errorf("Resolve(%q) = %d, %q, %v; want %d", item.Name, got, namesOf(t, x, candidates), err, want)
		}
	}
}

func loadQueries(t testing.TB, path string) (queries []sample) {
	t.Helper()
	for line := range bytes.Lines(must(os.ReadFile(path))(t)) {
		var l sample
		if err := json.Unmarshal(line, &l); err != nil {
			t.Fatal(err)
		}
		queries = append(queries, l)
	}
	return queries
}

// loadCatalog reads NAME.yaml and the plain CSV files that it names.
func loadCatalog(t testing.TB, dir, name string) Source {
	t.Helper()
	var config struct {
		Catalogs map[string]struct {
			Description, File, ID, Name, Reading, Aliases string
			Search, Show                                  []string
			Numbers                                       map[string]Number
		}
	}
	if err := yaml.Unmarshal(must(os.ReadFile(filepath.Join(dir, name+".yaml")))(t), &config); err != nil {
		t.Fatal(err)
	}
	c := config.Catalogs[name]
	table := func(file string) [][]string {
		return must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, file)))(t))).ReadAll())(t)
	}
	src := Source{Topic: name + " " + c.Description}
	numbers := slices.Sorted(maps.Keys(c.Numbers))
	for _, column := range numbers {
		number := c.Numbers[column]
		number.Name = column
		src.Numbers = append(src.Numbers, number)
	}
	for _, column := range c.Show {
		src.Shown = append(src.Shown, Column{Name: column})
	}
	rows := table(c.File)
	for _, row := range rows[1:] {
		cell := func(column string) string { return append([]string{""}, row...)[1+slices.Index(rows[0], column)] }
		item := Item{ID: cell(c.ID), Name: strings.TrimSpace(cell(c.Name)), Reading: cell(c.Reading), Numbers: make([][]float64, len(src.Numbers))}
		for _, column := range c.Search {
			item.Columns = append(item.Columns, []string{cell(column)})
		}
		for i, column := range c.Show {
			src.Shown[i].Cells = append(src.Shown[i].Cells, cell(column))
		}
		for i, column := range numbers {
			if value, err := strconv.ParseFloat(cell(column), 64); err == nil {
				item.Numbers[i] = []float64{value}
			}
		}
		src.Items = append(src.Items, item)
	}
	if c.Aliases != "" {
		for _, row := range table(c.Aliases)[1:] {
			src.Aliases = append(src.Aliases, Alias{Word: row[0], Target: row[1]})
		}
	}
	return src
}
