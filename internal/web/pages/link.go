package pages

import (
	"context"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi"
)

// LinkPath stands before the secret of a confirmation link.
const LinkPath = "/confirm/"

// Links finds the call behind a link's secret, or nil.
type Links func(ctx context.Context, secret string) (*madoguchi.Pending, error)

// MountLinks adds the page on which a person confirms what an assistant prepared.
// The link is the credential: whoever has it acts as the caller who asked for it.
func MountLinks(mux *http.ServeMux, options Options, links Links) {
	p := newPages(options)
	p.handle(mux, "GET "+LinkPath+"{secret}", func(v *Visit) { p.confirm(v, links, "") })
	p.handle(mux, "POST "+LinkPath+"{secret}", func(v *Visit) {
		if values, ok := p.readForm(v); ok {
			p.confirm(v, links, values.Get(tokenArgument))
		}
	})
}

// confirm without a token only previews, or repeats the result of a link that was used.
func (p *pages) confirm(v *Visit, links Links, token string) {
	secret := v.R.PathValue("secret")
	pending, err := links(v.ctx(), secret)
	if err != nil {
		p.Site.Log.Error("a confirmation link was not read", "error", err)
		p.Site.Fail(v.W, v.R, http.StatusServiceUnavailable, p.Language.Pick(
			"The link cannot be read just now. Please try again later.", "現在、リンクの内容を読み込めません。しばらくしてからお試しください。"))
		return
	}
	var tool *madoguchi.ToolInfo
	if pending != nil {
		pending.Caller.Address = v.caller.Address
		v.caller = pending.Caller
		tool = v.Tool(pending.Tool)
	}
	// If the owner has lowered the risk since, merely opening the link would act.
	if tool == nil || tool.Risk != madoguchi.Confirm {
		title := p.Language.Pick("This link can no longer be used", "このリンクは使えなくなりました")
		p.Site.Tell(v.W, v.R, http.StatusNotFound, title, p.Language.Pick(
			"This link is wrong or has expired; a link lasts an hour. If you got a receipt, your request stands, "+
				"and need not be sent again. If not, ask your assistant for a new link.",
			"このリンクは正しくないか、有効期限（1 時間）が切れています。すでに受付が完了している場合、ご依頼は有効ですので、送り直す必要はありません。"+
				"まだの場合は、アシスタントに新しいリンクを頼んでください。"))
		return
	}
	p.act(v, action{tool: tool, arguments: pending.Arguments, to: LinkPath + secret, pendingID: pending.ID}, token)
}
