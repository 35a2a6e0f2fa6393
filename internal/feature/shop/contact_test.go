package shop

import (
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
)

func TestWhichRefusalsNeedTheContact(t *testing.T) {
	for message, want := range map[string]bool{
		"It is too late to move this booking. Please contact the shop directly.": true,
		"金額が大きすぎるため、計算できません。お店にご相談ください。":                                         true,
		"No item has that id.": false,
	} {
		if needsContact(&madoguchi.Error{Code: madoguchi.NotFound, Message: message}) != want {
			t.Errorf("%s: want %t", message, want)
		}
	}
}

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
