package config

import (
	"net/mail"
)

// Notify is one target of notifications.
type Notify struct {
	Place
	Mail    string `yaml:"mail" doc:"A mail address to write to."`
	Webhook string `yaml:"webhook" doc:"A URL to post to."`
	Format  string `yaml:"format" enum:"json,slack,discord,google_chat" doc:"The webhook's kind. By default, known from its host."`
	Secret  string `yaml:"secret" doc:"Signs a json webhook. By default, the one that 'madoguchi requests secret' prints."`
}

func (n *Notify) validate(*Config) error {
	if err := n.needsOneOf("mail", "webhook"); err != nil || n.Has("webhook") {
		return err
	}
	if n.Has("format") || n.Has("secret") {
		return n.Errorf("format and secret are for a webhook", "format と secret は webhook 用です")
	}
	return n.checkMailAddress("mail", n.Mail)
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
