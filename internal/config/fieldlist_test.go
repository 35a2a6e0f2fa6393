package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

func TestAListOfFieldsStandsForTheirMapping(t *testing.T) {
	const shop = "language: ja\ncatalogs: {teas: {file: a.csv, name: n}}\nforms:\n  order:\n    fields: "
	var got []string
	for _, f := range parse(t, shop+"[item, name, optional email, {day: date}]").Forms[0].Fields {
		got = append(got, fmt.Sprintln(f.Key, f.Type, f.Label, f.Catalogs, f.Personal, f.Optional))
	}
	want := "item item 品目 [teas] false false\nname text お名前 [] true false\nemail email メールアドレス [] true true\nday date  [] false false\n"
	if strings.Join(got, "") != want {
		t.Errorf("got %q", got)
	}
	for fields, want := range map[string]string{
		"[name, day]":          `:5: forms.order.fields[1]: "day" は item、items、name`,
		"[name, [phone]]":      `fields[1]: "" は item、items、name`,
		"[name, {name: text}]": `fields[1]: 項目 "name" が 2 回`,
		"[]":                   "ひとつ以上",
	} {
		if _, err := config.Parse(config.FileName, []byte(shop+fields)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", fields, err)
		}
	}
}
