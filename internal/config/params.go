package config

import "strings"

// Param is one parameter of a query or API.
type Param struct {
	Field
	List     bool   `yaml:"list" doc:"Whether it takes several values."`
	MaxItems int    `yaml:"max_items" default:"100" doc:"list: the most values."`
	Default  string `yaml:"default" doc:"The value when it is left out."`
	Send     string `yaml:"send" enum:"id,name" doc:"item: what of the item is passed on. By default its id if the catalog has an id column, and else its name."`
	From     string `yaml:"from" doc:"Fill it from the verified caller: caller.id, or a claim such as caller.email. It is then not an argument."`
}

// Claim returns "id" or the claim that fills the parameter, or "" for an argument.
func (p *Param) Claim() string { return strings.TrimPrefix(p.From, "caller.") }

func (p *Param) validate(c *Config) error {
	if p.Kind().FormOnly {
		return p.At("type").Errorf("the type %s is only for forms", "type の %s はフォームでだけ使えます", p.Type)
	}
	if err := p.Field.validate(c); err != nil {
		return err
	}
	p.Optional = p.Optional || p.Default != ""
	switch {
	case p.Send != "" && p.Type != "item":
		return p.At("send").Errorf("this is for a parameter of type item", "これは type が item のパラメータ用です")
	case p.From != "":
		return p.validateFrom()
	case p.Has("max_length") && p.MaxLength < 1:
		return p.needsPositive("max_length", p.MaxLength)
	}
	return p.needsPositive("max_items", p.MaxItems)
}

func (p *Param) validateFrom() error {
	if p.Claim() == p.From || p.Claim() == "" {
		return p.At("from").Errorf("write caller.id, or a claim such as caller.sub or caller.email",
			"caller.id か、caller.sub や caller.email のようなクレーム名を書いてください")
	}
	plainType := p.Type == "text" || p.Type == "integer"
	limited := p.Min != nil || p.Max != nil
	if !plainType || limited || p.List || p.Optional {
		return p.At("from").Errorf("a value from the caller is one text or integer: it cannot be optional, a list or limited",
			"呼び出し元から入る値は text か integer ひとつです。optional、list、default や範囲は指定できません")
	}
	return nil
}
