package outbox

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/notify"
)

// The lists of targets that always exist. No entry of a config has such a name.
const (
	// Owner is the config's own `notify:`, or without one, every target of every list.
	Owner = "(owner)"
	// Customer is mail to the address that the composer gives.
	Customer = "(customer)"
)

// AddList names the `notify:` of one entry of the config. An empty one stands for
// the config's own `notify:`.
func (o *Outbox) AddList(name string, entries []config.Notify) error {
	if len(entries) == 0 {
		entries = o.cfg.Notify
	}
	for _, entry := range entries {
		target, err := o.newTarget(entry)
		if err != nil {
			return err
		}
		o.lists[name] = append(o.lists[name], target)
		if len(o.cfg.Notify) == 0 && indexOf(o.lists[Owner], target.Name()) < 0 {
			o.lists[Owner] = append(o.lists[Owner], target)
		}
	}
	return nil
}

// Targets returns the targets of a list, in the config's order.
func (o *Outbox) Targets(list string) []notify.Target {
	if list == Customer {
		return []notify.Target{customerMail{}}
	}
	return o.lists[list]
}

func indexOf(targets []notify.Target, name string) int {
	return slices.IndexFunc(targets, func(t notify.Target) bool { return t.Name() == name })
}

// newTarget has a case for each channel.
func (o *Outbox) newTarget(entry config.Notify) (notify.Target, error) {
	switch {
	case entry.Has("mail"):
		return notify.Mail{To: entry.Mail, Server: o.mailServer()}, nil
	case entry.LINE != nil:
		line, err := notify.NewLINE(entry.LINE.URL, entry.LINE.Token, entry.LINE.To)
		return line, entry.LINE.Explain(err)
	case entry.Chatwork != nil:
		room, err := notify.NewChatwork(entry.Chatwork.URL, entry.Chatwork.Token, entry.Chatwork.Room)
		return room, entry.Chatwork.Explain(err)
	}
	secret := o.WebhookSecret
	if entry.Secret != "" {
		secret = func(context.Context) (string, error) { return entry.Secret, nil }
	}
	webhook, err := notify.NewWebhook(entry.Webhook, entry.Format, secret)
	if err != nil {
		return nil, entry.At("webhook").Explain(err)
	}
	return webhook, nil
}

// WebhookSecret returns the secret that signs JSON webhooks that set none.
func (o *Outbox) WebhookSecret(ctx context.Context) (string, error) {
	key, err := o.store.Key(ctx, "webhooks")
	return notify.Secret(key), err
}

func (o *Outbox) mailServer() notify.MailServer {
	m := o.cfg.Mail
	return notify.MailServer{
		From: cmp.Or(m.From, o.defaultSender()), SMTP: m.SMTP, Username: m.Username, Password: m.Password,
		Plaintext: m.Plaintext, Sendmail: string(m.Sendmail),
	}
}

// defaultSender is an address that this host is likely to be allowed to send from.
func (o *Outbox) defaultSender() string {
	if strings.Contains(o.cfg.Mail.Username, "@") {
		return o.cfg.Mail.Username
	}
	if u, err := url.Parse(o.cfg.URL); err == nil && strings.Contains(u.Hostname(), ".") && net.ParseIP(u.Hostname()) == nil {
		return "madoguchi@" + strings.TrimPrefix(u.Hostname(), "www.")
	}
	return ""
}

// customerMail stands for all customers' addresses in the table, which holds none.
type customerMail struct{ notify.Mail }

func (customerMail) Name() string { return "mail to a customer" }

func (o *Outbox) mailCustomer(ctx context.Context, c *Composed) error {
	server := o.mailServer()
	if server.From == "" { // the customer's own address would stand in
		return bilingual.Error("mail to a customer needs a sender; set `from:` under `mail:` in the config",
			"お客様へのメールには差出人が必要です。設定の `mail:` に `from:` を指定してください")
	}
	mail := notify.Mail{To: c.MailTo, Server: server}
	if mail.Send(ctx, c.Message) == nil {
		return nil
	}
	// That error may quote the address. What fails without any address is safe to show.
	return cmp.Or(mail.Check(ctx), bilingual.Error("the mail server did not accept the mail", "メールサーバーがメールを受け付けませんでした"))
}

// reloadWait is how long a notice for an unknown target waits for this process to
// read the config that another has read already.
const reloadWait = 2 * time.Minute

// resolve returns the target of a notice. If that has left the config, it is the
// one now in its place, so that correcting an address brings what was waiting.
func (o *Outbox) resolve(p Pending) (notify.Target, error) {
	targets := o.Targets(p.To)
	if i := indexOf(targets, p.Target); i >= 0 {
		return targets[i], nil
	}
	if p.Created.After(o.made) && o.store.Now().Sub(p.Created) < reloadWait {
		return nil, bilingual.Error("this process has yet to read the config that names this target", "この通知先を含む設定を、まだ読み込んでいません")
	}
	if len(targets) == 0 {
		return nil, bilingual.Error("the config no longer names anyone to notify of this", "設定にこの通知の通知先がありません")
	}
	return targets[min(p.place, len(targets)-1)], nil
}
