package madoguchi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// ToolInfo is a tool as it is offered: its declaration with defaults filled
// in. Fields and Output include what confirmation and jobs add. It is read-only.
type ToolInfo struct {
	Tool

	declared  Tool
	run       runFunc
	ownSchema *jsonschema.Resolved
	// Schemas are encoded on first use: most short-lived processes never list.
	schemas func() (input, output jsontext.Value)
}

type runFunc func(context.Context, Args, *Result) error

// Hints are the four MCP annotations of a tool.
type Hints struct {
	ReadOnly    bool `json:"readOnlyHint"`
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint"`
	OpenWorld   bool `json:"openWorldHint"`
}

// Hints returns the tool's annotations.
func (t *ToolInfo) Hints() Hints {
	reads := t.Risk == Read
	readOnly := reads && !t.Creates
	return Hints{
		ReadOnly: readOnly, Destructive: t.Destructive && !reads,
		Idempotent: t.Idempotent || readOnly, OpenWorld: t.OpenWorld,
	}
}

// Schemas returns the JSON Schemas of the arguments and of the result. output
// is nil for a tool that returns only content.
func (t *ToolInfo) Schemas() (input, output jsontext.Value) { return t.schemas() }

func compileTool(tool Tool, run runFunc) (*ToolInfo, error) {
	t := &ToolInfo{Tool: tool, declared: tool, run: run}
	if err := t.compile(); err != nil {
		return nil, fmt.Errorf("tool %q: %w", tool.Name, err)
	}
	t.schemas = sync.OnceValues(t.encodeSchemas)
	return t, nil
}

func (t *ToolInfo) compile() (err error) {
	if !madeOf(t.Name, "_-") {
		return fmt.Errorf("assistants accept only 1 to %d ASCII letters, digits, _ and - as a name; "+
			"put other text in its title", maxNameLength)
	}
	t.Title = cmp.Or(t.Title, strings.ToUpper(t.Name[:1])+strings.ReplaceAll(t.Name[1:], "_", " "))
	t.Category = cmp.Or(t.Category, "general")
	t.Toolset = cmp.Or(t.Toolset, t.Category)
	t.Risk = cmp.Or(t.Risk, Read)
	if t.ConfirmByLink {
		t.Risk = Confirm
	}
	t.Inline = t.Inline && t.Risk == Read && !t.mayBeJob() // the others wait for a store
	switch {
	case t.Risk != Read && t.Risk != Write && t.Risk != Confirm:
		return fmt.Errorf("risk %q is not read, write or confirm", t.Risk)
	case t.InputSchema != nil && t.Risk == Confirm:
		return errors.New("a tool with its own InputSchema cannot need confirmation; declare Fields")
	case t.InputSchema != nil:
		if t.ownSchema, err = compileOwnSchema(t.InputSchema); err != nil {
			return err
		}
	case t.Risk == Confirm:
		t.Fields = append(slices.Clone(t.Fields), tokenField(t.ConfirmByLink))
		t.Output = eitherResult[confirmationNotice](t.Output)
	}
	if t.mayBeJob() {
		t.Output = eitherResult[jobNotice](t.Output)
	}
	t.Fields, err = compileFields(t.Fields)
	return err
}

func (t *ToolInfo) mayBeJob() bool { return t.Long || t.SometimesLong }

// eitherResult describes a result that is the tool's own or else a Notice from
// the core. Hosts refuse oneOf, so the members are merged and none is required.
func eitherResult[Notice any](own []Field) []Field {
	if own == nil {
		return nil
	}
	notice, _ := outputOf[Notice]() // the core's own types always derive
	merged := slices.Clone(own)
	for _, f := range notice {
		if i := indexOfField(merged, f.Name); i < 0 {
			merged = append(merged, f)
		} else if cmp.Or(merged[i].Type, String) == f.Type {
			both := strings.TrimSpace(merged[i].Description + " " + f.Description)
			merged[i] = Field{Name: f.Name, Type: f.Type, nullable: merged[i].nullable, Description: both}
		} else {
			merged[i] = Field{Name: f.Name, Type: Any, Description: merged[i].Description}
		}
	}
	for i := range merged {
		merged[i].Optional = true
	}
	return merged
}

func (t *ToolInfo) encodeSchemas() (input, output jsontext.Value) {
	if t.InputSchema != nil {
		input = t.InputSchema.Clone()
		_ = input.Compact() // it has been parsed
	} else {
		input = objectSchema(t.Fields, true)
	}
	if t.Output != nil {
		output = objectSchema(t.Output, false)
	}
	return input, output
}

// ArgumentsFromText spells the values of a form or query string as arguments.
// Each stays a string, which decoding accepts for any type; an array may also
// be given by repeating its name.
func (t *ToolInfo) ArgumentsFromText(values map[string][]string) jsontext.Value {
	arguments := []byte{'{'}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		texts := values[name]
		i := indexOfField(t.Fields, name)
		wholeArray := len(texts) == 1 && (texts[0] == "" || strings.HasPrefix(texts[0], "["))
		arguments = append(wire.AppendString(wire.AppendComma(arguments), name), ':')
		if len(texts) == 1 && (i < 0 || t.Fields[i].Type != Array || wholeArray) {
			arguments = wire.AppendString(arguments, texts[0])
			continue
		}
		arguments = append(arguments, '[')
		for _, text := range texts {
			arguments = wire.AppendString(wire.AppendComma(arguments), text)
		}
		arguments = append(arguments, ']')
	}
	return append(arguments, '}')
}
