package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/outbox"
)

// A selection is the flags that pick requests.
type selection struct {
	filter               form.Filter
	status, since, until string
}

func (s *selection) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.filter.Form, "form", "", "only the requests of this `FORM`")
	cmd.Flags().StringVar(&s.status, "status", "", "only those with this `STATUS`: new, contacted, done or spam")
	cmd.Flags().StringVar(&s.since, "since", "", "only those from this day or minute on: `TIME` is 2027-01-04 or \"2027-01-04 09:30\"")
	cmd.Flags().StringVar(&s.until, "until", "", "only those up to the end of this `TIME`")
	cmd.Flags().StringVar(&s.filter.Containing, "containing", "", "only those with this `TEXT` in an answer")
	cmd.Flags().IntVar(&s.filter.Limit, "limit", 0, "only the newest `N`")
}

func (o *ownerCommand) pick(s selection) (requests []form.Request, err error) {
	if s.status != "" {
		if s.filter.Status, err = o.status(s.status, form.StatusCancelled); err != nil {
			return nil, err
		}
	}
	if err := s.filter.SetPeriod(s.since, s.until); err != nil {
		return nil, errors.New(bilingual.Of(err).In(o.language))
	}
	requests, err = o.forms.Requests(o.Context(), s.filter)
	unknownForm := s.filter.Form != "" && o.cfg.Forms.Get(s.filter.Form) == nil
	if err == nil && len(requests) == 0 && unknownForm {
		err = o.cfg.At("forms").Unknown("form", "フォーム", s.filter.Form, o.cfg.Forms.Names())
	}
	return requests, err
}

// selectingCommand makes a command that works on the requests that its flags pick.
func (p *program) selectingCommand(use, short string, run func(*ownerCommand, []form.Request) error) *cobra.Command {
	var picked selection
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: p.withStore(func(o *ownerCommand, _ []string) error {
			requests, err := o.pick(picked)
			if err != nil {
				return err
			}
			return run(o, requests)
		}),
	}
	picked.addFlags(cmd)
	return cmd
}

func (p *program) listRequestsCommand() *cobra.Command {
	var asJSON bool
	cmd := p.selectingCommand("list", "List requests, newest first", func(o *ownerCommand, requests []form.Request) error {
		undelivered, err := o.forms.Undelivered(o.Context())
		if err != nil {
			return err
		}
		if asJSON {
			records := make([]form.Record, len(requests))
			for i, r := range requests {
				records[i] = form.RecordOf(r, undelivered.Of(r))
			}
			text, err := json.Marshal(records, json.Deterministic(true))
			if err != nil {
				return err
			}
			return printJSON(o.Command, text)
		}
		for _, r := range requests {
			o.printRequest(r, undelivered.Of(r))
		}
		if len(requests) == 0 {
			o.Println(o.language.Sprintf("No requests.", "依頼はありません。"))
		}
		return nil
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (o *ownerCommand) printRequest(r form.Request, undelivered []outbox.Pending) {
	out := o.OutOrStdout()
	fmt.Fprintf(out, "%s  %s  %s  %s\n", r.Receipt, form.LocalTime(r.Created), r.Form, form.StatusName(r.Status, o.language))
	for line := range strings.Lines(form.Describe(r.Answers)) {
		fmt.Fprint(out, "  ", line)
	}
	if r.Note != "" {
		o.Println(o.language.Sprintf("  > your note: %s", "  > メモ: %s", r.Note))
	}
	if !r.Erased.IsZero() {
		o.Println(o.language.Sprintf("  > personal data erased on %s", "  > 個人情報は %s に消去しました", form.LocalTime(r.Erased)))
	}
	for _, n := range undelivered {
		switch {
		case n.Parked():
			o.Println(o.language.Sprintf("  ! %s is parked (correct its address, or run `madoguchi requests retry`): %s",
				"  ! %s への送信は保留中です（アドレスを直すか、`madoguchi requests retry` で再送してください）: %s", n.Target, n.LastError))
		case n.GaveUp():
			o.Println(o.language.Sprintf("  ! gave up notifying %s (`madoguchi requests retry` tries again): %s",
				"  ! %s への通知を断念しました（`madoguchi requests retry` で再送できます）: %s", n.Target, n.LastError))
		case n.Failed():
			o.Println(o.language.Sprintf("  ! could not notify %s, and will try again: %s", "  ! %s に通知できませんでした。再送します: %s", n.Target, n.LastError))
		case r.Digest != "":
			o.Println(o.language.Sprintf("  > waits for a digest to %s", "  > %s へのまとめ通知を待っています", n.Target))
		default:
			o.Println(o.language.Sprintf("  > not yet sent to %s; serve, stdio or work sends it", "  > %s への通知は送信待ちです（serve、stdio、work が送信します）", n.Target))
		}
	}
	fmt.Fprintln(out)
}

func (p *program) exportRequestsCommand() *cobra.Command {
	var output string
	cmd := p.selectingCommand("export", "Write requests as CSV for Excel", func(o *ownerCommand, requests []form.Request) error {
		if output == "" {
			return form.Export(o.OutOrStdout(), requests, o.language)
		}
		var table bytes.Buffer
		if err := form.Export(&table, requests, o.language); err != nil {
			return err
		}
		return os.WriteFile(output, table.Bytes(), 0o600)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`, which is safer than a redirection in PowerShell")
	return cmd
}
