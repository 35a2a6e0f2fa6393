package field

import (
	"context"
	"slices"

	"github.com/madoguchi-mcp/madoguchi"
)

// Types returns every type, text first.
func Types() []Type {
	return []Type{
		textType(),
		choiceType(),
		integerType(),
		decimalType(),
		booleanType(),
		dateType(),
		phoneType(),
		emailType(),
		addressType(),
		itemType(),
		itemsType(),
		slotType(),
	}
}

// A Type is one kind of value, with all that differs between the kinds.
type Type struct {
	Name  string // stored with each answer, so it never changes
	Alias string // another name that a config may use
	// Keys are those that it takes, of the keys of Spec that not every type takes.
	Keys []string
	// JSON is the type of the argument.
	JSON madoguchi.Type

	Personal bool // it always identifies somebody
	FreeText bool // people may write about themselves in it
	Contact  bool // customers are counted and erased by its ContactKey
	FormOnly bool // it needs a part of Env that only forms supply
	// Varies means that the same argument may resolve to another Value later, so
	// a confirmation must be bound to the Value.
	Varies bool

	// check finds a mistake in a Spec, and names the key that it is under. It may be nil.
	check func(spec *Spec) (key string, err error)
	// declare completes the argument, and returns sentences that state its format.
	declare func(f *Field, arg *madoguchi.Field) (format string)
	// resolve is nil if the Value is the argument's own text.
	resolve func(ctx context.Context, f *Field, argument any) (Value, error)
	// cell and link are behind the methods of those names. They may be nil.
	cell func(value string) (string, bool)
	link func(value string) string
}

// TypeOf returns the type that has a name or an alias. An unknown name, as in an
// answer that a later version stored, is read as text.
func TypeOf(name string) Type {
	types := Types()
	i := slices.IndexFunc(types, func(t Type) bool { return t.Name == name || t.Alias == name })
	return types[max(i, 0)]
}

// Check returns a mistake in the values of a Spec, and the key that it is under.
func (t Type) Check(spec *Spec) (key string, err error) {
	if t.check == nil {
		return "", nil
	}
	return t.check(spec)
}

// IsQuoted reports whether a Value's Text is a string in JSON. Otherwise the text
// is itself a JSON number or boolean.
func (t Type) IsQuoted() bool {
	return t.JSON != madoguchi.Integer && t.JSON != madoguchi.Number && t.JSON != madoguchi.Boolean
}

// Cell returns a Value's Text in a spelling that a spreadsheet reads correctly.
// If ok is false there is none, and the caller must escape the text.
func (t Type) Cell(value string) (cell string, ok bool) {
	if t.cell == nil {
		return value, false
	}
	return t.cell(value)
}

// Link returns a tel: or mailto: address for a Value's Text, safely escaped, or "".
func (t Type) Link(value string) string {
	if t.link == nil {
		return ""
	}
	return t.link(value)
}

// TypeName is the name or the alias of a Type, in a config.
type TypeName string

// Values returns every TypeName.
func (TypeName) Values() []string {
	var names []string
	for _, t := range Types() {
		names = append(names, t.Name)
		if t.Alias != "" {
			names = append(names, t.Alias)
		}
	}
	return names
}
