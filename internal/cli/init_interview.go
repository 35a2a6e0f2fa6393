package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/connect"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/table"
)

// interview is what init says to the owner and asks. Where no answer comes, no column
// but the names becomes public.
type interview struct {
	cmd      *cobra.Command
	answers  *bufio.Scanner
	flags    initFlags
	language madoguchi.Language
}

func (v *interview) asksNothing() bool { return v.cmd.Flags().Changed("show") }

func (v *interview) say(en, ja string, args ...any) {
	fmt.Fprint(v.cmd.OutOrStdout(), v.language.Sprintf(en, ja, args...))
}

// ask returns the owner's answer, which is "" once the input has ended.
func (v *interview) ask(en, ja string, args ...any) string {
	if v.say(en, ja, args...); !v.answers.Scan() {
		fmt.Fprintln(v.cmd.OutOrStdout())
		return ""
	}
	return strings.TrimSpace(v.answers.Text())
}

func isYes(answer string) bool {
	return slices.Contains([]string{"y", "yes", "はい"}, fold.Key(answer))
}

func isNo(answer string) bool {
	return slices.Contains([]string{"n", "no", "いいえ"}, fold.Key(answer))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (v *interview) describe(source *initSource, l *sheetList) {
	place := source.name
	if len(source.lists) > 1 {
		place = "\n" + place + " [" + l.name() + "]"
	}
	v.say("%s: %d rows\n\nColumns:\n", "%s: %d 行\n\n列:\n", place, len(l.Rows))
	for column, title := range l.Columns {
		var samples []string
		for _, value := range l.survey.Samples(column, 3) {
			samples = append(samples, check.Clip(oneLine(value), 25))
		}
		fmt.Fprintf(v.cmd.OutOrStdout(), "%4d. %s: %s\n", column+1, title, strings.Join(samples, " / "))
	}
	isNumber := func(title string) bool { _, ok := quantity.Number(title); return ok }
	if slices.ContainsFunc(l.Columns, isNumber) && l.Columns[0] != table.CornerColumn {
		v.say("\nA column's name is a number. If the table starts with data, put a row of column names above it, or that row is not served.\n",
			"\n列名が数値になっています。1 行目からデータが始まる表なら、上に列名の行を入れてください。そのままでは 1 行目が品目になりません。\n")
	}
}

// askName returns the column of names, and false for a sheet that is not to be served.
func (v *interview) askName(l *sheetList, oneOfSeveral bool) (int, bool) {
	if name, err := l.findOne(v.flags.name); v.flags.name != "" && err == nil {
		return name, true
	}
	proposed := l.survey.Name()
	usual, leaveOut := fmt.Sprintf("%d. %s", proposed+1, l.Columns[proposed]), ""
	soundsPrivate := oneOfSeveral && (table.IsPrivateTitle(l.name()) || table.IsPrivateTitle(l.Columns[proposed]))
	if oneOfSeveral {
		leaveOut = v.language.Pick("\nAnswer n to leave this sheet out.", "\nこのシートを使わないときは n と入力します。")
	}
	if soundsPrivate {
		usual = "n"
	}
	for {
		answer := v.ask("\nWhich one column holds the names that customers ask for? It is public.%s [%s]: ",
			"\nお客様が探す名前の列をひとつ選んでください。この列は公開されます。%s [%s]: ", leaveOut, usual)
		name, err := l.findOne(answer)
		switch {
		case answer == "":
			return proposed, !soundsPrivate
		case err == nil:
			return name, true
		case oneOfSeveral && isNo(answer):
			return 0, false
		case isYes(answer):
			return proposed, true
		}
		v.say("%s\n", "%s\n", err)
	}
}

// askPublic repeats its question until the answer names columns. No answer names none.
func (v *interview) askPublic(l *sheetList, name int) []int {
	likely, offer := l.survey.Public(name), ""
	var numbers []string
	for _, column := range likely {
		numbers = append(numbers, strconv.Itoa(column+1))
	}
	if len(likely) > 0 {
		offer = v.language.Sprintf(", or y for %s", "（y で %s）", strings.Join(numbers, ","))
	}
	for {
		answer := v.ask("\nWhich other columns may anyone see? Leave out costs and notes to yourself.\nNumbers or names, separated by commas%s [none]: ",
			"\nほかに、誰にでも見せてよい列はどれですか。原価や内部のメモは選ばないでください。\n番号か列名をカンマで区切って入力%s [なし]: ", offer)
		public, err := l.find(answer)
		switch {
		case err == nil:
			return public
		case isYes(answer):
			return likely
		}
		v.say("%s\n", "%s\n", err)
	}
}

// settleNotes shows a list's captions and footnotes, and asks whether they are public.
func (v *interview) settleNotes(p *plan) {
	if v.cmd.Flags().Changed("sheet-notes") {
		p.entry.SheetNotes = &v.flags.sheetNotes
	}
	const most = 30
	if p.list == nil || len(p.list.SheetNotes) == 0 {
		return
	}
	notes := p.list.SheetNotes
	v.say("\nAround its rows, %s says:\n", "\n%s の表のまわりに、次の題や注記があります:\n", cmp.Or(p.list.name(), p.entry.Key))
	for _, note := range notes[:min(len(notes), most)] {
		fmt.Fprintln(v.cmd.OutOrStdout(), "  "+oneLine(note))
	}
	if len(notes) > most {
		v.say("  and %d more lines\n", "  ほか %d 行\n", len(notes)-most)
	}
	if p.entry.SheetNotes == nil && !v.asksNothing() {
		answer := v.ask("May anyone see these? They may change a price. y or n [decide later]: ",
			"これらを誰にでも見せてよいですか。料金の条件なら、見せることをおすすめします。y か n [あとで決める]: ")
		if isYes(answer) || isNo(answer) {
			p.entry.SheetNotes = new(isYes(answer))
		}
	}
	if p.entry.SheetNotes == nil {
		v.say("Until you set `sheet_notes` to true or false, results say only that the shop has further conditions.\n",
			"`sheet_notes` に true か false を書くまで、結果には「ほかに条件があります」とだけ出ます。\n")
	}
}

// askAboutShop asks for what --title and --about did not give.
func (v *interview) askAboutShop() {
	if v.flags.title == "" && !v.asksNothing() {
		v.flags.title = v.ask("\nWhat is the shop called? Customers see this. [skip]: ", "\nお店の名前を入力してください。お客様に表示されます。 [省略]: ")
	}
	if v.flags.about == "" && !v.asksNothing() {
		v.flags.about = v.ask(
			"\nWhat does the table list? Assistants read this to know when to use it.\n"+
				"One sentence, such as \"Prices of the flowers that we sell\" [skip]: ",
			"\n何の表かを一文で入力してください。アシスタントはこれを読んで、いつ使うかを決めます。\n例: 花束と鉢花の販売価格です。 [省略]: ")
	}
}

// report says what one catalog serves.
func (v *interview) report(p *plan) {
	for _, sheet := range p.summary.Sheets {
		if sheet.Name != "" {
			v.say("  sheet %s: %d rows\n", "  シート %s: %d 行\n", sheet.Name, sheet.Rows)
		}
	}
	for _, note := range p.summary.Notes {
		fmt.Fprintln(v.cmd.OutOrStdout(), "  "+note)
	}
	if p.list == nil {
		return
	}
	shown := append([]string{p.entry.Name, p.entry.ID}, p.entry.Show...)
	if p.entry.Across != nil {
		shown = append(shown, p.entry.Across.Columns...)
	}
	var public, private []string
	for _, column := range p.list.Columns {
		if rows, _, _ := table.SplitCorner(column); slices.Contains(shown, column) || rows != "" && slices.Contains(shown, rows) {
			public = append(public, column)
		} else {
			private = append(private, column)
		}
	}
	v.say("Public:  %s\n", "公開する列: %s\n", strings.Join(public, ", "))
	if len(private) > 0 {
		v.say("Private: %s (to publish one, add it to `show`)\n", "公開しない列: %s（公開するには show に加えます）\n", strings.Join(private, ", "))
	}
	for _, column := range p.entry.WhereColumns() {
		v.say("Only rows whose %s is %s are served.\n", "%s が %s の行だけを公開します。\n", column, strings.Join(p.entry.Where[column], " / "))
	}
}

func (v *interview) conclude(path string, s starter) {
	for _, p := range s.plans {
		if len(s.plans) == 1 {
			v.say("\nWrote %s: %d items in %d rows.\n", "\n%s を書きました（%d 品目、%d 行）。\n", path, p.summary.Items, p.summary.Rows)
		} else {
			v.say("\nWrote %s, catalog %s: %d items in %d rows.\n", "\n%s にカタログ %s を書きました（%d 品目、%d 行）。\n",
				path, p.entry.Key, p.summary.Items, p.summary.Rows)
		}
		v.report(p)
	}
	if s.linkVariable != "" {
		v.say("The link is in .env, as %s. Keep it secret: it opens the private columns too.\n",
			"リンクは .env の %s に保存しました。公開しない列も開けるので、人に教えないでください。\n", s.linkVariable)
	}
	if s.notify != "" {
		v.say("Requests are sent to %s.\nPersonal fields are erased 180 days after you were first notified of a request or marked it (`retention`); "+
			"a request that never reached you is kept.\n",
			"依頼は %s に通知します。\n個人情報は、依頼の通知が届くか状態を付けてから 180 日後に消去されます（retention）。一度も届いていない依頼は消去されません。\n", s.notify)
	}
	option := ""
	if path != config.FileName {
		option = " --config " + connect.ShellQuote(path)
	}
	v.say("\nTry it:\n", "\n試すには:\n")
	fmt.Fprintf(v.cmd.OutOrStdout(), "  madoguchi call %s %s%s\n  madoguchi connect claude-desktop%[3]s\n  madoguchi serve%[3]s\n",
		s.plans[0].entry.SearchTool(), connect.ShellQuote("query="+oneLine(s.plans[0].sample)), option)
	if s.notify != "" {
		v.say("\nSee that a notification arrives:\n  madoguchi requests test%s\n", "\n通知が届くか確かめるには:\n  madoguchi requests test%s\n", option)
	}
}
