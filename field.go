package madoguchi

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Type is the JSON type of a field.
type Type string

// The types, and what [Args.Value] returns for each.
const (
	String  Type = "string"  // string
	Integer Type = "integer" // int64
	Number  Type = "number"  // Decimal
	Boolean Type = "boolean" // bool
	Array   Type = "array"   // []any
	Object  Type = "object"  // Args, or jsontext.Value when it declares no Fields
	Any     Type = "any"     // jsontext.Value
)

// Field describes one argument, or one member of a result. It drives decoding,
// the schema, web forms and masking alike.
type Field struct {
	Name        string // ASCII; other scripts go in Title and Description
	Title       string
	Description string
	Type        Type // default String
	Optional    bool
	Default     string // spelled as text; makes the field optional
	Personal    bool   // masked in the audit log

	Enum                 []string // of a String; matched whatever the width and letter case
	Min, Max             *float64 // of an Integer or Number
	MinLength, MaxLength int      // characters of a String, elements of an Array; 0 for no bound
	Items                *Field   // of an Array
	Fields               []Field  // of an Object

	// Format tells forms what a String holds: "date", "date-time", "email",
	// "tel", "multiline", or "pdf" for a file in base64, which may also mark an
	// Array of them. It checks nothing.
	Format string
	// Labels are what forms show in place of the values of Enum.
	Labels map[string]string
	// Header makes MCP clients repeat the argument in an Mcp-Param header.
	Header string

	// Normalize rewrites a value that was sent as text to its one spelling, or
	// says what would be right. It runs before the type and Enum are checked,
	// must depend on its input alone, and must not quote it in the error.
	Normalize func(string) (string, error)
	// Check judges a normalised String by the present state of the world, such
	// as today's date. It is skipped when a confirmed call is repeated. An
	// *Error with a code other than Invalid or NotFound fails the whole call.
	Check func(context.Context, string) error
	// Complete offers values for an argument of a prompt or resource template.
	Complete func(ctx context.Context, prefix string) ([]string, error)

	defaultValue *packed
	nullable     bool         // a result member that may be null
	owner        reflect.Type // the struct that FieldsOf found it in
	index        []int        // its place in owner
}

const maxNameLength = 64

// compileFields checks declared arguments, and returns a private copy with
// defaults filled in.
func compileFields(declared []Field) ([]Field, error) {
	fields := slices.Clone(declared)
	for i := range fields {
		f := &fields[i]
		if !madeOf(f.Name, "_.-") {
			return nil, fmt.Errorf("argument %q: assistants accept only 1 to %d ASCII letters, digits and _.- as a name; "+
				"put other text in its title", f.Name, maxNameLength)
		}
		if indexOfField(fields[:i], f.Name) >= 0 {
			return nil, fmt.Errorf("argument %q is declared twice", f.Name)
		}
		if err := f.compile(); err != nil {
			return nil, fmt.Errorf("argument %q: %w", f.Name, err)
		}
	}
	return fields, nil
}

func (f *Field) compile() (err error) {
	switch f.Type {
	case "":
		f.Type = String
	case String, Integer, Number, Boolean, Any:
	case Object:
		f.Fields, err = compileFields(f.Fields)
	case Array:
		if f.Items == nil {
			return errors.New("an array needs Items")
		}
		f.Items = new(*f.Items)
		err = f.Items.compile()
	default:
		return fmt.Errorf("unknown type %q", f.Type)
	}
	switch {
	case err != nil:
		return err
	case f.Type != String && (f.Enum != nil || f.Check != nil):
		return errors.New("only a string can have Enum or Check")
	case slices.Contains(f.Enum, ""):
		return errors.New("a choice cannot be empty; make the argument optional instead")
	case f.Min != nil && f.Max != nil && *f.Min > *f.Max:
		return errors.New("its minimum is above its maximum")
	case f.Default == "":
		return nil
	}
	return f.compileDefault()
}

func (f *Field) compileDefault() error {
	var d decoder
	f.Optional = true
	if d.fromText(f, []byte(f.Default)) {
		f.defaultValue = new(packed(d.out))
	}
	if len(d.problems) > 0 {
		return fmt.Errorf("default %q: %s", f.Default, d.problems[0].Message)
	}
	return nil
}

func indexOfField[Name string | []byte](fields []Field, name Name) int {
	for i := range fields {
		if fields[i].Name == string(name) {
			return i
		}
	}
	return -1
}

// madeOf reports whether name is short and holds only ASCII letters, digits and extra.
func madeOf(name, extra string) bool {
	return name != "" && len(name) <= maxNameLength && !strings.ContainsFunc(name, func(r rune) bool {
		plain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !plain && !strings.ContainsRune(extra, r)
	})
}
