package field

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/text"
)

func addressType() Type {
	return Type{
		Name: "address", JSON: madoguchi.String, Keys: []string{"max_length", "area"}, Personal: true,
		check:   checkAreaNames,
		declare: declareAddress,
	}
}

func checkAreaNames(spec *Spec) (string, error) {
	i := slices.IndexFunc(spec.Area, isVague)
	if i < 0 {
		return "", nil
	}
	return "area", bilingual.Error(
		"no address could match %q; list each prefecture, city or ward by itself, as in [東京23区, 神奈川県横浜市]",
		"%q に当てはまる住所はありません。[東京23区, 神奈川県横浜市] のように、都道府県や市区町村をひとつずつ書いてください", spec.Area[i])
}

func declareAddress(f *Field, arg *madoguchi.Field) string {
	const format = "An address, from the prefecture on."
	arg.MinLength, arg.MaxLength = 1, cmp.Or(f.MaxLength, 200)
	arg.Normalize = infallible(cleanAddress)
	if len(f.Area) == 0 {
		return format
	}
	arg.Check = f.checkArea
	return format + " Served: " + strings.Join(f.Area, ", ") + "."
}

// cleanAddress puts an address on one line, with plain hyphens between numbers.
func cleanAddress(text string) string {
	address := []rune(oneLine(text))
	for i := 1; i+1 < len(address); i++ {
		if isDash(address[i]) && isDigit(address[i-1]) && isDigit(address[i+1]) {
			address[i] = '-'
		}
	}
	return string(address)
}

func (f *Field) checkArea(_ context.Context, address string) error {
	if inArea(f.Area, address) {
		return nil
	}
	served := bilingual.Text{EN: strings.Join(f.Area, ", "), JA: strings.Join(f.Area, "、")}
	if parsePlace(address).prefecture == "" && slices.ContainsFunc(f.Area, text.HasJapanese) {
		return f.translate(bilingual.Error(
			"Please write the address in Japanese, from the prefecture on, so that we can tell where it is: we serve only %s.",
			"対応している地域は %s です。地域内かどうかを確かめますので、住所を都道府県から日本語で入力してください。", served))
	}
	return f.translate(bilingual.Error("Sorry, we serve only %s.", "申し訳ありませんが、対応している地域は %s です。", served))
}
