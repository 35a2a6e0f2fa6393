package madoguchi

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// Bind copies the arguments of a typed tool into a pointer to its In type, as
// [Tool.Preview] needs to. It fails for any other type.
func (a Args) Bind(in any) error {
	if a.raw != nil {
		if json.Unmarshal(a.raw, in) != nil {
			return Errorf(Invalid, "The arguments do not have the shape that this tool takes.")
		}
		return nil
	}
	return bindMembers(a.fields, a.values, allocate(reflect.ValueOf(in).Elem()))
}

func bindMembers(fields []Field, object packed, target reflect.Value) error {
	for i, value := range object.parts() {
		if i >= len(fields) { // the confirmation token
			continue
		}
		f := &fields[i]
		if f.owner != target.Type() {
			return fmt.Errorf("argument %q was not derived from %s", f.Name, target.Type())
		}
		switch err := assign(f, value, target.FieldByIndex(f.index)); {
		case err == nil:
		case errors.Is(err, errDoesNotFit):
			problem := Problem{Field: f.Name, Message: "does not have the shape or range that this tool takes"}
			return invalidArguments(English, []Problem{problem})
		default:
			return err
		}
	}
	return nil
}

var errDoesNotFit = errors.New("value does not fit its Go type")

// assign stores a decoded value. Decoding has checked all that a Field can
// express; what is left are free-form values and the range of floats.
func assign(f *Field, value packed, target reflect.Value) error {
	if target.Kind() == reflect.Pointer {
		target = allocate(target)
	}
	if f.freeForm() {
		return assignJSON([]byte(value), target)
	}
	switch f.Type {
	case Integer:
		if target.CanInt() {
			target.SetInt(value.integer())
		} else {
			target.SetUint(uint64(value.integer()))
		}
	case Boolean:
		target.SetBool(value == "true")
	case Number:
		return assignNumber(Decimal(value), target)
	case Array:
		return assignElements(f.Items, value, target)
	case Object:
		return bindMembers(f.Fields, value, target)
	default:
		if target.Kind() != reflect.String || f.Normalize != nil && isTextUnmarshaler(target) {
			return assignJSON(wire.AppendString(nil, string(value)), target)
		}
		target.SetString(string(value))
	}
	return nil
}

// allocate fills pointers, and returns what they lead to.
func allocate(target reflect.Value) reflect.Value {
	for target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	return target
}

func isTextUnmarshaler(target reflect.Value) bool {
	_, ok := target.Addr().Interface().(encoding.TextUnmarshaler)
	return ok
}

func assignNumber(value Decimal, target reflect.Value) error {
	if target.Kind() == reflect.String {
		target.SetString(string(value))
		return nil
	}
	number, err := strconv.ParseFloat(string(value), target.Type().Bits())
	if err != nil {
		return errDoesNotFit
	}
	target.SetFloat(number)
	return nil
}

func assignElements(item *Field, array packed, target reflect.Value) error {
	if target.Kind() == reflect.Slice {
		count := array.count()
		target.Set(reflect.MakeSlice(target.Type(), count, count))
	}
	for i, value := range array.parts() {
		if err := assign(item, value, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func assignJSON(value []byte, target reflect.Value) error {
	if json.Unmarshal(value, target.Addr().Interface()) != nil {
		return errDoesNotFit
	}
	return nil
}

// decodesInto checks a string while decoding, for a type that parses itself.
func decodesInto(t reflect.Type) func(string) (string, error) {
	return func(text string) (string, error) {
		switch {
		case assignJSON(wire.AppendString(nil, text), reflect.New(t).Elem()) == nil:
			return text, nil
		case t == reflect.TypeFor[time.Time]():
			return "", errors.New("must be a time such as 2027-01-04T09:30:00+09:00")
		case t.Name() == "":
			return "", errors.New("must be Base64")
		default:
			return "", fmt.Errorf("must be a valid %s", t.Name())
		}
	}
}
