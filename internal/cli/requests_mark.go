package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
)

func (p *program) markRequestsCommand() *cobra.Command {
	var picked selection
	var all bool
	cmd := &cobra.Command{
		Use:   "mark [RECEIPT...] STATUS",
		Short: "Mark requests as new, contacted, done or spam",
		Long: `Mark requests as new, contacted, done or spam. Name them by receipt, or pick
many with the flags of list, which shows what they pick. The flags pick among
new requests unless --status says otherwise.`,
		Example: `  madoguchi requests mark R-7K3M9-QXA2B done
  madoguchi requests mark spam --since "2027-01-04 09:00" --until "2027-01-04 09:05"`,
		Args: cobra.MinimumNArgs(1),
		RunE: p.withStore(func(o *ownerCommand, args []string) error {
			receipts := args[:len(args)-1]
			status, err := o.status(args[len(receipts)])
			if err != nil {
				return err
			}
			byFlags := all || picked != selection{}
			if byFlags == (len(receipts) > 0) {
				return errors.New(o.language.Pick(
					"name the requests either by receipt, or with flags such as --since, --containing or --all",
					"受付番号か、--since、--containing、--all などのフラグのどちらかで依頼を指定してください"))
			}
			if byFlags {
				return o.markPicked(picked, status)
			}
			return o.markByReceipt(receipts, status)
		}),
	}
	picked.addFlags(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "every new request")
	return cmd
}

func (o *ownerCommand) markPicked(picked selection, status form.Status) error {
	if picked.status == "" {
		picked.status = string(form.StatusNew)
	}
	requests, err := o.pick(picked)
	if err == nil {
		err = o.forms.Mark(o.Context(), o.owner, status, requests...)
	}
	if err == nil {
		o.Println(o.language.Sprintf("Marked as %s: %d.", "「%s」に変更しました（%d 件）。", form.StatusName(status, o.language), len(requests)))
	}
	return err
}

func (o *ownerCommand) markByReceipt(receipts []string, status form.Status) (err error) {
	requests := make([]form.Request, len(receipts))
	for i, receipt := range receipts {
		if requests[i], err = o.request(receipt); err != nil {
			return err
		}
	}
	if err := o.forms.Mark(o.Context(), o.owner, status, requests...); err != nil {
		return err
	}
	for _, r := range requests {
		if r.Status != form.StatusCancelled { // which is final
			r.Status = status
		}
		o.Println(r.Receipt, form.StatusName(r.Status, o.language))
	}
	return nil
}
