package edit

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// parsePages reads a list such as "1-3,7,10-" in the order written. An empty list means every page.
func parsePages(list string, count int) ([]int, error) {
	plain := strings.NewReplacer("、", ",", "~", "-", "〜", "-", "–", "-", "−", "-", "ー", "-").Replace(fold.Plain(list))
	var pages []int
	for item := range strings.SplitSeq(cmp.Or(strings.TrimSpace(plain), "1-"), ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(strings.TrimSpace(from))
		last, lastErr := strconv.Atoi(cmp.Or(strings.TrimSpace(to), strconv.Itoa(count)))
		if firstErr != nil || lastErr != nil || first < 1 || last < first || last > count {
			return nil, refusal.New(refusal.Invalid,
				"%.40q is not a page or a range within the PDF's %d pages. Write pages as 1-3,7 or 10- (to the end).",
				"%.40q は、このPDF（全 %d ページ）のページや範囲ではありません。1-3,7 や 10-（最後まで）のように指定してください。", item, count)
		}
		for page := first; page <= last; page++ {
			pages = append(pages, page)
		}
		if err := checkPages(len(pages)); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

func evenRanges(count, every int) []string {
	var ranges []string
	for first := 1; first <= count; first += every {
		if last := min(first+every-1, count); last > first {
			ranges = append(ranges, fmt.Sprintf("%d-%d", first, last))
		} else {
			ranges = append(ranges, strconv.Itoa(first))
		}
	}
	return ranges
}
