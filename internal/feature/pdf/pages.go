package pdf

import (
	"github.com/madoguchi-mcp/madoguchi/internal/web/pages"
)

// addViews words the tools' pages for a person. The descriptions are for assistants.
func (t *Toolset) addViews(views pages.Views) {
	pick, labels := t.language.Pick, t.labels()
	for name, intro := range map[string]string{
		"create_pdf":    pick("Turn text into a PDF.", "文章から PDF を作ります。"),
		invoiceTool:     pick("Amounts and tax are worked out for you.", "金額と消費税は自動で計算します。"),
		"merge_pdf":     pick("Join several PDFs into one.", "複数の PDF をひとつにまとめます。"),
		"split_pdf":     pick("Take pages out of a PDF.", "PDF をページごとに分けます。"),
		"watermark_pdf": pick("Write a word across the pages.", "「社外秘」などの文字をページに重ねます。"),
		"inspect_pdf":   pick("See a PDF's pages, paper and fonts.", "ページ数、用紙、フォントを調べます。"),
		"verify_pdf":    pick("Find out whether a PDF is damaged.", "PDF が壊れていないか調べます。"),
		listTool:        pick("See what the PDF folder holds.", "PDF フォルダの中身を表示します。"),
		saveTool:        pick("Keep a PDF in the PDF folder.", "PDF フォルダに保存します。"),
	} {
		views.Tools[name] = pages.View{
			Icon: "file", Intro: intro, ForAssistants: true, Labels: labels,
			Omitted: []string{"delivery", "expires_at", "url", "status"}, Prose: []string{"warnings"},
		}
	}
}

// labels are those of every argument, choice and member of a result.
func (t *Toolset) labels() map[string]string {
	labels := map[string]string{}
	for _, row := range [][3]string{
		{"file", "PDF", "PDF ファイル"},
		{"files", "PDFs", "PDF ファイル"},
		{"name", "File name", "ファイル名"},
		{"id", "Id, for another PDF tool", "ほかの PDF ツールに渡す番号"},
		{"pages", "Pages", "ページ"},
		{"bytes", "Size in bytes", "サイズ（バイト）"},
		{"warnings", "Please note", "注意"},
		{"markdown", "Text, in Markdown", "本文（Markdown で書けます）"},
		{"title", "Title", "題名"},
		{"paper", "Paper", "用紙"},
		{"paper=Letter", "Letter", "レター"},
		{"paper=Legal", "Legal", "リーガル"},
		{"landscape", "Landscape", "横向きにする"},
		{"page_numbers", "Number the pages", "ページ番号を付ける"},
		{"missing_characters", "Characters that the font lacks", "フォントにない文字"},
		{"ranges", "Pages of each new PDF, such as 1-3", "取り出すページ（例: 1-3）"},
		{"every", "Or split after this many pages", "または、何ページごとに分けるか"},
		{"text", "Words", "入れる文字"},
		{"color", "Colour", "色"},
		{"color=gray", "Grey", "灰色"},
		{"color=red", "Red", "赤"},
		{"color=blue", "Blue", "青"},
		{"opacity", "Strength, from 0.05 to 1", "濃さ（0.05〜1）"},
		{"diagonal", "Slanted", "斜めにする"},
		{"contains", "Part of the name", "名前に含まれる文字"},
		{"path", "Place in the PDF folder", "PDF フォルダ内の場所と名前"},
		{"overwritten", "Replaced a file", "上書き"},
		{"modified", "Changed", "更新日時"},
		{"created", "Created", "作成日時"},
		{"valid", "Sound", "正常"},
		{"problems", "Problems", "問題"},
		{"version", "PDF version", "PDF の版"},
		{"page_sizes", "Paper", "用紙"},
		{"width_mm", "Width (mm)", "幅（mm）"},
		{"height_mm", "Height (mm)", "高さ（mm）"},
		{"metadata", "Properties", "文書の情報"},
		{"author", "Author", "作成者"},
		{"keywords", "Keywords", "キーワード"},
		{"creator", "Written with", "作成したアプリ"},
		{"producer", "Converted with", "変換したアプリ"},
		{"fonts", "Fonts", "フォント"},
		{"fonts.name", "Name", "名前"},
		{"type", "Type", "形式"},
		{"embedded", "Embedded", "埋め込み"},
		{"subset", "Only the characters used", "使う文字のみ"},
		{"encrypted", "Encrypted", "暗号化"},
		{"password_required", "Needs a password", "パスワードが必要"},
		{"form", "Has a form", "入力欄"},
		{"signed", "Signed", "電子署名"},
		{"kind", "Document", "書類の種類"},
		{"kind=quotation", "Quotation", "見積書"},
		{"kind=invoice", "Invoice", "請求書"},
		{"kind=receipt", "Receipt", "領収書"},
		{"issuer", "From", "発行者"},
		{"issuer.name", "Name", "名前"},
		{"address", "Address", "住所"},
		{"phone", "Phone", "電話番号"},
		{"email", "Email", "メールアドレス"},
		{"registration_number", "Registration number (T and 13 digits)", "登録番号（T と 13 桁の数字）"},
		{"bank", "Where to pay", "振込先"},
		{"recipient", "To", "宛名"},
		{"recipient_address", "Their address", "宛先の住所"},
		{"items", "Lines", "明細"},
		{"description", "Item", "品名"},
		{"quantity", "Quantity", "数量"},
		{"unit", "Unit", "単位"},
		{"unit_price", "Unit price in yen", "単価（円）"},
		{"tax_rate", "Tax rate (%), if not the standard one", "税率（%、空欄なら標準税率）"},
		{"reduced", "Reduced rate, for food and drink", "軽減税率（飲食料品）"},
		{"items.date", "Day of sale, if it differs", "取引日（ほかの行と違う場合）"},
		{"prices_include_tax", "Prices include tax", "単価は税込"},
		{"rounding", "Fractions of a yen", "端数処理"},
		{"rounding=floor", "Down", "切り捨て"},
		{"rounding=round", "Half up", "四捨五入"},
		{"rounding=ceil", "Up", "切り上げ"},
		{"number", "Document number", "書類の番号"},
		{"subject", "Subject", "件名"},
		{"date", "Day of issue, if not today", "発行日（空欄なら今日）"},
		{"transaction_date", "Day of sale, or first day of the period", "取引日（期間ならその初日）"},
		{"transaction_end", "Last day of the period", "取引期間の末日"},
		{"due_date", "Due date", "支払期限・有効期限"},
		{"notes", "Notes", "備考"},
		{"excluding_tax", "Before tax", "税抜"},
		{"tax", "Tax", "消費税"},
		{"including_tax", "With tax", "税込"},
		{"by_rate", "By tax rate", "税率ごとの内訳"},
		{"rate", "Rate (%)", "税率（%）"},
		{"qualified", "Is a qualified invoice", "適格請求書の要件を満たす"},
	} {
		labels[row[0]] = t.language.Pick(row[1], row[2])
	}
	return labels
}
