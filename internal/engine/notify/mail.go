package notify

import (
	"bytes"
	"cmp"
	"context"
	netmail "net/mail"
	"strings"

	"github.com/wneessen/go-mail"
	"golang.org/x/net/idna"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// A MailServer is the way out for mail: an SMTP server, or else the host's sendmail.
type MailServer struct {
	From               string // empty means the recipient
	SMTP               string // HOST or HOST:PORT
	Username, Password string
	Plaintext          bool   // do without TLS
	Sendmail           string // the program's path; empty means the usual one

	overrides []mail.Option // by which tests stand in for a remote server
}

// Mail is a mail address.
type Mail struct {
	To     string
	Server MailServer
}

// Name implements Target.
func (m Mail) Name() string { return "mail " + m.To }

// Send implements Target.
func (m Mail) Send(ctx context.Context, message Message) error {
	msg, err := m.compose(message)
	if err != nil {
		return err
	}
	if m.Server.SMTP == "" {
		return m.Server.runSendmail(ctx, msg)
	}
	return m.Server.sendBySMTP(ctx, msg)
}

// Holds implements Target.
func (Mail) Holds(Message) bool { return true }

// Check implements Target. It signs in to an SMTP server, or looks for sendmail.
func (m Mail) Check(ctx context.Context) error {
	if m.Server.SMTP == "" {
		_, err := m.Server.sendmailPath()
		return err
	}
	return m.Server.sendBySMTP(ctx)
}

func (m Mail) compose(message Message) (*mail.Msg, error) {
	from, domain, err := parseAddress(cmp.Or(m.Server.From, m.To))
	if err != nil {
		return nil, bilingual.Error("the sender's address: %v", "差出人のアドレスが正しくありません（%v）", err)
	}
	to, _, err := parseAddress(m.To)
	if err != nil {
		return nil, bilingual.Error("the recipient's address: %v", "宛先のアドレスが正しくありません（%v）", err)
	}
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress(from)
	msg.ToMailAddress(to)
	msg.Subject(message.Subject)
	msg.SetMessageIDWithValue(message.ID + "@" + domain)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(mail.TypeTextPlain, message.Text)
	for _, file := range message.Attachments {
		msg.AttachReadSeeker(file.Name, bytes.NewReader(file.Content), mail.WithFileContentType(mail.ContentType(file.MediaType)))
	}
	return msg, nil
}

// parseAddress writes the address's domain in ASCII. Any other form needs the
// SMTPUTF8 extension on every server along the way.
func parseAddress(text string) (address *netmail.Address, domain string, err error) {
	if address, err = netmail.ParseAddress(text); err != nil {
		return nil, "", err
	}
	at := strings.LastIndexByte(address.Address, '@')
	domain = asciiHost(address.Address[at+1:])
	address.Address = address.Address[:at+1] + domain
	return address, domain, nil
}

// asciiHost returns a host as DNS knows it. What is no domain name, such as an
// IPv6 address, stays as it is.
func asciiHost(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return host
}
