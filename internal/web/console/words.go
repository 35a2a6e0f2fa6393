package console

import (
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/auth/account"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/date"
)

// localTime gives a time as it was in Japan, to the minute.
func localTime(t time.Time) string { return t.In(date.Zone()).Format("2006-01-02 15:04") }

func (c *console) ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return c.Language.Pick("just now", "たった今")
	case age < time.Hour:
		return c.Language.Sprintf("%d min ago", "%d 分前", age/time.Minute)
	case age < 24*time.Hour:
		return c.Language.Sprintf("%d h ago", "%d 時間前", age/time.Hour)
	}
	return date.Today(t).String()
}

// actionName returns an action of the audit trail as the owner reads it.
func (c *console) actionName(action string) string {
	if tool, ok := strings.CutSuffix(action, " failed"); ok {
		return c.Language.Sprintf("%s failed", "%s（失敗）", tool)
	}
	for _, section := range c.sections {
		if name, ok := section.Actions[action]; ok {
			return name.In(c.Language)
		}
	}
	return action
}

// personName returns an actor of the audit trail by the name that they sign in with.
func personName(actor string) string { return strings.TrimPrefix(actor, account.IDPrefix) }
