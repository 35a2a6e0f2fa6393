package site

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// Health adds a check of something that the feature depends on. It must send
// nothing, and only a finding's details may hold a path, an address or a cell.
// Before it reports on an entry of the config, it calls [check.Report.About].
func (b *Builder) Health(examine func(context.Context, *check.Report)) {
	b.Added.Checks = append(b.Added.Checks, examine)
}

// GuardOf returns the guard of what only these tools reach. If none of them is
// served, it is for staff.
func GuardOf(tools ...string) *madoguchi.Guard {
	return &madoguchi.Guard{Tools: tools, Access: madoguchi.Access{Private: true}}
}

// Examine runs every health check. They run side by side, so that one dead
// server does not use up the time of the others.
func (b *Builder) Examine(ctx context.Context) *check.Report {
	reports := make([]check.Report, len(b.Added.Checks))
	var running sync.WaitGroup
	for i, examine := range b.Added.Checks {
		reports[i].Language = b.Config.Language
		running.Go(func() { examine(ctx, &reports[i]) })
	}
	running.Wait()
	whole := &check.Report{Language: b.Config.Language}
	for _, r := range reports {
		whole.Findings = append(whole.Findings, r.Findings...)
	}
	whole.Redact(b.Config.Redact)
	return whole
}

// TryWriting finds out whether a folder takes a file, and leaves none behind.
func TryWriting(dir string) error {
	file, err := os.CreateTemp(dir, ".madoguchi-probe-*")
	if err != nil {
		return err
	}
	_, err = file.WriteString("probe") // an empty file fits on a full disk
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
