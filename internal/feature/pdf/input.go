package pdf

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/files"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// Work becomes a job when its files are this large, or once it has taken this long.
const (
	longBytes = 16 << 20
	longTime  = 3 * time.Second
)

// FileArgument is the argument of the tools that take one PDF.
type FileArgument struct {
	File string `json:"file" format:"pdf" min:"1" jsonschema:"The PDF: the id of an earlier result, a path in the PDF folder, or its bytes in base64. Never a URL."`
}

// isInline relies on base64 having no dot, which every path has.
func isInline(file string) bool {
	return strings.HasPrefix(file, "data:") || !strings.HasPrefix(file, "pdf_") && !strings.ContainsAny(file, ".:")
}

// read returns the files that the arguments name or hold.
func (t *Toolset) read(ctx context.Context, arguments ...string) ([]edit.Input, error) {
	inputs, room := make([]edit.Input, len(arguments)), int64(edit.MaxInputBytes)
	for i, argument := range arguments {
		in, err := t.readOne(ctx, strings.TrimPrefix(strings.TrimSpace(argument), uriPrefix), room)
		if in.Name == "" {
			in.Name = fmt.Sprintf("file%d.pdf", i+1)
		}
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			return nil, refused.About(fmt.Sprintf("%.100s", in.Name))
		} else if err != nil {
			return nil, err
		}
		inputs[i], room = in, room-int64(len(in.PDF))
	}
	return inputs, nil
}

func (t *Toolset) readOne(ctx context.Context, argument string, room int64) (in edit.Input, err error) {
	switch {
	case isInline(argument):
		in.PDF, err = files.DecodeInline(argument, room)
	case strings.ContainsAny(argument, ".:"):
		in.Name = argument
		in.PDF, err = t.readableFolder(ctx).ReadPDF(argument, room)
	default:
		file, openErr := t.results.Open(ctx, argument, ownerOf(ctx))
		if openErr != nil {
			return edit.Input{Name: argument}, openErr
		}
		defer file.Close()
		in.Name = file.Name
		in.PDF, err = files.ReadAll(file, file.Size(), room)
	}
	return in, err
}

// ownerOf names the caller whose results ctx may use. It is "" for an anonymous one.
func ownerOf(ctx context.Context) string {
	switch caller := madoguchi.CallerOf(ctx); {
	case caller.ID != "":
		return "id:" + caller.ID
	case caller.Local:
		return "local"
	}
	return ""
}

// workOn reads files and runs work on them, as a job if that proves long. A
// job's arguments are stored, so a call with an inline file never becomes one.
func (t *Toolset) workOn(ctx context.Context, arguments []string, work func(context.Context, []edit.Input) error) error {
	var toJob error
	if !slices.ContainsFunc(arguments, isInline) {
		toJob = madoguchi.Background(ctx)
	}
	attempt := ctx
	if toJob != nil {
		var cancel func()
		attempt, cancel = context.WithTimeout(ctx, longTime)
		defer cancel()
	}
	err := t.runLarge(attempt, func() error {
		inputs, err := t.read(ctx, arguments...)
		if err != nil {
			return err
		}
		size := 0
		for _, in := range inputs {
			size += len(in.PDF)
		}
		if toJob != nil && size > longBytes {
			return toJob
		}
		return work(attempt, inputs)
	})
	if toJob != nil && errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return toJob
	}
	return err
}

// stem returns a file's name without its folders and extension.
func stem(name string) string {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	return strings.TrimSuffix(name, path.Ext(name))
}
