package config

import (
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
)

// Across turns a cross table into rows.
type Across struct {
	Place
	Columns []string `yaml:"columns,required" doc:"The columns whose titles are cases, such as quantities. Each of their cells becomes a row."`
	Name    string   `yaml:"name,required" doc:"What to call the new column that holds those titles."`
	Value   string   `yaml:"value,required" doc:"What to call the new column that holds those cells."`
}

func (a *Across) validate(*Config) error {
	taken := map[string]bool{}
	for _, column := range append([]string{a.Name, a.Value}, a.Columns...) {
		if key := fold.Key(column); key == "" || taken[key] {
			return a.Errorf("name, value and each of the columns must be different, and not empty",
				"name、value、columns の各列には、それぞれ別の名前を書いてください")
		}
		taken[fold.Key(column)] = true
	}
	if len(a.Columns) == 0 {
		return a.At("columns").Errorf("list the columns to turn into rows", "行に直す列を書いてください")
	}
	return nil
}

// validateAcross checks that the other keys name the new columns, and not those that they replace.
func (c *Catalog) validateAcross() error {
	if c.Across == nil {
		return nil
	}
	if c.SQL != "" || c.WooCommerce != "" {
		return c.At("across").Errorf("this goes with file or url", "file か url と一緒に使う設定です")
	}
	for _, use := range c.ColumnUses() {
		if slices.ContainsFunc(c.Across.Columns, func(column string) bool { return fold.Key(column) == fold.Key(use.Column) }) {
			return use.Errorf("`across` turns %q into rows; name %q and %q instead",
				"%q は `across` で行に直す列です。代わりに %q と %q を書いてください", use.Column, c.Across.Name, c.Across.Value)
		}
	}
	return nil
}
