package invoice

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/tax"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/canvas"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/font"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/layout"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

const textSize = 9.5

// wording is what differs between the kinds.
type wording struct{ title, greeting, total, due, subject string }

func (k Kind) wording() wording {
	switch k {
	case Quotation:
		return wording{"見積書", "下記のとおりお見積り申し上げます。", "お見積金額", "有効期限", "件名"}
	case Receipt:
		return wording{"領収書", "下記の金額を正に領収いたしました。", "領収金額", "お支払期限", "但し"}
	}
	return wording{"請求書", "下記のとおりご請求申し上げます。", "ご請求金額", "お支払期限", "件名"}
}

type sheet struct {
	Invoice
	flow  *layout.Flow
	words wording
	lines []tax.Line
	sums  tax.Invoice
}

// Render returns the invoice on A4, and its totals.
func Render(ctx context.Context, f *font.Font, inv Invoice) (layout.Result, tax.Invoice, error) {
	lines, totals, err := inv.totals()
	if err = cmp.Or(inv.check(), err); err != nil {
		return layout.Result{}, totals, err
	}
	s := sheet{inv, layout.New(ctx, f, layout.PaperNamed("A4")), inv.Kind.wording(), lines, totals}
	s.head()
	s.items()
	s.summary()
	if inv.Kind == Bill {
		s.remark("お振込先", inv.Issuer.Bank)
	}
	s.remark("備考", inv.Notes)
	title := strings.TrimSpace(s.words.title + " " + inv.Number)
	if s.flow.Pages() > 1 {
		s.flow.NumberPages(title + "　")
	}
	result, err := s.flow.Finish(title)
	return result, totals, cmp.Or(err, result.Missing.Err()) // a name must never be nearly right
}

func (s sheet) styled(text string, pen canvas.Pen) layout.Text {
	return s.flow.Shape(layout.Span{Style: layout.Style{Pen: pen}, Text: text})
}

func (s sheet) plain(text string) layout.Text { return s.styled(text, canvas.Pen{Size: textSize}) }

func (s sheet) label(text string) layout.Text {
	return s.styled(text, canvas.Pen{Size: textSize, Color: layout.Accent, Bold: true})
}

// name sets a long name smaller, if that keeps it on one line.
func (s sheet) name(text string, size, width float64) layout.Text {
	pen := canvas.Pen{Size: size, Bold: true}
	pen.Size = max(textSize, min(size, size*width/s.styled(text, pen).Width()))
	return s.styled(text, pen)
}

func (s sheet) head() {
	const issuerWidth, gutter, lowest = 190, 26, 640
	f := s.flow
	title := s.styled(s.words.title, canvas.Pen{Size: 24, Color: layout.Accent, Bold: true})
	y := f.Y + f.Place(title, f.X, f.Y, f.Width, layout.Center) + 4
	f.Frame(canvas.Box{X: f.X, Y: y, Width: f.Width}, 1.2, layout.Accent)
	y += 18
	f.Y = max(s.recipient(f.X, y, f.Width-issuerWidth-gutter), s.issuer(f.X+f.Width-issuerWidth, y, issuerWidth))
	if f.Y > lowest {
		f.Fail(refusal.New(refusal.TooLarge,
			"The names, addresses and subject have too many lines for the first page. Shorten them.",
			"宛名・住所・件名の行数が多く、1ページ目に収まりません。短くしてください。"))
	}
	f.Space(18)
}

// recipient draws the left half of the head, and returns where it ends.
func (s sheet) recipient(x, y, width float64) float64 {
	const bandHeight, labelWidth = 38, 104
	f := s.flow
	y += f.Place(s.plain(s.RecipientAddress), x, y, width, layout.Left)
	y += f.Place(s.name(addressed(s.Recipient), 14, width), x, y+2, width, layout.Left) + 5
	f.Frame(canvas.Box{X: x, Y: y, Width: width}, 0.7, 0)
	y += 14
	y += f.Place(s.plain(s.words.greeting), x, y, width, layout.Left) + 6
	y = s.fact(s.words.subject, s.Subject, x, y, width)
	y = s.fact("取引日", s.tradedText(), x, y, width)
	if s.Due != nil {
		y = s.fact(s.words.due, s.Due.Japanese(), x, y, width)
	}
	y += 8
	f.Fill(canvas.Box{X: x, Y: y, Width: width, Height: bandHeight}, layout.Tint)
	f.Place(s.label(s.words.total+"（税込）"), x+10, y+12, labelWidth, layout.Left)
	total := s.styled(yen(s.sums.Including)+"-", canvas.Pen{Size: 17, Bold: true})
	f.Place(total, x+labelWidth, y+6, width-labelWidth-10, layout.Right)
	return y + bandHeight
}

func (s sheet) tradedText() string {
	switch {
	case s.Traded != nil && s.TradedUntil != nil:
		return s.Traded.Japanese() + " ～ " + s.TradedUntil.Japanese()
	case s.Traded != nil:
		return s.Traded.Japanese()
	case s.Kind == Quotation || s.dated():
		return ""
	}
	return s.Issued.Japanese()
}

// issuer draws the right half of the head, and returns where it ends.
func (s sheet) issuer(x, y, width float64) float64 {
	f := s.flow
	y = s.fact("番号", s.Number, x, y, width)
	y = s.fact("発行日", s.Issued.Japanese(), x, y, width) + 14
	y += f.Place(s.name(s.Issuer.Name, 11.5, width), x, y, width, layout.Left) + 3
	y += f.Place(s.plain(s.Issuer.Address), x, y, width, layout.Left) + 3
	y = s.fact("電話", s.Issuer.Phone, x, y, width)
	y = s.fact("メール", s.Issuer.Email, x, y, width)
	return s.fact("登録番号", s.Issuer.Registration, x, y, width)
}

// fact draws a value beside its name, unless it is empty, and returns where it ends.
func (s sheet) fact(name, value string, x, y, width float64) float64 {
	const nameWidth = 56
	if value == "" {
		return y
	}
	s.flow.Place(s.styled(name, canvas.Pen{Size: textSize, Color: layout.Muted}), x, y, nameWidth, layout.Left)
	return y + s.flow.Place(s.plain(value), x+nameWidth, y, width-nameWidth, layout.Left) + 1
}

func (s sheet) items() {
	basis := "（税抜）"
	if s.Direction == tax.Extract {
		basis = "（税込）"
	}
	figures := layout.Column{Align: layout.Right, Snug: true}
	table := layout.Table{Columns: []layout.Column{{Snug: true}, {}, figures, figures, figures, figures}}
	for _, name := range []string{"取引日", "品目", "数量", "単価" + basis, "税率", "金額" + basis} {
		table.Header = append(table.Header, s.label(name))
	}
	for i, item := range s.Items {
		day, description, rate := "", item.Description, "—"
		if item.Date != nil {
			day = strings.ReplaceAll(item.Date.String(), "-", "/")
		}
		if s.isReduced(item) {
			description += " ※"
		}
		if item.Rate > 0 {
			rate = item.Rate.String() + "%"
		}
		table.Rows = append(table.Rows, []layout.Text{
			s.plain(day), s.plain(description), s.plain(figure(item.Quantity) + " " + item.Unit),
			s.plain(figure(item.UnitPrice)), s.plain(rate), s.plain(amount(s.lines[i].Amount)),
		})
	}
	if !slices.ContainsFunc(s.Items, func(item Item) bool { return item.Date != nil }) {
		table.Columns, table.Header = table.Columns[1:], table.Header[1:]
		for i := range table.Rows {
			table.Rows[i] = table.Rows[i][1:]
		}
	}
	s.flow.Table(table)
	if slices.ContainsFunc(s.Items, s.isReduced) {
		s.flow.Space(2)
		s.flow.Paragraph(s.styled("※は軽減税率対象", canvas.Pen{Size: 8.5}), layout.Left)
	}
}

// summary sets the sums by rate on the left, and the grand total on the right.
func (s sheet) summary() {
	const rowHeight, totalsWidth, gutter = 22, 190, 26
	f := s.flow
	figures := layout.Column{Align: layout.Right}
	byRate := layout.Table{
		Columns: []layout.Column{{}, figures, figures},
		Header:  []layout.Text{s.label("税率別内訳"), s.label("税抜金額"), s.label("消費税額")},
	}
	if s.Direction == tax.Extract {
		byRate.Header[1], byRate.Header[2] = s.label("税込金額"), s.label("内消費税額")
	}
	for _, part := range s.sums.ByRate {
		name, price := part.Rate.String()+"%対象", part.Excluding
		if part.Rate == 0 {
			name = "非課税・不課税"
		}
		if s.Direction == tax.Extract {
			price = part.Including
		}
		byRate.Rows = append(byRate.Rows, []layout.Text{s.plain(name), s.plain(yen(price)), s.plain(yen(part.Tax))})
	}
	f.Space(12)
	if !f.Reserve(rowHeight * float64(max(3, 1+len(byRate.Rows)))) {
		return
	}
	width, bottom := f.Width, s.grandTotal(f.X+f.Width-totalsWidth, f.Y, totalsWidth, rowHeight)
	f.Width -= totalsWidth + gutter
	f.Table(byRate)
	f.Width, f.Y = width, max(f.Y, bottom)
}

func (s sheet) grandTotal(x, y, width, rowHeight float64) float64 {
	f := s.flow
	row := func(name, value layout.Text, rule float64, color canvas.Color) {
		f.Place(name, x+6, y+4, width, layout.Left)
		f.Place(value, x, y+4, width-6, layout.Right)
		y += rowHeight
		f.Frame(canvas.Box{X: x, Y: y, Width: width}, rule, color)
	}
	row(s.plain("小計（税抜）"), s.plain(yen(s.sums.Excluding)), 0.5, layout.Rule)
	row(s.plain("消費税"), s.plain(yen(s.sums.Tax)), 0.5, layout.Rule)
	row(s.label("合計（税込）"), s.styled(yen(s.sums.Including), canvas.Pen{Size: 10.5, Bold: true}), 1.2, layout.Accent)
	return y
}

func (s sheet) remark(name, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	s.flow.Space(16)
	s.flow.Heading(s.label(name), layout.Heading{Title: name})
	s.flow.Panel(s.plain(text))
}
