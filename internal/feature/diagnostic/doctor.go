// Package diagnostic holds the tools by which a server describes itself.
//
// capabilities tells what the caller may use. doctor runs every feature's health
// check. Since that opens connections, network callers share one examination a
// minute, through a file that all processes see, and get it without its details.
// Each is told only of the data that they may have.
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

// An examination is a diagnosis before it is narrowed to one caller.
type examination struct {
	Whole  diagnosis          `json:"whole"`
	Guards []*madoguchi.Guard `json:"guards"` // one for each finding
}

func diagnose(r *check.Report) examination {
	e := examination{Whole: diagnosis{r.Status(), time.Now().UTC().Truncate(time.Second), nil}}
	for _, f := range r.Findings { // by value, so that the schema does not allow null
		e.Whole.Findings, e.Guards = append(e.Whole.Findings, *f), append(e.Guards, f.Guard())
	}
	return e
}

// narrow leaves out the findings on data that the caller may not have. If any of
// those is a problem, one finding says so and names nothing.
func (o Options) narrow(ctx context.Context, e examination) diagnosis {
	d := diagnosis{Status: e.Whole.Status, Checked: e.Whole.Checked}
	var hidden check.Report
	for i, f := range e.Whole.Findings {
		if guard := e.Guards[i]; guard == nil || guard.Check(ctx) == nil {
			d.Findings = append(d.Findings, f)
		} else {
			hidden.Findings = append(hidden.Findings, &f)
		}
	}
	if status := hidden.Status(); status != check.OK {
		r := check.Report{Language: o.Language}
		d.Findings = append(d.Findings, *r.Add(status, "private",
			"something that this caller may not use needs attention", "この呼び出し元が利用できない項目に問題があります").
			Fix("`madoguchi check` names it.", "内容は `madoguchi check` で確認できます。"))
	}
	return d
}

func (o Options) examine(ctx context.Context) examination {
	ctx, cancel := context.WithTimeout(ctx, examineTimeout)
	defer cancel()
	return diagnose(o.Examine(ctx))
}

func (o Options) doctor(ctx context.Context, _ struct{}) (diagnosis, error) {
	if madoguchi.CallerOf(ctx).Local {
		return o.examine(ctx).Whole, nil
	}
	e, err := o.shared(ctx)
	if err == nil || ctx.Err() != nil {
		return o.narrow(ctx, e), err
	}
	r := &check.Report{Language: o.Language}
	r.Fail("state folder", "cannot be written, so nothing else was examined", "書き込めないため、ほかの項目は診断していません").
		Fix("Fix its permissions, or free some disk space.", "権限とディスクの空きを確認してください。")
	return diagnose(r).Whole, nil
}

// shared gives the latest examination, without details, and makes one if it is due.
func (o Options) shared(ctx context.Context) (e examination, err error) {
	dir, err := o.StateDir()
	if err != nil {
		return e, err
	}
	lock, file := flock.New(filepath.Join(dir, "doctor.lock")), filepath.Join(dir, "doctor.json")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return e, err
	}
	defer func() { _ = lock.Unlock() }() // the system releases it at the latest
	var last examination
	text, err := os.ReadFile(file)
	isWhole := err == nil && json.Unmarshal(text, &last) == nil && len(last.Guards) == len(last.Whole.Findings)
	if isWhole && time.Since(last.Whole.Checked).Abs() < freshFor {
		return last, nil
	}
	// The turn is used up first, so that neither a full disk nor a process that
	// is ended halfway gives another.
	r := &check.Report{Language: o.Language}
	r.Warn("doctor", "the last examination did not finish", "前回の診断が完了しませんでした").Fix("Try again in a minute.", "1 分後にもう一度試してください。")
	if err := save(file, diagnose(r)); err != nil {
		return e, err
	}
	// The examination is shared, so it is neither cancelled with this call nor limited by its access.
	e = o.examine(context.Background()) //nolint:contextcheck // see above
	for i := range e.Whole.Findings {
		e.Whole.Findings[i].Detail = ""
	}
	return e, save(file, e)
}

func save(file string, e examination) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}
