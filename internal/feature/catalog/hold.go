package catalog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/base/charset"
	"github.com/madoguchi-mcp/madoguchi/internal/base/watch"
)

// A suspicion is what may be wrong with a table that can be read.
type suspicion int

const (
	trusted        suspicion = iota // an upload that the owner has reviewed, or a query
	maybeHalfSaved                  // a file that is written in place
	maybeMistaken                   // a table on the web, whose changes nobody reviews
)

const (
	// stallTime is how long a file that may only be shorter waits for its end.
	stallTime = time.Minute
	// minLostItems keeps the deletion of a few last rows from looking like a stall.
	minLostItems = 10
	// maxReasons bounds the prices that a message lists.
	maxReasons = 5
)

// A hold is the reason why a table that can be read is not served.
type hold struct {
	message string
	// until is when the table is served after all. If it is zero, the owner must accept it.
	until time.Time
	// lastGood is what to serve meanwhile, if that may have changed.
	lastGood *reading
}

func (h *hold) Error() string { return h.message }

// holdBack compares the newest table with the last good one, and returns nil if it may be served.
func (b *builder) holdBack(data []byte, newest reading) *hold {
	switch b.job.Suspicion {
	case maybeHalfSaved:
		if h := b.holdHalfSaved(data, newest); h != nil {
			return h
		}
		return b.holdBlankPrices(newest)
	case maybeMistaken:
		return b.holdLargeChange(newest)
	case trusted:
	}
	return nil
}

// untilAccepted makes a hold that only the owner or a change to the table ends.
func (b *builder) untilAccepted(reason bilingual.Text) *hold {
	return &hold{message: b.options.Language.Sprintf(
		"%s: held back: %s. Fix the table, or if it is right, accept it under Prices in the console or with `madoguchi accept %s`",
		"%s: 反映を保留しています。%s。表を直すか、正しければ管理画面の「価格表」か `madoguchi accept %s` で承認してください",
		b.job.Name, reason.In(b.options.Language), b.config.Key)}
}

// holdLargeChange applies the rule by which the console asks the owner to look twice.
func (b *builder) holdLargeChange(newest reading) *hold {
	last, err := b.parse(b.job.Name, b.good, newest.filter.left(b.job.Serving.Left))
	if err != nil {
		return nil //nolint:nilerr // the config names columns that the last table did not have
	}
	diff := Compare(b.pricedItemsOf(last), b.pricedItemsOf(newest), b.config.Price)
	if !diff.Risky(len(last.Items)) {
		return nil
	}
	var en, ja []string
	add := func(text bilingual.Text) { en, ja = append(en, text.EN), append(ja, text.JA) }
	if 2*len(diff.Gone) > len(last.Items) {
		add(bilingual.Sprintf("%d of %d items would go", "%[2]d 品目のうち %[1]d 品目がなくなります", len(diff.Gone), len(last.Items)))
	}
	for i, change := range diff.Prices {
		if !change.Suspect {
			break
		}
		if i == maxReasons {
			add(bilingual.Text{EN: "and more", JA: "ほか"})
			break
		}
		add(bilingual.Sprintf("%s of %s would go from %s to %q", "%[2]s の%[1]sが %[3]s から「%[4]s」に変わります",
			change.Column, strings.TrimSpace(change.Item+" "+change.Row), change.Old, change.New))
	}
	h := b.untilAccepted(bilingual.Text{EN: strings.Join(en, "; "), JA: strings.Join(ja, "、")})
	h.lastGood = &last
	return h
}

// holdBlankPrices holds a file in which a column of prices has been emptied.
func (b *builder) holdBlankPrices(newest reading) *hold {
	filled := make([]bool, len(b.config.Show))
	for i := 0; i < len(newest.Items) && slices.Contains(filled, false); i++ {
		for _, row := range decodeRows(newest.Items[i].Payload, b.config.Show) {
			for column, cell := range row {
				filled[column] = filled[column] || cell.Text != ""
			}
		}
	}
	if len(newest.Items) < 2 || !slices.Contains(filled, false) {
		return nil
	}
	last, err := b.parse(b.job.Name, b.good, nil)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to compare with
	}
	prices := priceColumns(b.itemsOf(last), b.config.Price)
	if len(prices) == 0 || slices.ContainsFunc(prices, func(column int) bool { return filled[column] }) {
		return nil
	}
	return b.untilAccepted(bilingual.Text{EN: "every price is blank", JA: "価格がすべて空欄です"})
}

// holdHalfSaved looks at text files only. A workbook that is cut short does not open at all.
func (b *builder) holdHalfSaved(data []byte, newest reading) *hold {
	if isWorkbook(data) || isWorkbook(b.good) {
		return nil
	}
	text, before := b.decode(data), b.decode(b.good)
	if endsInCutRow(before, text) {
		return b.untilAccepted(bilingual.Text{
			EN: "its last row has no line end and is only the beginning of what it was, as when saving stops halfway",
			JA: "最後の行に改行がなく、以前の行の途中までしかありません。保存が途中で止まった可能性があります",
		})
	}
	until := watch.Written(b.job.Table.Path).Add(stallTime)
	if len(text) >= len(before) || time.Now().After(until) {
		return nil
	}
	var sign bilingual.Text
	switch {
	case len(watch.LastLine(before)) == 0 && len(watch.LastLine(text)) > 0:
		sign = bilingual.Text{EN: "the file is shorter and its last line has no end", JA: "ファイルが短くなり、最後の行が終わっていません"}
	case !b.job.ForOwner && b.lostItsEnd(newest): // at the command line, the owner expects the file that was just saved
		sign = bilingual.Text{EN: "the end of the table is missing", JA: "表の後ろの部分がなくなっています"}
	default:
		return nil
	}
	return &hold{until: until, message: b.options.Language.Sprintf(
		"%s: %s, like an upload that stopped; it will be read if it stays so for a minute",
		"%s: %s。アップロードの途中かもしれないので、1 分たってから読み込みます", b.job.Name, sign.In(b.options.Language))}
}

// decode lets files be compared that were saved in different encodings.
func (b *builder) decode(data []byte) []byte {
	detected, _ := charset.Detect(data)
	text, err := charset.DecodeAs(data, cmp.Or(b.config.Encoding, detected))
	if err != nil {
		return data
	}
	return []byte(text)
}

// endsInCutRow reports whether text ends without a line end, in the beginning of a line of before.
func endsInCutRow(before, text []byte) bool {
	isCut := func(line []byte) bool {
		isWhole := slices.ContainsFunc(bytes.FieldsFunc(before, isLineEnd), func(old []byte) bool { return bytes.Equal(old, line) })
		return !isWhole && watch.BeginsLine(before, line)
	}
	last := watch.LastLine(text)
	above := watch.LastLine(bytes.TrimRightFunc(text[:len(text)-len(last)], isLineEnd))
	// If the row above is shorter too, the last column was removed.
	return len(last) > 0 && isCut(last) && !isCut(above)
}

func isLineEnd(r rune) bool { return r == '\r' || r == '\n' }

// lostItsEnd reports whether a table is mostly the last good one, without the last
// tenth of its items or without their last rows. It compares items and not bytes,
// since a file is uploaded because some price in it has changed.
func (b *builder) lostItsEnd(newest reading) bool {
	last, err := b.parse(b.job.Name, b.good, newest.filter.left(nil))
	lost := max(minLostItems, len(last.Items)/10)
	if err != nil || len(last.Items) <= lost {
		return false
	}
	positions := make(map[string]int, len(last.Items))
	for i, item := range last.Items {
		positions[item.ID] = i
	}
	rows := func(payload []byte) int { return bytes.Count(payload, []byte(rowEnd)) }
	known := 0
	for _, item := range newest.Items {
		position, found := positions[item.ID]
		if !found {
			continue
		}
		known++
		if position >= len(last.Items)-lost && rows(item.Payload) >= rows(last.Items[position].Payload) {
			return false
		}
	}
	return 2*known > len(newest.Items)
}

func isWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0"))
}

// endsInZeros reports whether a text file was given its size before all its content.
func endsInZeros(data []byte, encoding string) bool {
	zero := "\x00"
	hasUTF16Mark := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	if hasUTF16Mark || strings.Contains(encoding, "16") {
		zero = "\x00\x00"
	}
	return !isWorkbook(data) && bytes.HasSuffix(data, []byte(zero))
}

func errEndsInZeros(name string) error {
	return bilingual.Error("%s: the file ends in zero bytes, so it was not saved to its end; save or upload it again",
		"%s: ファイルの末尾がゼロで埋まっており、最後まで保存されていません。保存またはアップロードをやり直してください", name)
}
