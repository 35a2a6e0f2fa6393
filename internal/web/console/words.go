package console

import (
	"fmt"
	"html/template"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/quantity"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/japan/decimal"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog/overlay"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/form"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

func (c *console) ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return c.pick("just now", "たった今")
	case age < time.Hour:
		return fmt.Sprintf(c.pick("%d min ago", "%d 分前"), age/time.Minute)
	case age < 24*time.Hour:
		return fmt.Sprintf(c.pick("%d h ago", "%d 時間前"), age/time.Hour)
	}
	day, _, _ := strings.Cut(form.LocalTime(t), " ")
	return day
}

// dial returns a link that calls a number. Only its digits go into it.
func dial(phone string) template.URL {
	return template.URL("tel:" + strings.Map(func(r rune) rune {
		if r == '+' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, phone))
}

// mailto escapes an address, so that it can add no header to the mail.
func mailto(address string) string {
	return "mailto:" + strings.ReplaceAll(url.QueryEscape(address), "%40", "@")
}

// amount groups the digits of a price that is a number.
func amount(text string) string {
	if number, ok := quantity.Number(text); ok {
		return decimal.GroupDigits(number)
	}
	return text
}

// factor says how far a price moved: +5%, or if that is suspect, ×10 or ÷10.
func factor(c overlay.Change) string {
	tenths := func(n float64) string { return strconv.FormatFloat(math.Round(n*10)/10, 'f', -1, 64) }
	switch {
	case c.Factor <= 0:
		return ""
	case c.Suspect && c.Factor > 1:
		return "×" + tenths(c.Factor)
	case c.Suspect:
		return "÷" + tenths(1/c.Factor)
	case c.Factor > 1:
		return "+" + tenths((c.Factor-1)*100) + "%"
	}
	return "−" + tenths((1-c.Factor)*100) + "%"
}

// A headline is one part of "12 prices changed, 1 item gone, 1 price ×10".
type headline struct {
	Count      int
	Text, Tone string
}

func (c *console) headlines(d overlay.Diff) []headline {
	var lines []headline
	add := func(n int, tone, noun, en, ja string) {
		if n > 1 {
			noun += "s"
		}
		if n > 0 {
			lines = append(lines, headline{n, c.pick(noun+" "+en, ja), tone})
		}
	}
	add(len(d.Prices), "", "price", "changed", "価格の変更")
	add(len(d.Added), "good", "item", "added", "品目の追加")
	add(len(d.Gone), "warn", "item", "gone", "なくなる品目")
	add(len(d.Others), "plain", "other detail", "changed", "その他の変更")

	var tenfold, tenth, far, lost int
	for _, change := range d.Prices {
		switch moved := factor(change); {
		case !change.Suspect:
		case moved == "×10":
			tenfold++
		case moved == "÷10":
			tenth++
		case moved == "":
			lost++
		default:
			far++
		}
	}
	add(tenfold, "bad", "price", "×10", "価格が 10 倍")
	add(tenth, "bad", "price", "÷10", "価格が 10 分の 1")
	add(far, "bad", "price", "far from before", "価格が大きく変動")
	add(lost, "bad", "price", "now zero or missing", "価格が 0 や空欄")
	return lines
}

// actionName returns an action of the audit trail as the owner reads it.
func (c *console) actionName(action string) string {
	if status, ok := strings.CutPrefix(action, "mark "); ok {
		return fmt.Sprintf(c.pick("Marked %s", "「%s」に変更"), form.StatusName(store.Status(status), c.Config.Language))
	}
	if tool, ok := strings.CutSuffix(action, " failed"); ok {
		return fmt.Sprintf(c.pick("%s failed", "%s（失敗）"), tool)
	}
	if names, ok := map[string][2]string{
		"note":         {"Note saved", "メモを保存"},
		"erase":        {"Personal data erased", "個人情報を消去"},
		"expire":       {"Personal data expired", "保存期限により個人情報を消去"},
		"retry":        {"Notifications retried", "通知を再送"},
		"pause":        {"Requests paused", "受付を停止"},
		"resume":       {"Requests resumed", "受付を再開"},
		"restore":      {"Backup restored", "バックアップから復元"},
		"publish":      {"Prices published", "価格表を公開"},
		"undo":         {"Publishing undone", "価格表の公開を取り消し"},
		"add alias":    {"Alias added", "別名を登録"},
		"remove alias": {"Alias removed", "別名を削除"},
		"set password": {"Password set", "パスワードを設定"},
	}[action]; ok {
		return c.pick(names[0], names[1])
	}
	return c.formTitle(action)
}
