// Package diagnostic holds the tools by which a server describes itself.
//
// capabilities tells what the caller may use. doctor runs every feature's health
// check. Since that opens connections, network callers share one examination a
// minute, through a file that all processes see, and get it without its details.
package diagnostic

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

const (
	// freshFor is how long network callers are given one examination. It opens
	// connections, so they must not be able to repeat it at will.
	freshFor = time.Minute
	// examineTimeout leaves time to answer within a call's usual limit.
	examineTimeout = 20 * time.Second
	lockPoll       = 50 * time.Millisecond
)

// Options connect the tools to their site.
type Options struct {
	Language madoguchi.Language
	Examine  func(context.Context) *check.Report
	// StateDir returns the folder through which processes share an examination.
	StateDir func() (string, error)
	Listing  func() *madoguchi.Listing
}

// Add adds doctor and capabilities.
func Add(s *madoguchi.Server, o Options) error {
	return cmp.Or(
		madoguchi.AddTool(s, madoguchi.Tool{
			Name: "doctor", Title: o.Language.Pick("Examine the server", "サーバーを診断"), Category: "diagnostic", Access: madoguchi.Access{Private: true},
			Description: "Examines this server's state folder, store, tables, databases, notification targets, font and holiday data. " +
				"Each finding is ok, warning or error, with its remedy. Nothing is sent or changed. " +
				"Paths and causes are not given on the network; the command `madoguchi check` shows them.",
		}, o.doctor),
		madoguchi.AddTool(s, madoguchi.Tool{
			Name: "capabilities", Title: o.Language.Pick("What the server can do", "サーバーの機能"), Category: "diagnostic",
			Description: "Tells this server's name and version, the caller's tools by toolset with the risk of each, and the limits on calls.",
		}, o.capabilities),
	)
}

type diagnosis struct {
	Status   check.Status    `json:"status" enum:"ok,warning,error" jsonschema:"The worst of the findings."`
	Checked  time.Time       `json:"checked_at" jsonschema:"On the network, up to a minute ago."`
	Findings []check.Finding `json:"findings"`
}

func diagnose(r *check.Report) diagnosis {
	d := diagnosis{r.Status(), time.Now().UTC().Truncate(time.Second), nil}
	for _, f := range r.Findings { // by value, so that the schema does not allow null
		d.Findings = append(d.Findings, *f)
	}
	return d
}

func (o Options) examine(ctx context.Context) diagnosis {
	ctx, cancel := context.WithTimeout(ctx, examineTimeout)
	defer cancel()
	return diagnose(o.Examine(ctx))
}

func (o Options) doctor(ctx context.Context, _ struct{}) (diagnosis, error) {
	if madoguchi.CallerOf(ctx).Local {
		return o.examine(ctx), nil
	}
	d, err := o.shared(ctx)
	if err == nil || ctx.Err() != nil {
		return d, err
	}
	r := &check.Report{Language: o.Language}
	r.Fail("state folder", "cannot be written, so nothing else was examined", "書き込めないため、ほかの項目は診断していません").
		Fix("Fix its permissions, or free some disk space.", "権限とディスクの空きを確認してください。")
	return diagnose(r), nil
}

// shared gives the latest examination, without details, and makes one if it is due.
func (o Options) shared(ctx context.Context) (d diagnosis, err error) {
	dir, err := o.StateDir()
	if err != nil {
		return d, err
	}
	lock, file := flock.New(filepath.Join(dir, "doctor.lock")), filepath.Join(dir, "doctor.json")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return d, err
	}
	defer func() { _ = lock.Unlock() }() // the system releases it at the latest
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &d) == nil && time.Since(d.Checked).Abs() < freshFor {
		return d, nil
	}
	// The turn is used up first, so that neither a full disk nor a process that
	// is ended halfway gives another.
	r := &check.Report{Language: o.Language}
	r.Warn("doctor", "the last examination did not finish", "前回の診断が完了しませんでした").Fix("Try again in a minute.", "1 分後にもう一度試してください。")
	if err := save(file, diagnose(r)); err != nil {
		return d, err
	}
	// The examination is shared, so it is neither cancelled with this call nor limited by its access.
	d = o.examine(context.Background()) //nolint:contextcheck // see above
	for i := range d.Findings {
		d.Findings[i].Detail = ""
	}
	return d, save(file, d)
}

func save(file string, d diagnosis) error {
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}
