package madoguchi

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
)

// A View is a page that a host with MCP Apps shows in the chat, beside a tool's
// result. The host hands it the call's arguments and result. Other hosts show
// only the result, so that must be complete by itself.
type View struct {
	// HTML is one whole document. Its scripts and styles are inline, unless they
	// come from ResourceOrigins.
	HTML string

	// The host lets the view reach only these origins, such as https://cdn.example.
	ResourceOrigins []string // for pictures, and also scripts, styles and fonts
	ConnectOrigins  []string // for fetch and WebSocket

	// Domain is the specification's ui.domain, whose form depends on the host.
	// ChatGPTDomain is the origin that ChatGPT's review asks for. Both may be empty.
	Domain, ChatGPTDomain string
}

const (
	viewScheme   = "ui://"
	viewMIMEType = "text/html;profile=mcp-app"
)

// ViewURI returns the resource that holds a tool's view, or "" if the tool has
// none for this caller. Hosts cache a view by its URI, which therefore ends in a
// hash of the view.
func (l *Listing) ViewURI(ctx context.Context, caller *Caller, tool *ToolInfo) string {
	if tool.View == nil || !l.Allows(caller, tool.Access) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, detailsTimeout)
	defer cancel()
	var contents ResourceContents
	if err := guard(func() (err error) { contents, err = tool.View(ctx).contents(); return err }); err != nil {
		l.options.Logger.Error("a tool's view failed", "name", tool.Name, "cause", err)
		return ""
	}
	hash := sha256.New()
	hash.Write(contents.Meta)
	_, _ = io.WriteString(hash, contents.Text) // a hash never fails
	return viewScheme + tool.Name + "/" + hex.EncodeToString(hash.Sum(nil)[:8]) + ".html"
}

// findView returns the resource for a view's URI, or nil. It ignores the hash, so
// that a host with an older list of tools gets the present view.
func (l *Listing) findView(uri string) *ResourceInfo {
	path, isView := strings.CutPrefix(uri, viewScheme)
	name, _, _ := strings.Cut(path, "/")
	tool := l.tools[name]
	if !isView || tool == nil || tool.View == nil {
		return nil
	}
	return &ResourceInfo{
		Resource: Resource{URI: viewScheme + name, Name: name, MIMEType: viewMIMEType, Access: tool.Access},
		read:     func(ctx context.Context, _ Args) (ResourceContents, error) { return tool.View(ctx).contents() },
	}
}

func (v View) contents() (ResourceContents, error) {
	if v.HTML == "" {
		return ResourceContents{}, errors.New("the view has no HTML")
	}
	var meta struct {
		UI struct {
			CSP struct {
				Resource []string `json:"resourceDomains"`
				Connect  []string `json:"connectDomains"`
			} `json:"csp"`
			Domain string `json:"domain,omitzero"`
			Border bool   `json:"prefersBorder"`
		} `json:"ui"`
		ChatGPTDomain string `json:"openai/widgetDomain,omitzero"`
	}
	meta.UI.CSP.Resource, meta.UI.CSP.Connect = v.ResourceOrigins, v.ConnectOrigins
	meta.UI.Domain, meta.UI.Border, meta.ChatGPTDomain = v.Domain, true, v.ChatGPTDomain
	encoded, err := json.Marshal(&meta)
	return ResourceContents{Text: v.HTML, Meta: encoded}, err
}
