package config

import (
	"net/mail"
	"strings"
)

// Notify is one target of notifications.
type Notify struct {
	Place
	Mail    string `yaml:"mail" doc:"A mail address to write to."`
	Webhook string `yaml:"webhook" doc:"A URL to post to."`
	Format  string `yaml:"format" enum:"json,slack,discord,google_chat" doc:"The webhook's kind. By default, known from its host."`
	Secret  string `yaml:"secret" doc:"Signs a json webhook. By default, the one that 'madoguchi requests secret' prints."`

	LINE     *LINE     `yaml:"line" doc:"A user or group on LINE, written to from an Official Account."`
	Chatwork *Chatwork `yaml:"chatwork" doc:"A room on Chatwork."`
}

func (n *Notify) validate(*Config) error {
	if err := n.needsOneOf("mail", "webhook", "line", "chatwork"); err != nil || n.Has("webhook") {
		return err
	}
	if n.Has("format") || n.Has("secret") {
		return n.Errorf("format and secret are for a webhook", "format と secret は webhook 用です")
	}
	if n.LINE != nil || n.Chatwork != nil {
		return nil
	}
	return n.checkMailAddress("mail", n.Mail)
}

// LINE is a recipient of LINE's Messaging API.
type LINE struct {
	Place
	Token string `yaml:"token,required" doc:"The channel access token."`
	To    string `yaml:"to,required" doc:"'Your user ID' in the channel's basic settings, or a group's id."`
	URL   string `yaml:"url" default:"https://api.line.me" doc:"The API's address, to go through a proxy or to a mock."`
}

func (l *LINE) validate(*Config) error {
	const digits = 32
	if len(l.To) != 1+digits || !strings.ContainsAny(l.To[:1], "UCR") || strings.Trim(l.To[1:], "0123456789abcdef") != "" {
		return l.At("to").Errorf("this is not a LINE ID, but U and 32 letters and digits: 'Your user ID' in the channel's basic settings",
			"LINE ID ではなく、チャネル基本設定の「あなたのユーザーID」（U と 32 桁の英数字）を書いてください")
	}
	return l.checkService(l.Token, l.URL)
}

// Chatwork is a room on Chatwork.
type Chatwork struct {
	Place
	Token string `yaml:"token,required" doc:"The API token of an account that is in the room."`
	Room  string `yaml:"room,required" doc:"The room's id: the digits after #!rid in its address."`
	URL   string `yaml:"url" default:"https://api.chatwork.com" doc:"The API's address, to go through a proxy or to a mock."`
}

func (c *Chatwork) validate(*Config) error {
	if c.Room == "" || strings.Trim(c.Room, "0123456789") != "" {
		return c.At("room").Errorf("write the digits after #!rid in the room's address", "ルームのアドレスの #!rid に続く数字を書いてください")
	}
	return c.checkService(c.Token, c.URL)
}

// checkService quotes neither the token nor the address.
func (p Place) checkService(token, address string) error {
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return p.At("token").Errorf("paste the token alone, with no spaces", "トークンだけを、空白を入れずに貼り付けてください")
	}
	if u, err := ParseWebAddress(address); err != nil || !IsSafeAddress(u) {
		return p.At("url").Errorf("give an address that starts with https://", "https:// で始まるアドレスを書いてください")
	}
	return nil
}

// Mail says how mail is sent.
type Mail struct {
	Place
	From      string `yaml:"from" doc:"The sender's address. By default, the SMTP user, madoguchi@ the host in url, or the recipient."`
	SMTP      string `yaml:"smtp" doc:"The SMTP server, as HOST:PORT. The port is 587 by default."`
	Username  string `yaml:"username" doc:"The SMTP user."`
	Password  string `yaml:"password" doc:"The SMTP password."`
	Plaintext bool   `yaml:"plaintext" doc:"Talk to the SMTP server without TLS, as is done on loopback."`
	Sendmail  Path   `yaml:"sendmail" doc:"The sendmail program, if it is not in the usual place."`
}

func (m *Mail) validate(*Config) error {
	switch {
	case m.SMTP != "" && m.Sendmail != "":
		return m.needsOneOf("smtp", "sendmail")
	case m.SMTP == "" && (m.Username != "" || m.Password != ""):
		return m.Errorf("name the server that this user is for under smtp", "smtp にメールサーバーを書いてください")
	case m.From != "":
		return m.checkMailAddress("from", m.From)
	}
	return nil
}

func (p Place) checkMailAddress(key, address string) error {
	if _, err := mail.ParseAddress(address); err != nil {
		return p.At(key).Errorf("%q is not one mail address such as owner@shop.example",
			"%q は owner@shop.example の形のメールアドレス（1 件）ではありません", address)
	}
	return nil
}
