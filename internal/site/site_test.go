package site

import (
	"slices"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

func TestApplyOptions(t *testing.T) {
	type traits struct {
		Risk   madoguchi.Risk
		Link   bool
		Access madoguchi.Access
		Log    madoguchi.Logging
	}
	private := madoguchi.Access{Private: true}
	for text, want := range map[string]*traits{ // nil if refused
		"{}":                           {Risk: madoguchi.Confirm, Access: private, Log: madoguchi.LogNames},
		"{risk: write, public: true}":  {Risk: madoguchi.Write, Log: madoguchi.LogNames},
		"{confirm: link, log: true}":   {Risk: madoguchi.Confirm, Link: true, Access: private},
		"{scope: staff, log: false}":   {Risk: madoguchi.Confirm, Access: madoguchi.Access{Private: true, Scope: "staff"}, Log: madoguchi.LogNames},
		"{risk: read}":                 nil,
		"{risk: write, confirm: link}": nil,
	} {
		c, err := config.Parse(config.FileName, []byte("tools: {a: "+text+"}"))
		if err != nil {
			t.Fatal(err)
		}
		tool := madoguchi.Tool{Risk: madoguchi.Confirm, Access: private, Log: madoguchi.LogNames}
		err = applyOptions(c.Tools[0].Place, c.Tools[0].ToolOptions, &tool)
		if got := (traits{tool.Risk, tool.ConfirmByLink, tool.Access, tool.Log}); (err != nil) != (want == nil) || want != nil && got != *want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func (c namedCloser) Close() error {
	*c.closed = append(*c.closed, c.name)
	return nil
}

type namedCloser struct {
	name   string
	closed *[]string
}

func TestKeepOpensOnceAndClosesOnlyWhatIsDropped(t *testing.T) {
	var opened, closed []string
	keep := func(previous Resources, names ...string) Resources {
		b := &Builder{Resources: previous.Next()}
		for _, name := range names {
			if _, err := Keep(b, name, func() (namedCloser, error) {
				opened = append(opened, name)
				return namedCloser{name, &closed}, nil
			}); err != nil {
				t.Fatal(err)
			}
		}
		return b.Resources
	}
	first := keep(Resources{}, "a", "b", "c", "a")
	second := keep(first, "b", "d")
	for _, closer := range first.Closers(second) {
		closer.Close()
	}
	if !slices.Equal(opened, []string{"a", "b", "c", "d"}) || !slices.Equal(closed, []string{"c", "a"}) {
		t.Errorf("opened %v, closed %v", opened, closed)
	}
}
