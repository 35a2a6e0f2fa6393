package smoke

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
)

// protocols connects in both eras, and runs the checks in the newest that works.
func (t *test) protocols(ctx context.Context) {
	var working string
	var offered offer
	for _, revision := range []string{legacy, modern} {
		o, err := t.connect(ctx, revision)
		if errors.Is(err, errNeedsKey) {
			t.needsKey()
			t.assistants(ctx)
			return
		}
		if err == nil {
			working, offered = revision, o
			err = t.tryOneCall(ctx, revision, o)
		}
		if t.record("MCP "+revision, err) {
			t.Pass("MCP "+revision, "connects, and lists %d tools", "接続でき、ツールが %d 個あります", len(o.Tools))
		}
	}
	if working == "" {
		return
	}
	t.assistants(ctx)
	t.compareListing(offered)
	t.Run(ctx, t.Cases, t.Listing, func(ctx context.Context, tool string, arguments jsontext.Value) (jsontext.Value, error) {
		if err := t.mayCall(offered, tool); err != nil {
			return nil, err
		}
		return t.call(ctx, working, tool, arguments)
	})
}

func (t *test) needsKey() {
	if t.Config.Private {
		t.Warn("MCP", "the server asks for credentials, so its version, data and tools were not checked", "サーバーが認証を求めるため、バージョン、データ、ツールは確認していません").
			Fix(giveKey, giveKeyJA)
	} else {
		t.differs("MCP", "the server asks for credentials, which the local config does not", "サーバーが認証を求めています。手元の設定とは違います")
	}
}

// tryOneCall shows that a call gets through in this era, whatever its result.
func (t *test) tryOneCall(ctx context.Context, revision string, o offer) error {
	for _, c := range t.Cases {
		if tool := t.Listing.Tool(c.Tool); tool != nil && check.Callable(tool) && t.mayCall(o, c.Tool) == nil {
			return t.request(ctx, revision, "tools/call", params{Name: c.Tool, Arguments: jsontext.Value(c.Arguments)}, &struct{}{})
		}
	}
	return nil
}

func (o offer) tool(name string) *listedTool {
	if i := slices.IndexFunc(o.Tools, func(tool listedTool) bool { return tool.Name == name }); i >= 0 {
		return &o.Tools[i]
	}
	return nil
}

// mayCall also takes the server's word, since its config may not be the local one.
func (t *test) mayCall(o offer, name string) error {
	switch tool := o.tool(name); {
	case tool == nil && !t.isPublic(t.Listing.Tool(name)):
		return check.Skip(t.Language.Pick("the tool is not listed. "+giveKey, "ツールが一覧にありません。"+giveKeyJA))
	case tool == nil:
		return errors.New(t.Language.Pick("the server has no such tool", "サーバーにこのツールがありません"))
	case !tool.Hints.ReadOnly:
		return check.Skip(t.Language.Pick("on the server this tool writes", "サーバーでは書き込みを伴うツールです"))
	}
	return nil
}

func (t *test) isPublic(tool *madoguchi.ToolInfo) bool {
	return t.Listing.Allows(&madoguchi.Caller{}, tool.Access)
}

func (t *test) compareListing(o offer) {
	var differing, exposed []string
	if o.Instructions != t.Listing.Options().Instructions {
		differing = append(differing, "instructions")
	}
	for _, local := range t.Listing.Tools {
		switch listed := o.tool(local.Name); {
		case listed == nil && !t.isPublic(local):
		case listed != nil && !t.isPublic(local) && t.Key == "":
			exposed = append(exposed, local.Name)
		case listed == nil || !listed.declares(local):
			differing = append(differing, local.Name)
		}
	}
	for _, listed := range o.Tools {
		if t.Listing.Tool(listed.Name) == nil {
			differing = append(differing, check.Clip(listed.Name, 64))
		}
	}
	if exposed != nil {
		t.differs("tools", "private here, but open to everybody on the server: %s", "手元では非公開ですが、サーバーでは誰でも使えます: %s", strings.Join(exposed, ", "))
	}
	if differing != nil {
		t.differs("tools", "these differ from the local config: %s", "次のものが手元の設定と違います: %s", strings.Join(differing, ", "))
	}
	if exposed == nil && differing == nil {
		t.Pass("tools", "are declared as here", "手元の設定と同じです")
	}
}

func (l *listedTool) declares(local *madoguchi.ToolInfo) bool {
	input, _ := local.Schemas()
	// Details come from the data, which is compared by itself.
	detailed := local.Details != nil && strings.HasPrefix(l.Description, local.Description)
	sameWords := l.Title == local.Title && (l.Description == local.Description || detailed)
	return sameWords && l.Hints == local.Hints() && bytes.Equal(canonical(l.Input), canonical(input))
}

func canonical(value jsontext.Value) jsontext.Value {
	value = value.Clone()
	_ = value.Canonicalize() // what is not JSON stays as it is, and differs
	return value
}
