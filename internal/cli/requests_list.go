package cli

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// selectingCommand makes a command that works on the requests that its flags pick.
func (p *program) selectingCommand(use, short string, run func(*ownerCommand, []store.Request) error) *cobra.Command {
	var filter store.Filter
	var status string
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: p.withStore(func(o *ownerCommand, _ []string) (err error) {
			if status != "" {
				if filter.Status, err = o.status(status); err != nil {
					return err
				}
			}
			requests, err := o.store.Requests(o.Context(), filter)
			if err != nil {
				return err
			}
			if len(requests) == 0 && filter.Form != "" && o.cfg.Forms.Get(filter.Form) == nil {
				return o.cfg.At("forms").Unknown("form", "フォーム", filter.Form, o.cfg.Forms.Names())
			}
			return run(o, requests)
		}),
	}
	cmd.Flags().StringVar(&filter.Form, "form", "", "only the requests of this `FORM`")
	cmd.Flags().StringVar(&status, "status", "", "only those with this `STATUS`: new, contacted, done or spam")
	cmd.Flags().IntVar(&filter.Limit, "limit", 0, "only the newest `N`")
	return cmd
}

func (p *program) listRequestsCommand() *cobra.Command {
	var asJSON bool
	cmd := p.selectingCommand("list", "List requests, newest first", func(o *ownerCommand, requests []store.Request) error {
		undelivered, err := o.store.Undelivered(o.Context())
		if err != nil {
			return err
		}
		if asJSON {
			records := make([]form.Record, len(requests))
			for i, r := range requests {
				records[i] = form.RecordOf(r)
				records[i].Undelivered = undelivered.Of(r)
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

func (o *ownerCommand) printRequest(r store.Request, undelivered []store.Notification) {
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
		case n.GaveUp():
			o.Println(o.language.Sprintf("  ! gave up notifying %s (`madoguchi requests retry` tries again): %s",
				"  ! %s への通知を断念しました（`madoguchi requests retry` で再送できます）: %s", n.Target, n.LastError))
		case n.LastError != "":
			o.Println(o.language.Sprintf("  ! could not notify %s, and will try again: %s", "  ! %s に通知できませんでした。再送します: %s", n.Target, n.LastError))
		case n.Digest != "":
			o.Println(o.language.Sprintf("  > waits for the day's digest to %s", "  > %s へのまとめ通知を待っています", n.Target))
		default:
			o.Println(o.language.Sprintf("  > not yet sent to %s; serve, stdio or work sends it", "  > %s への通知は送信待ちです（serve、stdio、work が送信します）", n.Target))
		}
	}
	fmt.Fprintln(out)
}

func (p *program) exportRequestsCommand() *cobra.Command {
	var output string
	cmd := p.selectingCommand("export", "Write requests as CSV for Excel", func(o *ownerCommand, requests []store.Request) error {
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
