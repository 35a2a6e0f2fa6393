package pdf

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/invoice"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/refusal"
)

// The name in pdf.issuer is guarded like data, and no setting makes it public.
// A caller who may not use it gets no invoice, and no other document that prints
// the name or the registration number. Since pictures, uploaded files and
// look-alike letters cannot be read for it, such a caller also gets no download
// link: nothing that they make is ever served from the issuer's own address.

// checkIssuer returns nil if the caller may speak in the issuer's name.
func (t *Toolset) checkIssuer(ctx context.Context) error {
	if t.config.Issuer == nil {
		return nil
	}
	return t.issuerGuard.Check(ctx)
}

// checkWording refuses text that names the issuer, from a caller who may not.
func (t *Toolset) checkWording(ctx context.Context, text string) error {
	if t.checkIssuer(ctx) == nil {
		return nil
	}
	text = lettersOf(text)
	companyForms := strings.NewReplacer("株式会社", "", "有限会社", "", "合同会社", "", "(株)", "", "(有)", "")
	name := companyForms.Replace(fold.Key(t.config.Issuer.Name))
	for _, mark := range []string{name, strings.TrimPrefix(t.config.Issuer.Registration, "T")} {
		if mark = lettersOf(mark); mark != "" && strings.Contains(text, mark) {
			return refusal.New(refusal.Invalid,
				"Only its staff can make a document that bears this business's name or registration number. Leave them out, or ask the business.",
				"この事業者の名称や登録番号が入った書類は、スタッフだけが作成できます。それらを除くか、事業者にご依頼ください。")
		}
	}
	return nil
}

// lettersOf drops what could be put inside a name without hiding it from a reader.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, fold.Key(text))
}

// recordIssue puts a document in the audit trail and on the call's audit line.
// If that fails, the document must not be handed over.
func (t *Toolset) recordIssue(ctx context.Context, inv invoice.Invoice, total int64) error {
	note := fmt.Sprintf("kind=%s number=%q total=%d", inv.Kind, inv.Number, total)
	if err := t.audit(ctx, invoiceTool, note); err != nil {
		return t.language.Errorf(madoguchi.Unavailable,
			"The document cannot be recorded just now, so it was not issued. Try again later.",
			"現在、発行の記録を残せないため、書類を発行していません。しばらくしてからお試しください。").Because(err)
	}
	madoguchi.AuditNote(ctx, note)
	return nil
}
