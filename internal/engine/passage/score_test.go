package passage_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/document"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/passage"
)

func indexOf(t testing.TB, pages ...passage.Page) *passage.Index {
	t.Helper()
	data, err := passage.Build(pages, nil)
	if err != nil {
		t.Fatal(err)
	}
	index, err := passage.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

func sampleSite(t testing.TB, name string) *passage.Index {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", name, "*"))
	var files []document.File
	for _, path := range paths {
		files = append(files, document.File{Path: path, Name: filepath.Base(path)})
	}
	site, err := document.ReadFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	return indexOf(t, site.Pages...)
}

func headings(t testing.TB, index *passage.Index, question string, wordings ...string) (found []string) {
	t.Helper()
	result, err := index.Search(question, wordings, 3)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range result.Matches {
		found = append(found, match.Heading)
	}
	return found
}

func TestScore(t *testing.T) {
	sites := map[string]*passage.Index{"inn": sampleSite(t, "inn"), "cycles": sampleSite(t, "cycles")}
	const file = "testdata/questions.tsv"
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	asked, right := map[bool]int{}, map[bool]int{} // by whether the site has an answer
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		found, hasAnswer := headings(t, sites[cells[0]], cells[1]), len(cells) > 2
		asked[hasAnswer]++
		if hasAnswer && slices.Contains(found, cells[2]) || !hasAnswer && len(found) == 0 {
			right[hasAnswer]++
		} else {
			t.Logf("%s: %q", line, found)
		}
	}
	t.Logf("%s: among the first three: %d of %d; no match: %d of %d", file, right[true], asked[true], right[false], asked[false])
	if right[true]*100 < asked[true]*90 || right[false]*100 < asked[false]*90 {
		t.Errorf("%s: the score has fallen", file)
	}
}
