package madoguchi

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

const (
	maxFreeFormDepth = 64
	maxProblems      = 50
)

// decoder checks JSON against fields while it reads it, and gathers every
// problem. Its methods append a value to out and report whether it is present;
// one that has a problem is left absent.
type decoder struct {
	json     *jsontext.Decoder
	out      []byte // packed
	language Language
	problems []Problem
	broken   bool // the input is not JSON, so reading has stopped
}

// reader is a JSON decoder that can be pooled. On a bytes.Buffer, jsontext
// reads in place.
type reader struct {
	source bytes.Buffer
	json   jsontext.Decoder
	out    []byte
}

func (r *reader) open(input []byte) *jsontext.Decoder {
	r.source = *bytes.NewBuffer(input)
	// Repeated names are found by field, which is cheaper than the decoder's set.
	r.json.Reset(&r.source, jsontext.AllowDuplicateNames(true))
	return &r.json
}

// arguments decodes a whole arguments object. Nothing and null mean {}.
func (d *decoder) arguments(r *reader, fields []Field, input []byte) Args {
	if trimmed := bytes.TrimSpace(input); len(trimmed) == 0 || string(trimmed) == "null" {
		input = []byte("{}")
	}
	d.json, d.out = r.open(input), r.out[:0]
	var args Args
	if d.json.PeekKind() == '{' {
		d.object(fields)
		args, r.out = Args{fields: fields, values: packed(d.out)}, d.out
		d.broken = d.broken || len(bytes.TrimSpace(input[d.json.InputOffset():])) > 0
	} else {
		d.broken = true
	}
	r.open(nil) // let go of the input
	if d.broken {
		d.problems = nil
		d.problem("must be one JSON object, in UTF-8", "UTF-8のJSONオブジェクト1つで指定してください")
	}
	return args
}

func (d *decoder) object(fields []Field) bool {
	var few [32]memberState
	states := few[:]
	if len(fields) > len(few) {
		states = make([]memberState, len(fields))
	}
	for d.read(); d.more('}'); {
		name := wire.Unquote(d.raw())
		i := indexOfField(fields, name)
		if i < 0 {
			d.unknownMember(fields, string(name))
			continue
		}
		before := len(d.problems)
		if states[i] != unseen {
			d.problem("is given twice", "2回指定されています")
		}
		states[i] = blank
		if d.part(i, &fields[i]) {
			states[i] = given
		}
		if len(d.problems) > before {
			states[i] = given
			d.place(before, "."+fields[i].Name)
		}
	}
	d.read()
	for i := range fields {
		if f := &fields[i]; states[i] != given && (!f.Optional || f.defaultValue != nil) {
			d.absent(i, f)
		}
	}
	return true
}

type memberState uint8

const (
	unseen memberState = iota
	blank              // sent as null or as empty text, which count as absent
	given              // rightly or not
)

func (d *decoder) absent(index int, f *Field) {
	if f.Optional {
		d.out = appendPart(d.out, index, *f.defaultValue)
		return
	}
	d.problem("is required: %s", "必須です（%s）", f.expectation(d.language))
	d.place(len(d.problems)-1, "."+f.Name)
}

func (d *decoder) array(f *Field) bool {
	count := 0
	for d.read(); d.more(']'); count++ {
		if f.MaxLength > 0 && count >= f.MaxLength {
			d.raw()
			continue
		}
		before := len(d.problems)
		if !d.part(count, f.Items) && len(d.problems) == before {
			d.blankElement(count, f.Items)
		}
		if len(d.problems) > before {
			d.place(before, elementStep(count))
		}
	}
	d.read()
	if count < f.MinLength || f.MaxLength > 0 && count > f.MaxLength {
		return d.mismatch(f)
	}
	return true
}

func (d *decoder) blankElement(index int, item *Field) {
	if item.Type == Any {
		d.out = appendPart(d.out, index, "null")
	} else {
		d.mismatch(item)
	}
}

// part decodes a member or an element.
func (d *decoder) part(index int, f *Field) bool {
	start := len(d.out)
	d.out = beginPart(d.out)
	if !d.value(f) {
		d.out = d.out[:start]
		return false
	}
	endPart(d.out[start:], index)
	return true
}

func (d *decoder) value(f *Field) bool {
	switch {
	case f.Type == Object && f.Fields != nil && d.json.PeekKind() == '{':
		return d.object(f.Fields)
	case f.Type == Array && d.json.PeekKind() == '[':
		return d.array(f)
	}
	raw := d.raw()
	switch kind := raw.Kind(); {
	case d.broken, kind == 'n':
		return false
	case f.Type == Any, kind == '{' && f.Type == Object:
		return d.freeForm(raw)
	case kind == '"':
		return d.fromText(f, wire.Unquote(raw))
	case kind == '0' && (f.Type == Integer || f.Type == Number):
		return d.number(f, raw)
	case (kind == 't' || kind == 'f') && f.Type == Boolean:
		return d.keep(raw)
	}
	return d.mismatch(f)
}

func (d *decoder) keep(text []byte) bool {
	d.out = append(d.out, text...)
	return true
}

// quoted decodes an array or object that a model sent inside a string.
func (d *decoder) quoted(f *Field, input jsontext.Value) bool {
	if kind := input.Kind(); kind != '[' && kind != '{' || !input.IsValid(jsontext.AllowDuplicateNames(true)) {
		return d.mismatch(f)
	}
	outer := d.json
	d.json = new(reader).open(input)
	defer func() { d.json = outer }()
	return d.value(f)
}

func (d *decoder) freeForm(value jsontext.Value) bool {
	if !wellFormed(value) {
		return d.problem("must be JSON with no repeated name, nested at most %d deep",
			"同じ名前を含まない、深さ%d以内のJSONで指定してください", maxFreeFormDepth)
	}
	return d.keep(value)
}

func wellFormed(value jsontext.Value) bool {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(value))
	for {
		if _, err := tokens.ReadToken(); err != nil || tokens.StackDepth() > maxFreeFormDepth {
			return false
		}
		if tokens.StackDepth() == 0 {
			return true
		}
	}
}

func (d *decoder) more(end jsontext.Kind) bool {
	if len(d.problems) >= maxProblems {
		for !d.broken && d.json.PeekKind() != end {
			d.raw()
		}
	}
	return !d.broken && d.json.PeekKind() != end
}

func (d *decoder) read() {
	if _, err := d.json.ReadToken(); err != nil {
		d.broken = true
	}
}

func (d *decoder) raw() jsontext.Value {
	value, err := d.json.ReadValue()
	d.broken = d.broken || err != nil
	return value
}
