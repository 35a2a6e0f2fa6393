package edit

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/api"

	"github.com/madoguchi-mcp/madoguchi/internal/base/child"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

func worker() child.Worker {
	return child.Worker{Command: WorkerCommand, MaxDuration: MaxDuration, MaxMemory: maxMemory}
}

// Work performs one operation as the child process, and exits.
func Work() {
	api.DisableConfigDir() //nolint:staticcheck // not all of pdfcpu obeys the stateless mode that replaces it
	runtime.GOMAXPROCS(2)  // one for the work, one for the watch on memory
	var req request
	child.Serve(worker(), &req, func(func(int)) child.Message { return new(perform(context.Background(), req)) })
}

// run has a worker perform req.
func run(ctx context.Context, req request) (reply, error) {
	req.Inputs = slices.Clone(req.Inputs) // Call takes the files out
	var r reply
	err := worker().Call(ctx, &req, &r, nil)
	switch {
	case errors.Is(err, child.ErrMemory) && req.Operation == opRender:
		return reply{}, refusal.New(refusal.TooLarge,
			"The document needs more than %d MiB of memory, or more than is free. Divide it, or scale its images down.",
			"この文書の作成にはメモリが足りません（上限 %d MiB）。分割するか、画像を縮小してください。", maxMemory>>20)
	case errors.Is(err, child.ErrMemory):
		return reply{}, refusal.New(refusal.TooLarge,
			"The PDF needs more than %d MiB of memory, or more than is free: it is damaged or too complex. Export it again, or in parts.",
			"このPDFの処理にはメモリが足りません（上限 %d MiB）。壊れているか複雑すぎます。作成元から出力し直すか、分けて出力してください。", maxMemory>>20)
	case errors.Is(err, child.ErrTime):
		return reply{}, context.DeadlineExceeded
	case errors.Is(err, child.ErrCrashed) && req.Operation != opRender:
		return reply{}, refusal.New(refusal.Damaged,
			"Reading the PDF failed: it is damaged or too complex. Export it again from the program that made it.",
			"PDFを読み込めませんでした。壊れているか複雑すぎます。作成元から出力し直してください。")
	case err != nil:
		return reply{}, err
	case r.Failure != "":
		return reply{}, errors.New(r.Failure)
	case r.Refusal != nil:
		return reply{}, r.Refusal
	}
	return r, nil
}

func perform(ctx context.Context, req request) reply {
	var r reply
	var err error
	if req.Operation == opRender {
		r.Rendered, err = render(ctx, req)
		if refused, ok := errors.AsType[*refusal.Error](err); ok {
			return reply{Refusal: refused}
		} else if err != nil {
			return reply{Failure: err.Error()}
		}
		return r
	}
	first := req.Inputs[0]
	switch req.Operation { //nolint:exhaustive // opRender has no input file, and is above
	case opMerge:
		r.Outputs, err = merge(ctx, req.Inputs)
		first.Name = "" // merge names the file at fault
	case opSplit:
		r.Outputs, err = split(ctx, first, req.Ranges, req.Every)
	case opWatermark:
		r.Outputs, err = watermark(ctx, first, req.Mark)
	case opInspect:
		r.Info, err = inspect(ctx, first)
	case opVerify:
		r.Verdict, err = verify(ctx, first)
	}
	if err != nil {
		return reply{Refusal: explain(err, first.Name)}
	}
	return r
}
