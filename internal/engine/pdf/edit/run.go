package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// run has a worker perform req.
func run(ctx context.Context, req request) (reply, error) {
	self, err := os.Executable()
	if err != nil {
		return reply{}, err
	}
	cmd := exec.CommandContext(ctx, self, WorkerCommand)
	cmd.Env = []string{} // no secrets, no home folder, and no sign of CGI
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err = cmp.Or(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		// Not wrapped: a *fs.PathError would pass for a fault of the owner's folders.
		return reply{}, cmp.Or(ctx.Err(), errors.New("cannot start the PDF worker: "+err.Error()))
	}
	req.Inputs = slices.Clone(req.Inputs) // send takes the files out
	var r reply
	talkErr := cmp.Or(send(stdin, &req), receive(stdout, &r)) // if the worker is gone, Wait says why
	if err := cmd.Wait(); err != nil {
		if ctx.Err() != nil {
			return reply{}, ctx.Err()
		}
		return reply{}, explainExit(err)
	}
	if talkErr != nil {
		return reply{}, fmt.Errorf("talking to the PDF worker: %w", talkErr)
	}
	if r.Refusal != nil {
		return reply{}, r.Refusal
	}
	return r, nil
}

func explainExit(err error) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	switch {
	case !ok || exit.ExitCode() == exitUsage:
		return fmt.Errorf("the PDF worker: %w", err)
	case exit.ExitCode() == exitMemory:
		return refusal.New(refusal.TooLarge,
			"The PDF needs more than %d MiB of memory: it is damaged or too complex. Export it again, or in parts.",
			"このPDFの処理には %d MiB を超えるメモリが必要です。壊れているか複雑すぎます。作成元から出力し直すか、分けて出力してください。", maxMemory>>20)
	case exit.ExitCode() == exitTime:
		return context.DeadlineExceeded
	}
	return refusal.New(refusal.Damaged,
		"Reading the PDF failed: it is damaged or too complex. Export it again from the program that made it.",
		"PDFを読み込めませんでした。壊れているか複雑すぎます。作成元から出力し直してください。")
}
