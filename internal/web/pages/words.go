package pages

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// labelled returns a copy of a tool's fields, with the titles that people read.
func (p *pages) labelled(tool *madoguchi.ToolInfo, fields []madoguchi.Field) []madoguchi.Field {
	labels := p.Views.of(tool).Labels
	var label func(parent string, fields []madoguchi.Field) []madoguchi.Field
	label = func(parent string, fields []madoguchi.Field) []madoguchi.Field {
		fields = slices.Clone(fields)
		for i := range fields {
			f := &fields[i]
			f.Title = cmp.Or(labels[parent+"."+f.Name], labels[f.Name], f.Title, p.usualLabel(f.Name))
			if f.Fields = label(f.Name, f.Fields); f.Items != nil {
				f.Items = new(*f.Items)
				f.Items.Fields = label(f.Name, f.Items.Fields)
			}
			if f.Enum != nil && f.Labels == nil && labels != nil {
				f.Labels = map[string]string{}
				for _, value := range f.Enum {
					f.Labels[value] = labels[f.Name+"="+value]
				}
			}
		}
		return fields
	}
	return label("", fields)
}

// usualLabel translates the names that configs often leave without a label.
func (p *pages) usualLabel(name string) string {
	if p.Language != madoguchi.Japanese {
		return ""
	}
	const pairs = "name=名前 phone=電話番号 tel=電話番号 email=メールアドレス address=住所 company=会社名 note=備考 " +
		"message=メッセージ date=日付 start=日時 staff=担当 party=人数 item=品目 items=品目 menu=メニュー quantity=数量"
	for pair := range strings.FieldsSeq(pairs) {
		if english, japanese, _ := strings.Cut(pair, "="); english == name {
			return japanese
		}
	}
	return ""
}

// inWords rewrites a sentence that names arguments or their choices, as one for an
// assistant must, with their labels. A name in brackets only repeats, and is dropped.
func (p *pages) inWords(text string, fields []madoguchi.Field) string {
	labels := map[string]string{}
	collectLabels(labels, fields)
	isOutsideName := func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}
	var out string
	for word := range strings.FieldsFuncSeq(text, isOutsideName) {
		var before string
		before, text, _ = strings.Cut(text, word)
		out += before
		opening, closing := p.Language.Pick(" (", "（"), p.Language.Pick(")", "）")
		isPlainEnglish := p.Language != madoguchi.Japanese && !strings.Contains(word, "_")
		switch {
		case labels[word] == "" || isPlainEnglish:
			out += word
		case strings.HasSuffix(out, opening) && strings.HasPrefix(text, closing):
			out, text = strings.TrimSuffix(out, opening), strings.TrimPrefix(text, closing)
		case p.Language == madoguchi.Japanese:
			out, text = strings.TrimSuffix(out, " ")+"「"+labels[word]+"」", strings.TrimPrefix(text, " ")
		default:
			out += "“" + labels[word] + "”"
		}
	}
	return out + text
}

func collectLabels(into map[string]string, fields []madoguchi.Field) {
	for _, f := range fields {
		into[f.Name] = cmp.Or(into[f.Name], f.Title)
		for _, value := range f.Enum {
			into[value] = cmp.Or(into[value], f.Labels[value])
		}
		if collectLabels(into, f.Fields); f.Items != nil {
			collectLabels(into, f.Items.Fields)
		}
	}
}

// withWeekday adds its weekday to a date such as 2027-01-12, and leaves other text as it is.
func (p *pages) withWeekday(text string) string {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return text
	}
	return text + p.Language.Pick(day.Format(" (Mon)"), "（"+date.WeekdayKanji(day.Weekday())+"）")
}

// inJapanTime rewrites an RFC 3339 time, and leaves other text as it is.
func (p *pages) inJapanTime(text string) string {
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return moment.In(date.Zone()).Format(p.Language.Pick("2006-01-02 15:04:05 MST", time.DateTime))
}

// wordProblem says what is wrong with a box. The core's own words for an empty box
// or a short list name JSON types.
func (p *pages) wordProblem(c *Control, problem madoguchi.Problem, fields []madoguchi.Field) string {
	isEmpty := c.Value == "" && c.Members == nil && c.Uploads == nil
	isList := c.field.Type == madoguchi.Array && problem.Field == c.Name
	switch {
	case isEmpty && (c.Required || c.Kind == "file"):
		return p.Language.Sprintf("%s is required.", "%sは必須です。", c.Label)
	case isList && c.count() < c.field.MinLength:
		return p.Language.Sprintf("%s needs %d or more.", "%sを %d 件以上入力してください。", c.Label, c.field.MinLength)
	case isList && c.field.MaxLength > 0 && c.count() > c.field.MaxLength:
		return p.Language.Sprintf("%s takes at most %d.", "%sは %d 件までです。", c.Label, c.field.MaxLength)
	}
	return sentence(c.Label, p.inWords(problem.Message, fields))
}

// count returns how many elements a list was given.
func (c *Control) count() int {
	n := len(c.Uploads) + len(strings.FieldsFunc(c.Value, func(r rune) bool { return r == '\n' }))
	for _, row := range c.Members {
		if row.touched() {
			n++
		}
	}
	return n
}
