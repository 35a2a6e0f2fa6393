package config

import (
	"slices"
	"strings"

	"github.com/madoguchi-mcp/madoguchi/internal/field"
)

// Field is what a form's field and a query's or API's parameter have in common.
type Field struct {
	Place
	field.Spec
}

// Kind returns the field's type.
func (f *Field) Kind() field.Type { return field.TypeOf(string(f.Type)) }

// Build returns the field, ready for use.
func (f *Field) Build(env field.Env) (*field.Field, error) {
	if f.Calendar != "" && env.Calendars[f.Calendar] == nil {
		return nil, f.At("calendar").Unknown("calendar", "カレンダー", f.Calendar, env.Calendars.Names())
	}
	return field.New(f.Key, f.Spec, env), nil
}

// validate also fills in what the type implies, and gives the type its own name.
func (f *Field) validate(c *Config) error {
	written := f.Kind()
	f.Type = field.TypeName(written.Name)
	if written.FreeText && f.Choices != nil {
		f.Type = "choice"
	}
	kind := f.Kind()
	if err := f.checkKeys(slices.Concat(written.Keys, kind.Keys)); err != nil {
		return err
	}
	if kind.Personal && f.Has("personal") && !f.Personal {
		return f.At("personal").Errorf("a field of type %s is always personal", "type が %s の項目は、常に個人情報として扱います", f.Type)
	}
	f.Personal = f.Personal || kind.Personal

	if key, err := kind.Check(&f.Spec); key != "" {
		return f.At(key).Explain(err)
	} else if err != nil {
		return f.Explain(err)
	}
	if slices.Contains(kind.Keys, "catalog") {
		return f.findCatalogs(c)
	}
	return nil
}

// checkKeys refuses a key that is only for other types.
func (f *Field) checkKeys(allowed []string) error {
	types := field.Types()
	for _, other := range types {
		for _, key := range other.Keys {
			if !f.Has(key) || slices.Contains(allowed, key) {
				continue
			}
			var takers []string
			for _, t := range types {
				if slices.Contains(t.Keys, key) {
					takers = append(takers, t.Name)
				}
			}
			return f.At(key).Errorf("this is for a field of type %s, not %s", "これは type が %s の項目用です（この項目は %s）",
				strings.Join(takers, "/"), f.Type)
		}
	}
	return nil
}

func (f *Field) findCatalogs(c *Config) error {
	if len(f.Catalogs) == 0 && len(c.Catalogs) == 1 {
		f.Catalogs = c.Catalogs.Names()
	}
	if len(f.Catalogs) == 0 {
		return f.Errorf("name the item's catalog under catalog", "catalog にカタログの名前を書いてください")
	}
	for i, name := range f.Catalogs {
		switch {
		case c.Catalogs.Get(name) == nil:
			return f.At("catalog").Unknown("catalog", "カタログ", name, c.Catalogs.Names())
		case slices.Contains(f.Catalogs[:i], name):
			return f.At("catalog").Errorf("%q is listed twice", "%q が 2 回書かれています", name)
		}
	}
	return nil
}
