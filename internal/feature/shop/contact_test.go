package shop

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

func TestResultsGiveTheContactOnlyIfEveryoneMaySeeIt(t *testing.T) {
	c := &config.Config{Shop: &config.Shop{Phone: "03-0000-0000"}}
	if !strings.Contains(c.Contact(), c.Shop.Phone) {
		t.Errorf("got %q", c.Contact())
	}
	var forStaff config.ToolOverride
	forStaff.Key, forStaff.Scope = ToolName, "staff"
	if c.Tools = append(c.Tools, forStaff); c.Contact() != "" {
		t.Errorf("got %q", c.Contact())
	}
}

func TestWhichRefusalsNeedTheContact(t *testing.T) {
	for refusal, want := range map[*madoguchi.Error]bool{
		{Code: madoguchi.Conflict}:        true,
		{Code: madoguchi.Invalid}:         true,
		{Code: madoguchi.Unauthenticated}: false,
		{Code: madoguchi.Invalid, Problems: []madoguchi.Problem{{Field: "phone"}}}: false,
	} {
		if needsContact(refusal) != want {
			t.Errorf("%+v: want %t", *refusal, want)
		}
	}
}
