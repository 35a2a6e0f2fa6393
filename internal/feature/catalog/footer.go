package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

const (
	// maxSheetNoteBytes bounds the captions and footnotes that go with each result.
	maxSheetNoteBytes = 6000
	// overdueTime is how much later than planned a fetch may be before results say so.
	overdueTime = time.Hour
)

// footer is what goes with every result.
type footer struct {
	Hint    string            `json:"hint,omitzero" jsonschema:"What can be done next."`
	Note    string            `json:"note,omitzero" jsonschema:"The shop's note on all its data."`
	Units   map[string]string `json:"units,omitempty" jsonschema:"The unit of a column's numbers."`
	Date    string            `json:"data_date" format:"date" jsonschema:"When the table was last saved."`
	Warning string            `json:"warning,omitzero"`
}

func (c *Catalog) footer(s *snapshot) footer {
	return footer{Note: c.note(s), Units: s.Units, Date: s.date(), Warning: c.warning(s)}
}

// firstNotes returns the notes that fit a result. If there are more, the last is "".
func firstNotes(notes []string) []string {
	left := maxSheetNoteBytes
	for i, note := range notes {
		if left -= len(note); left < 0 {
			return append(slices.Clip(notes[:i]), "")
		}
	}
	return notes
}

// note returns the config's note and what else the sheet says. A footnote may
// change a price, but may also be private, so its text is sent only on request.
func (c *Catalog) note(s *snapshot) string {
	send := c.config.SheetNotes
	if len(s.SheetNotes) == 0 || send != nil && !*send {
		return c.config.Note
	}
	lines := []string{c.config.Note}
	if send != nil {
		lines = append(lines, s.SheetNotes...)
	}
	if send == nil || slices.Contains(s.SheetNotes, "") {
		lines = append(lines, c.options.Language.Pick(
			"The shop has further conditions that are not shown here, and that may change a price. Ask the shop.",
			"このほかにも、ここに載せていない条件があります。料金が変わる場合もあるため、お店にご確認ください。")+c.options.Config.Contact())
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func (c *Catalog) warning(s *snapshot) string {
	language := c.options.Language
	var cause string
	switch {
	case s.Held:
		cause = language.Pick("The newest table awaits the shop's check.", "最新の表はお店の確認待ちです。")
	case s.problem() != "":
		cause = language.Pick("The newest table could not be read.", "最新の表を読み込めませんでした。")
	case c.behind.Load(), c.isRemote && time.Since(s.Time) > c.config.Refresh.Duration+overdueTime:
		cause = language.Pick("The newest table is still being read.", "最新の表を読み込んでいる途中です。")
	default:
		return ""
	}
	return language.Sprintf("%s This is the last good data, of %s (%s old), and may be out of date.",
		"%s%s（%s前）のデータで答えています。内容が古い可能性があります。",
		cause, s.Time.In(date.Zone()).Format("2006-01-02 15:04"), c.describeAge(time.Since(s.Time)))
}

func (c *Catalog) describeAge(age time.Duration) string {
	const day = 24 * time.Hour
	switch language := c.options.Language; {
	case age >= 2*day:
		return language.Sprintf("%d days", "%d 日", int(age/day))
	case age >= 2*time.Hour:
		return language.Sprintf("%d hours", "%d 時間", int(age/time.Hour))
	case age >= 2*time.Minute:
		return language.Sprintf("%d minutes", "%d 分", int(age/time.Minute))
	default:
		return language.Sprintf("%d seconds", "%d 秒", int(max(age, 0)/time.Second))
	}
}
