// Package check judges a site: the config's checks, and the rules of assistant
// hosts. Its [Report] is what check, smoke, publish and the doctor tool all give.
//
// A [Case] is run through a [Caller], so the same cases are judged the same way
// on this machine and against a deployed server. Only a tool that is [Callable]
// is ever called.
package check

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
)

// Status is how a finding turned out.
type Status string

// The statuses. Only Error fails a command.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Error   Status = "error"
)

// Finding is one thing that was looked at.
type Finding struct {
	Subject string `json:"subject"`
	Status  Status `json:"status" enum:"ok,warning,error"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitzero"`
	// Detail may hold paths, addresses and cells, so only the owner may see it.
	Detail string `json:"detail,omitzero"`

	language madoguchi.Language
	guard    *madoguchi.Guard
}

// Guard says who may hear of the finding on the network. It is nil if any caller may.
func (f *Finding) Guard() *madoguchi.Guard { return f.guard }

// Fix says what to do about the finding.
func (f *Finding) Fix(en, ja string, args ...any) *Finding {
	f.Remedy = fmt.Sprintf(f.language.Pick(en, ja), args...)
	return f
}

// Because gives the owner the cause.
func (f *Finding) Because(cause error) *Finding { return f.With(cause.Error()) }

// With gives the owner details, one to a line.
func (f *Finding) With(details ...string) *Finding {
	f.Detail = strings.Join(details, "\n")
	return f
}

// Report gathers findings in one language.
type Report struct {
	Language madoguchi.Language
	Findings []*Finding

	guard *madoguchi.Guard
}

// About says whose data the next findings concern, until it is called again. They
// name and count it, so a caller who may not have the data is not told of them.
// nil ends that.
func (r *Report) About(guard *madoguchi.Guard) { r.guard = guard }

// Pass records that something is as it should be. Both formats take the same arguments.
func (r *Report) Pass(subject, en, ja string, args ...any) *Finding {
	return r.Add(OK, subject, en, ja, args...)
}

// Warn records something that works, but deserves a look.
func (r *Report) Warn(subject, en, ja string, args ...any) *Finding {
	return r.Add(Warning, subject, en, ja, args...)
}

// Fail records something that must be fixed.
func (r *Report) Fail(subject, en, ja string, args ...any) *Finding {
	return r.Add(Error, subject, en, ja, args...)
}

// Add records a finding of any status.
func (r *Report) Add(status Status, subject, en, ja string, args ...any) *Finding {
	f := &Finding{Subject: subject, Status: status, Message: fmt.Sprintf(r.Language.Pick(en, ja), args...)}
	f.language, f.guard = r.Language, r.guard
	r.Findings = append(r.Findings, f)
	return f
}

// Status returns the worst of the findings'.
func (r *Report) Status() Status {
	for _, status := range []Status{Error, Warning} {
		if slices.ContainsFunc(r.Findings, func(f *Finding) bool { return f.Status == status }) {
			return status
		}
	}
	return OK
}

// Failed reports whether anything must be fixed.
func (r *Report) Failed() bool { return r.Status() == Error }

// Redact rewrites every text, as to take secrets out.
func (r *Report) Redact(redact func(string) string) {
	for _, f := range r.Findings {
		f.Subject, f.Message, f.Remedy, f.Detail = redact(f.Subject), redact(f.Message), redact(f.Remedy), redact(f.Detail)
	}
}

// Print writes the findings for a person, and then their tally.
func (r *Report) Print(w io.Writer) {
	const indent = "\n         "
	tally := map[Status]int{}
	for _, f := range r.Findings {
		tally[f.Status]++
		text := f.Subject + ": " + f.Message
		if f.Detail != "" {
			text += "\n" + f.Detail
		}
		if f.Remedy != "" {
			text += "\n→ " + f.Remedy
		}
		_, _ = fmt.Fprintf(w, "%-8s %s\n", f.Status, strings.ReplaceAll(printable(text), "\n", indent))
	}
	_, _ = fmt.Fprintf(w, r.Language.Pick("\nErrors: %d, warnings: %d, ok: %d\n", "\nエラー %d 件、警告 %d 件、正常 %d 件\n"), tally[Error], tally[Warning], tally[OK])
}

// printable keeps a table's or a server's text from commanding the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Clip shortens text to at most limit characters.
func Clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
