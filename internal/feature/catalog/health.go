package catalog

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

// Status fetches, and waits for a file that was only just saved, unless a server is asked.
func (s *Set) Status(ctx context.Context, name string) (Status, error) {
	if s.site.Mode == site.Command {
		return s.catalogs[name].Fetch(ctx)
	}
	return s.catalogs[name].Status(ctx)
}

func (s *Set) examineCatalogs(ctx context.Context, r *check.Report) {
	for _, entry := range s.site.Config.Catalogs {
		if entry.Off() && !s.formUses(entry.Key) {
			continue
		}
		r.About(new(entry.Guard()))
		subject := "catalog " + entry.Key
		status, err := s.Status(ctx, entry.Key)
		const en, ja = "Fix the table, or its entry in the config.", "表か、その設定を直してください。"
		switch {
		case err != nil:
			r.Fail(subject, "cannot be read", "読み込めません").Because(errors.Join(err, errors.Unwrap(err))).Fix(en, ja)
		case status.Held:
			r.Fail(subject, "the newest table is held back; the last good one is being served",
				"最新の表の反映を保留し、直前の表を使っています").
				Because(status.Problem).
				Fix("Fix the table, or run `madoguchi accept %s`.", "表を直すか、`madoguchi accept %s` を実行してください。", entry.Key)
		case status.Problem != nil:
			r.Fail(subject, "the newest table cannot be read; the last good one is being served",
				"最新の表を読み込めず、直前の表を使っています").Because(status.Problem).Fix(en, ja)
		case len(status.Notes) > 0:
			r.Warn(subject, "%d items in %d rows, with something skipped or assumed",
				"%d 品目、%d 行。読み飛ばした行や、推測した箇所があります", status.Items, status.Rows).
				With(status.Notes...).Fix("See that each such place is meant, and else fix the table.", "意図どおりか確認し、違っていれば表を直してください。")
		default:
			r.Pass(subject, "%d items in %d rows", "%d 品目、%d 行", status.Items, status.Rows)
		}
		if len(status.SheetNotes) > 0 && entry.SheetNotes == nil {
			r.Warn(subject, "the sheet has captions or footnotes, and callers are only told that there are further conditions",
				"表に見出しや注記があります。お客様には、ほかにも条件があることだけを伝えています").With(status.SheetNotes...).
				Fix("May customers read them? If so write `sheet_notes: true`, and if they do not concern customers, `sheet_notes: false`.",
					"お客様に見せてもよいですか。よければ `sheet_notes: true`、お客様に関係がなければ `sheet_notes: false` と書いてください。")
		}
	}
}

// AliasChecks returns a check for each alias made in the console: a search for the
// word finds its item. It makes no store.
func (s *Set) AliasChecks(ctx context.Context) ([]config.Check, error) {
	current, err := s.overlay.Sync(ctx)
	if err != nil {
		return nil, err
	}
	var checks []config.Check
	for _, alias := range current.Aliases {
		entry := s.site.Config.Catalogs.Get(alias.Catalog)
		if entry == nil || s.site.Server.Listing().Tool(entry.SearchTool()) == nil {
			continue
		}
		arguments, err := json.Marshal(map[string]string{"query": alias.Word})
		if err != nil {
			return nil, err
		}
		checks = append(checks, config.Check{Tool: entry.SearchTool(), Arguments: arguments, Finds: []string{alias.Target}})
	}
	return checks, nil
}

// UnbundledChanges names, for the owner, what was changed in this machine's own
// console. That is in the store, which no bundle holds.
func (s *Set) UnbundledChanges(ctx context.Context) (notes []string) {
	if s.site.Config.Store != "" || !s.site.Store.Exists() { // the host shares a store on the network
		return nil
	}
	aliases, _ := s.AliasChecks(ctx) // a store that cannot be read has nothing to bring
	if len(aliases) > 0 {
		notes = append(notes, s.site.Config.Language.Pick(
			"The aliases made in this machine's console stay behind; add them to the alias file.",
			"このパソコンの管理画面で登録した別名は、サーバーに送られません。別名の表に書き足してください。"))
	}
	for _, entry := range s.site.Config.Catalogs {
		if s.catalogs[entry.Key].Source().Remote() {
			continue
		}
		if status, err := s.Status(ctx, entry.Key); err == nil && status.Uploaded && !s.isAccepted(ctx, entry.Key) {
			notes = append(notes, s.site.Config.Language.Sprintf(
				"The table uploaded in this machine's console stays behind, and the host will serve the older %[1]s. "+
					"Save the new table as %[1]s, and make the bundle again.",
				"このパソコンの管理画面で公開した価格表はサーバーに送られず、古い %[1]s が使われます。"+
					"新しい表を %[1]s として保存し、bundle を作り直してください。",
				filepath.Base(string(entry.File))))
		}
	}
	return notes
}

// isAccepted reports whether a catalog's newest upload is only a copy of its file.
func (s *Set) isAccepted(ctx context.Context, name string) bool {
	return strings.HasPrefix(s.catalogs[name].look(ctx).upload.overFile, acceptedPrefix)
}

func (s *Set) formUses(name string) bool {
	return slices.ContainsFunc(s.site.Config.Forms, func(f config.Form) bool { return usesCatalog(f, name) })
}

func usesCatalog(f config.Form, name string) bool {
	return !f.Off() && slices.ContainsFunc(f.Fields, func(field config.FormField) bool { return slices.Contains(field.Catalogs, name) })
}
