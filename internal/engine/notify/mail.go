package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/netip"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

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
		return m.Server.pipe(ctx, msg)
	}
	return m.Server.converse(ctx, msg)
}

// Holds implements Target.
func (Mail) Holds(Message) bool { return true }

// Check implements Target. It signs in to an SMTP server, or looks for sendmail.
func (m Mail) Check(ctx context.Context) error {
	if m.Server.SMTP == "" {
		_, err := m.Server.sendmailPath()
		return err
	}
	return m.Server.converse(ctx)
}

func (m Mail) compose(message Message) (*mail.Msg, error) {
	from, err := netmail.ParseAddress(cmp.Or(m.Server.From, m.To))
	if err != nil {
		return nil, bilingual.Error("the sender's address: %v", "差出人のアドレスが正しくありません（%v）", err)
	}
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.FromMailAddress(from)
	if err := msg.To(m.To); err != nil {
		return nil, err
	}
	msg.Subject(message.Subject)
	msg.SetMessageIDWithValue(message.ID + from.Address[strings.LastIndexByte(from.Address, '@'):])
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetBodyString(mail.TypeTextPlain, message.Text)
	return msg, nil
}

// converse signs in to the SMTP server and hands it the messages.
func (s MailServer) converse(ctx context.Context, messages ...*mail.Msg) error {
	client, err := s.client()
	if err != nil {
		return err
	}
	conn, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return bilingual.Error("SMTP server %s: %v",
			"SMTP サーバー %s に接続またはログインできません。設定の `mail:` のサーバー名、ユーザー名、パスワードを確かめてください（%v）", s.SMTP, err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Text.Close() })()
	for _, msg := range messages {
		err := client.SendWithSMTPClient(conn, msg)
		if err == nil || msg.IsDelivered() {
			continue
		}
		// A filter's refusal may quote the message, so only its code is passed on.
		if e, ok := errors.AsType[*mail.SendError](err); ok && e.Reason != mail.ErrSMTPMailFrom && e.Reason != mail.ErrSMTPRcptTo {
			err = fmt.Errorf("%s failed (code %d)", e.Reason, e.ErrorCode())
		}
		return bilingual.Error("SMTP server %s: %v", "SMTP サーバー %s がメールを受け付けませんでした。宛先と差出人のアドレスを確かめてください（%v）", s.SMTP, err)
	}
	_ = conn.Quit() // the server has accepted everything
	return nil
}

// SplitSMTP returns the host and port in HOST or HOST:PORT.
func SplitSMTP(address string) (host string, port int, err error) {
	if !strings.Contains(address, ":") {
		return address, 587, nil
	}
	host, digits, err := net.SplitHostPort(address)
	number, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil || host == "" || number == 0 {
		return "", 0, bilingual.Error("write the server as HOST:PORT, such as smtp.example.com:587",
			"smtp.example.com:587 のように、ホスト名:ポート番号 の形で書いてください")
	}
	return host, int(number), nil
}

func (s MailServer) client() (*mail.Client, error) {
	host, port, err := SplitSMTP(s.SMTP)
	if err != nil {
		return nil, err
	}
	options := []mail.Option{mail.WithPort(port), mail.WithTimeout(timeout), mail.WithoutNoop(), mail.WithoutRset()}
	auth := mail.SMTPAuthAutoDiscover
	switch {
	case port == 465:
		options = append(options, mail.WithSSL())
	case s.Plaintext:
		options, auth = append(options, mail.WithTLSPolicy(mail.NoTLS)), mail.SMTPAuthPlainNoEnc
	case loopback(host):
		// A local server may insist on STARTTLS, and its certificate never names localhost.
		local := &tls.Config{InsecureSkipVerify: true} //nolint:gosec // nothing leaves the machine
		options, auth = append(options, mail.WithTLSPolicy(mail.TLSOpportunistic), mail.WithTLSConfig(local)), mail.SMTPAuthPlainNoEnc
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	if s.Username != "" {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(s.Username), mail.WithPassword(s.Password))
	}
	return mail.NewClient(host, append(options, s.overrides...)...)
}

func loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// noSendmail keeps its [exec.Error], by which a check knows the owner's own computer.
type noSendmail struct{ cause, text error }

func (e noSendmail) Error() string   { return e.text.Error() }
func (e noSendmail) Unwrap() []error { return []error{e.text, e.cause} }

func (s MailServer) sendmailPath() (string, error) {
	path, err := exec.LookPath(cmp.Or(s.Sendmail, "sendmail"))
	if err != nil && s.Sendmail == "" { // cron's and CGI's PATH seldom has it
		path, err = exec.LookPath("/usr/sbin/sendmail")
	}
	if err != nil {
		return "", noSendmail{err, bilingual.Error("cannot run sendmail (%v); set `smtp:` or `sendmail:` under `mail:` in the config",
			"sendmail を実行できません。設定の `mail:` に `smtp:` か `sendmail:` を指定してください（%v）", err)}
	}
	return path, nil
}

// pipe runs sendmail itself, because the mail library takes a mere warning for a
// failure, and the message would be sent again and again.
func (s MailServer) pipe(ctx context.Context, msg *mail.Msg) error {
	path, err := s.sendmailPath()
	if err != nil {
		return err
	}
	var text, complaint bytes.Buffer
	if _, err := msg.WriteTo(&text); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, path, "-oi", "-t", "-f", msg.GetFrom()[0].Address)
	// Local programs take local line ends; qmail would double CRLF.
	cmd.Stdin = bytes.NewReader(bytes.ReplaceAll(text.Bytes(), []byte("\r\n"), []byte("\n")))
	cmd.Stderr = &complaint
	cmd.WaitDelay = time.Second // a child delivering in the background may keep stderr open
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		line, _, _ := strings.Cut(complaint.String(), "\n")
		return bilingual.Error("%s: %v: %.200q", "%s がメールを受け付けませんでした（%v: %.200q）", path, err, line)
	}
	return nil
}
