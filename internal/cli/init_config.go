package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

// starter is the config that init writes, with a form if there is someone to notify.
type starter struct {
	language      madoguchi.Language
	title, notify string
	plans         []*plan
	// linkVariable names the variable of .env that holds a sheet's link, once it does.
	linkVariable string
}

// yamlLines collects commented lines.
type yamlLines struct {
	strings.Builder
	language madoguchi.Language
}

func (y *yamlLines) line(yaml, en, ja string) {
	if comment := y.language.Pick(en, ja); comment != "" {
		yaml += " # " + comment
	}
	y.WriteString(yaml + "\n")
}

// key writes a key of a catalog or a form, unless its value is empty.
func (y *yamlLines) key(name, value, en, ja string) {
	if value != `""` && value != "[]" && value != "{}" {
		y.line("    "+name+": "+value, en, ja)
	}
}

func (s starter) text() string {
	y := &yamlLines{language: s.language}
	y.line("name: "+yamlText(strings.ReplaceAll(s.plans[0].entry.Key, "_", "-")), "as assistants see this server", "アシスタントに表示されるサーバーの名前")
	y.line("title: "+yamlText(s.title), "the shop's name, as customers see it", "お客様に見せる店名")
	y.line("language: "+string(s.language), "of messages for you and your customers: en or ja", "お店とお客様向けのメッセージの言語（ja か en）")
	y.line("instructions: "+yamlText(s.instructions()), "", "")
	y.line("catalogs:", "", "")
	for _, plan := range s.plans {
		s.writeCatalog(y, plan.entry)
	}
	if s.notify != "" {
		s.writeForm(y)
	}
	return y.String()
}

// instructions tell an assistant when to use the server.
func (s starter) instructions() string {
	var tools []string
	for _, plan := range s.plans {
		tools = append(tools, plan.entry.SearchTool())
	}
	return s.language.Sprintf("For questions about %s, look in %s. Quote only what is found.",
		"%sについて聞かれたら %s で調べ、結果にあることだけを答えてください。",
		cmp.Or(s.title, s.language.Pick("this shop", "このお店")), strings.Join(tools, s.language.Pick(", ", "、")))
}

func (s starter) writeCatalog(y *yamlLines, entry *config.Catalog) {
	y.line("  "+yamlText(entry.Key)+":", "makes the tools "+entry.SearchTool()+" and "+entry.GetTool(),
		"ツール "+entry.SearchTool()+" と "+entry.GetTool()+" になります")
	y.key("title", yamlText(cmp.Or(entry.Title, s.language.Pick("", "品目"))), "", "お客様向けのページに表示されます") // in English, the key serves
	y.key("description", yamlText(s.description(entry)),
		"say what this list is: assistants choose tools by it", "何の表かを書いてください。アシスタントはこれを見て使います")
	y.key("file", yamlText(string(entry.File)), "saving it takes effect without a restart", "上書き保存すると、再起動なしで反映されます")
	if s.linkVariable != "" {
		y.key("url", "${"+s.linkVariable+"}", "the link is in .env, since it opens every column", "リンクは全部の列を開けるので、.env に置いています")
	} else {
		y.key("url", yamlText(entry.URL), "", "")
	}
	y.key("woocommerce", yamlText(entry.WooCommerce), "its published products", "公開中の商品を読みます")
	y.key("sheet", yamlList(entry.Sheet), "", "")
	y.key("encoding", yamlText(entry.Encoding), "", "")
	if across := entry.Across; across != nil {
		y.line("    across:", "each cell of these columns becomes a row", "これらの列のセルを、1 行ずつに直します")
		y.line("      columns: "+yamlList(across.Columns), "", "")
		y.line("      name: "+yamlText(across.Name), "", "")
		y.line("      value: "+yamlText(across.Value), "", "")
	}
	var conditions []string
	for _, column := range entry.WhereColumns() {
		conditions = append(conditions, yamlText(column)+": "+yamlList(entry.Where[column]))
	}
	y.key("where", "{"+strings.Join(conditions, ", ")+"}", "leaves out drafts", "下書きなどを除きます")
	y.key("id", yamlText(entry.ID), "public; rows with one id are one item", "公開されます。同じ ID の行はひとつの品目です")
	y.key("name", yamlText(entry.Name), "public; what customers ask for", "公開されます。お客様が探す名前の列です")
	y.key("reading", yamlText(entry.Reading), "helps the search", "検索に使う読みがなの列です")
	y.key("search", yamlList(entry.Search), "searched besides the name", "名前のほかに検索する列です")
	if entry.WooCommerce == "" || len(entry.Show) > 0 {
		y.line("    show: "+yamlList(entry.Show), "the only other columns that ever leave the server", "ほかに公開する列です。ここにない列は外に出ません")
	}
	y.key("price", yamlText(entry.Price), "for totals", "合計の計算に使います")
	y.key("minutes", yamlText(entry.Minutes), "for the length of a booking", "予約の長さに使います")
	y.key("image", yamlText(entry.Image), "addresses of pictures", "写真のアドレスの列です")
	y.key("link", yamlText(entry.Link), "addresses of pages", "ページのアドレスの列です")
	if entry.SheetNotes != nil {
		y.key("sheet_notes", strconv.FormatBool(*entry.SheetNotes), "whether captions and footnotes are public", "表の題や注記を公開するかどうか")
	}
}

func (s starter) description(entry *config.Catalog) string {
	columns := slices.DeleteFunc(append([]string{entry.Name}, entry.Show...), func(column string) bool {
		return column == "" || strings.HasPrefix(column, "(") // such as (sheet)
	})
	list := strings.Join(columns, s.language.Pick(", ", "、"))
	switch {
	case entry.Description != "":
		return entry.Description
	case entry.WooCommerce != "" || list == "":
		return s.language.Pick("What the shop sells.", "お店の商品です。")
	case entry.Title != "":
		return s.language.Sprintf("The shop's list %q, with %s.", "お店の%sの一覧表です（%s）。", entry.Title, list)
	}
	return s.language.Sprintf("The shop's list, with %s.", "お店の一覧表です（%s）。", list)
}

func (s starter) writeForm(y *yamlLines) {
	y.line("forms:", "personal fields are erased 180 days after you are notified (retention)", "個人情報は、通知から 180 日後に消去されます（retention）")
	y.line("  submit_request:", "the customer sees a preview and confirms it", "お客様が内容を確認してから送信されます")
	y.key("title", s.language.Pick("Send a request", "お申し込み・お問い合わせ"), "", "")
	y.key("description", s.language.Pick("Send the shop a request about one item. Only when the customer asks to.",
		"品目についてお店に依頼を送ります。お客様が希望したときだけ使います。"), "", "")
	item := "item"
	if len(s.plans) > 1 {
		item = "{item: {type: item, catalog: " + s.plans[0].entry.Key + s.language.Pick("}}", ", label: 品目}}")
	}
	y.key("fields", "["+item+", name, phone, optional email, optional note]", "or address, {day: date}, …", "住所は address")
	if strings.Contains(s.notify, "://") {
		y.key("notify", "[{webhook: "+yamlText(s.notify)+"}]", "", "")
	} else {
		y.key("notify", "[{mail: "+yamlText(s.notify)+"}]", "by sendmail; for SMTP, see docs/forms.md", "sendmail で送ります。SMTP は docs/forms.md")
	}
}

// yamlText spells text so that a config reads it back unchanged, in a list too.
func yamlText(text string) string {
	plain := text != "" && unicode.IsLetter([]rune(text)[0]) && !strings.HasSuffix(text, " ") &&
		!slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off"}, strings.ToLower(text)) &&
		!strings.ContainsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ._-/@（）・。、", r)
		})
	if plain {
		return text
	}
	return strconv.Quote(strings.ReplaceAll(text, "${", "$${"))
}

func yamlList(texts []string) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = yamlText(text)
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// catalogName makes a name fit for tools from some text, or is "" if that has too few or too many letters.
func catalogName(text string) string {
	const least, most = 3, 24
	name := strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' }), "_")
	if len(name) < least || len(name) > most {
		return ""
	}
	return name
}

// relativePath spells a path from a folder, with forward slashes so that the
// config also works once uploaded.
func relativePath(path, from string) string {
	path, _ = filepath.Abs(path)
	from, _ = filepath.Abs(from)
	if relative, err := filepath.Rel(from, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
