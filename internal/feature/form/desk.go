// Package form turns a config's forms into tools that take a customer's request,
// and tells the owner of each.
package form

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/fold"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
	"github.com/madoguchi-mcp/madoguchi/internal/field"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// PauseFile pauses every form while a file of this name is beside the config.
const PauseFile = "pause.txt"

// A Desk is one config's forms, with their store and the places they notify.
type Desk struct {
	cfg     *config.Config
	lang    madoguchi.Language
	store   *store.Store
	targets map[string][]notify.Target // by form
	made    time.Time
}

// NewDesk checks the forms' targets. It opens and sends nothing.
func NewDesk(cfg *config.Config, st *store.Store) (*Desk, error) {
	d := &Desk{cfg: cfg, lang: cfg.Language, store: st, targets: map[string][]notify.Target{}, made: time.Now()}
	if _, _, err := notify.SplitSMTP(cfg.Mail.SMTP); err != nil {
		return nil, cfg.Mail.At("smtp").Explain(err)
	}
	for _, form := range cfg.Forms {
		for _, n := range form.Notify {
			target, err := d.target(n)
			if err != nil {
				return nil, n.At("webhook").Explain(err)
			}
			if cfg.Language == madoguchi.Japanese {
				target = notify.InJapanese(target)
			}
			d.targets[form.Key] = append(d.targets[form.Key], target)
		}
	}
	return d, nil
}

func (d *Desk) target(n config.Notify) (notify.Target, error) {
	if n.Mail == "" {
		return notify.NewWebhook(n.Webhook, n.Format, func(ctx context.Context) (string, error) {
			if n.Secret != "" {
				return n.Secret, nil
			}
			return d.WebhookSecret(ctx)
		})
	}
	m := d.cfg.Mail
	return notify.Mail{To: n.Mail, Server: notify.MailServer{
		From: cmp.Or(m.From, d.defaultSender()), SMTP: m.SMTP, Username: m.Username, Password: m.Password,
		Plaintext: m.Plaintext, Sendmail: string(m.Sendmail),
	}}, nil
}

// defaultSender is an address that this host is likely to be allowed to send from.
func (d *Desk) defaultSender() string {
	if strings.Contains(d.cfg.Mail.Username, "@") {
		return d.cfg.Mail.Username
	}
	if u, err := url.Parse(d.cfg.URL); err == nil && strings.Contains(u.Hostname(), ".") && net.ParseIP(u.Hostname()) == nil {
		return "madoguchi@" + strings.TrimPrefix(u.Hostname(), "www.")
	}
	return ""
}

// WebhookSecret returns the secret that signs JSON webhooks that set none.
func (d *Desk) WebhookSecret(ctx context.Context) (string, error) {
	key, err := d.store.Key(ctx, "webhooks")
	return notify.Secret(key), err
}

// PausedByFile reports whether PauseFile is in place.
func (d *Desk) PausedByFile() bool {
	_, err := os.Stat(filepath.Join(d.cfg.Dir, PauseFile))
	return err == nil
}

// Erase erases one request by its receipt, or all of a customer's by a phone
// number or mail address in any spelling. It returns their receipts.
func (d *Desk) Erase(ctx context.Context, by store.Actor, who string) ([]string, error) {
	if contact, ok := field.ContactKey(who); ok {
		return d.store.Erase(ctx, by, contact)
	}
	receipt := CleanReceipt(who)
	if _, err := d.store.Request(ctx, receipt); errors.Is(err, store.ErrNoRequest) {
		return nil, errors.New(d.lang.Pick("that is not a stored receipt, a phone number or a mail address",
			"保存されている受付番号、電話番号、メールアドレスのどれでもありません"))
	}
	return d.store.Erase(ctx, by, receipt)
}

// CleanReceipt forgives the width and case in which a receipt was typed.
func CleanReceipt(text string) string { return strings.ToUpper(fold.Plain(text)) }

// retentionRule ends the sentence that tells a customer how long personal answers are kept.
func (d *Desk) retentionRule() string {
	const day = 24 * time.Hour
	en, ja := d.cfg.Retention.String(), d.cfg.Retention.String()
	if days := d.cfg.Retention.Duration / day; d.cfg.Retention.Duration%day == 0 {
		en, ja = fmt.Sprintf("%d days", days), fmt.Sprintf("%d 日", days)
		if days == 1 {
			en = "1 day"
		}
	}
	return d.lang.Pick(
		"erased from this server "+en+" after the shop is first notified of the request or marks it, and kept until then. The shop keeps its own copy of a notification.",
		"お店に通知が届くか、お店が対応状況を記録してから "+ja+"後に、このサーバーから消去されます（それまでは保管されます）。お店に届いた通知は、お店が管理します。")
}
