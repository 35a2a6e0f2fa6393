package japan

import (
	"fmt"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
)

func (t *toolset) countCharactersTool() madoguchi.Tool {
	return madoguchi.Tool{
		Name:  "count_characters",
		Title: t.Language.Pick("Count characters", "文字数のカウント"),
		Description: t.Language.Pick(
			"Counts a text's characters exactly, with and without spaces; full-width and half-width; lines; code points; UTF-16 units; UTF-8 and Shift_JIS bytes; and pages of manuscript paper (原稿用紙).",
			"文章の文字数（空白あり・なし）、全角と半角の数、行数、コードポイント数、UTF-16 の長さ、UTF-8 と Shift_JIS のバイト数、原稿用紙の枚数を正確に数えます。"),
	}
}

type countInput struct {
	Text string `json:"text" format:"multiline" title:"Text" ja:"文章"`
}

type countResult struct {
	Graphemes              int                `json:"graphemes" title:"Characters" jsonschema:"Characters as a reader sees them." ja:"文字数"`
	WithoutSpaces          int                `json:"graphemes_without_spaces" title:"Without spaces" ja:"空白と改行を除く文字数"`
	WithoutLineBreaks      int                `json:"graphemes_without_line_breaks" title:"Without line breaks" ja:"改行を除く文字数"`
	FullWidth              int                `json:"full_width" ja:"全角"`
	HalfWidth              int                `json:"half_width" ja:"半角"`
	Lines                  int                `json:"lines" ja:"行数"`
	CodePoints             int                `json:"code_points" ja:"コードポイント数"`
	UTF16Units             int                `json:"utf16_units" title:"UTF-16 units" ja:"UTF-16 の長さ"`
	UTF8Bytes              int                `json:"utf8_bytes" title:"UTF-8 bytes" ja:"UTF-8 のバイト数"`
	ShiftJISBytes          *int               `json:"shift_jis_bytes,omitzero" title:"Shift_JIS bytes" jsonschema:"Left out if Shift_JIS cannot hold the text." ja:"Shift_JIS のバイト数: 表せない文字があるときは省く。"`
	NotInShiftJISCount     int                `json:"not_in_shift_jis_count" title:"Characters that Shift_JIS lacks" ja:"Shift_JIS で表せない文字の数"`
	NotInShiftJIS          []missingCharacter `json:"not_in_shift_jis,omitempty" title:"Not in Shift_JIS" ja:"Shift_JIS で表せない文字"`
	ManuscriptPages        int                `json:"manuscript_pages" ja:"原稿用紙の枚数"`
	ManuscriptRows         int                `json:"manuscript_rows" ja:"原稿用紙の行数"`
	ManuscriptPagesByCount int                `json:"manuscript_pages_by_count" title:"Manuscript pages, at 400 characters" jsonschema:"Characters ÷ 400, rounded up." ja:"文字数÷400 での枚数"`
	Rule                   string             `json:"rule" ja:"計算方法"`
	Note                   string             `json:"note,omitempty" ja:"注意"`
}

type missingCharacter struct {
	Character string `json:"character" ja:"文字"`
	CodePoint string `json:"code_point" ja:"コードポイント"`
}

func (t *toolset) countCharacters(in countInput) (*countResult, error) {
	counts, encoded := text.Count(in.Text), text.ShiftJIS(in.Text)
	out := &countResult{
		Graphemes:              counts.Graphemes,
		WithoutSpaces:          counts.Graphemes - counts.Spaces,
		WithoutLineBreaks:      counts.Graphemes - counts.LineBreaks,
		FullWidth:              counts.FullWidth,
		HalfWidth:              counts.HalfWidth,
		Lines:                  counts.Lines,
		CodePoints:             counts.CodePoints,
		UTF16Units:             counts.UTF16Units,
		UTF8Bytes:              len(in.Text),
		NotInShiftJISCount:     encoded.Missing,
		ManuscriptPages:        counts.ManuscriptPages(),
		ManuscriptRows:         counts.ManuscriptRows,
		ManuscriptPagesByCount: counts.ManuscriptPagesByCount(),
		Rule: t.Language.Pick(
			"Characters are Unicode 17 grapheme clusters, spaces and line breaks included. Shift_JIS is code page 932. On 20 × 20 manuscript paper each line starts a new row, and punctuation does not hang.",
			"文字数は Unicode 17 の書記素単位で、空白と改行を含みます。Shift_JIS は CP932 です。原稿用紙は20字×20行で、改行ごとに行を改め、句読点のぶら下げはしません。"),
	}
	if encoded.Missing == 0 {
		out.ShiftJISBytes = &encoded.Bytes
	}
	for _, r := range encoded.Listed {
		out.NotInShiftJIS = append(out.NotInShiftJIS, missingCharacter{string(r), fmt.Sprintf("%U", r)})
	}
	if len(encoded.Listed) == text.MaxListed {
		out.Note = t.Language.Sprintf("Only the first %d different characters that Shift_JIS cannot hold are listed. Count a part of the text to see others.",
			"Shift_JIS で表せない文字は最初の%d種類だけを示しています。続きは文章を分けて調べてください。", text.MaxListed)
	}
	return out, nil
}
