package config

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// text returns the single value that stands here, with ${NAME} replaced.
func (p Place) text() (string, error) {
	if p.node.kind != scalarNode {
		return "", p.Errorf("expected a single value here; put text in quotes if it holds a colon or starts with [ or {",
			"ここには値をひとつ書きます。コロンを含む文や [ { で始まる文は引用符で囲んでください")
	}
	text, err := p.source.expand(p.node.text)
	return text, p.Wrap(err)
}

// word returns a value that is not prose, such as a number, however it was typed.
func (p Place) word() (string, error) {
	text, err := p.text()
	return strings.ToLower(fold.Width(text)), err
}

// expected reports a value of the wrong kind, as it stands in the file.
func (p Place) expected(en, ja string) error {
	return p.Errorf("expected %s, not %q", "%sを書いてください（%q になっています）", p.language().Pick(en, ja), p.node.text)
}

func decodeScalar(at Place, v reflect.Value, allowed []string) error {
	if v.Kind() == reflect.String && allowed == nil {
		text, err := at.text()
		v.SetString(text)
		return err
	}
	word, err := at.word()
	switch {
	case err != nil:
		return err
	case v.Kind() == reflect.String:
		i := slices.IndexFunc(allowed, func(value string) bool { return strings.EqualFold(value, word) })
		if i < 0 {
			return at.Unknown("value", "値", at.node.text, allowed)
		}
		v.SetString(allowed[i])
	case v.Kind() == reflect.Bool:
		yes := slices.Contains([]string{"true", "yes", "on"}, word)
		if !yes && !slices.Contains([]string{"false", "no", "off"}, word) {
			return at.expected("true or false", "true か false ")
		}
		v.SetBool(yes)
	case v.CanInt():
		n, err := strconv.ParseInt(strings.ReplaceAll(word, "_", ""), 10, v.Type().Bits())
		if err != nil {
			return at.expected("a whole number", "整数")
		}
		v.SetInt(n)
	default:
		f, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
			return at.expected("a number", "数")
		}
		v.SetFloat(f)
	}
	return nil
}
