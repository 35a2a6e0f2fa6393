package invoice

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// addressed adds 御中 to an organisation's name and 様 to a person's, unless it has a title.
func addressed(name string) string {
	switch name = strings.TrimSpace(name); {
	case endsWith(name, "御中 様 さま 殿 各位 先生"):
		return name
	case endsWithOrganisation(name):
		return name + "　御中"
	}
	return name + "　様"
}

// endsWithOrganisation is false when in doubt: 様 will do for a company, but 御中 not for a person.
func endsWithOrganisation(name string) bool {
	const legalForms = "会社 法人 組合 (株) (有) (同)"
	words := strings.Fields(fold.Plain(name))
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	hasForm := func(word string) bool {
		return slices.ContainsFunc(strings.Fields(legalForms), func(form string) bool { return strings.Contains(word, form) })
	}
	switch {
	case hasForm(last), endsWith(last, "学校 大学 病院 医院 役所 役場 協会 委員会 銀行 商店 商事 支店 本店 事務所 営業所 センター Inc. Inc Ltd. Ltd LLC Corp. Corporation"):
		return true
	case len(words) == 1 || !slices.ContainsFunc(words, hasForm):
		return false
	}
	// 株式会社 山田 is one name. 経理部 is a department, but 阿部 a person.
	onlyForm := len(words) == 2 && (endsWith(words[0], "法人") || slices.Contains([]string{"株式会社", "有限会社", "合同会社", "(株)", "(有)"}, words[0]))
	return onlyForm || endsWith(last, "部 課 室 係") && utf8.RuneCountInString(last) > 2
}

func endsWith(text, endings string) bool {
	return slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(text, ending) })
}
