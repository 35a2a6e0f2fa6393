package notify

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/textproto"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"github.com/madoguchi-mcp/madoguchi/internal/base/bilingual"
)

// sendBySMTP signs in to the SMTP server and hands it the messages.
func (s MailServer) sendBySMTP(ctx context.Context, messages ...*mail.Msg) error {
	client, err := s.client()
	if err != nil {
		return err
	}
	conn, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return s.signInFailure(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Text.Close() })()
	for _, msg := range messages {
		if err := client.SendWithSMTPClient(conn, msg); err != nil && !msg.IsDelivered() {
			return s.sendFailure(err)
		}
	}
	_ = conn.Quit() // the server has accepted everything
	return nil
}

func (s MailServer) signInFailure(err error) error {
	// These are the codes by which Microsoft 365 says that it takes no password for SMTP.
	reply, answered := errors.AsType[*textproto.Error](err)
	if answered && (strings.HasPrefix(reply.Msg, "5.7.30 ") || strings.HasPrefix(reply.Msg, "5.7.139 ")) {
		return bilingual.Error(
			"SMTP server %s: %v; Microsoft 365 refused the password. Have its administrator allow SMTP AUTH with a password for this mailbox, or send through another server",
			"SMTP サーバー %s にログインできません（%v）。Microsoft 365 の管理者にこのメールボックスのパスワードによる SMTP 認証を許可してもらうか、別のサーバーから送信してください",
			s.SMTP, err)
	}
	return bilingual.Error("SMTP server %s: %v",
		"SMTP サーバー %s に接続またはログインできません。設定の `mail:` のサーバー名、ユーザー名、パスワードを確かめてください（%v）", s.SMTP, err)
}

func (s MailServer) sendFailure(err error) error {
	// A filter's refusal may quote the message, so only its code is passed on.
	if e, ok := errors.AsType[*mail.SendError](err); ok && e.Reason != mail.ErrSMTPMailFrom && e.Reason != mail.ErrSMTPRcptTo {
		err = fmt.Errorf("%s failed (code %d)", e.Reason, e.ErrorCode())
	}
	return bilingual.Error("SMTP server %s: %v",
		"SMTP サーバー %s がメールを受け付けませんでした。宛先と差出人のアドレスを確かめてください（%v）", s.SMTP, err)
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
	options := []mail.Option{mail.WithPort(port), mail.WithTimeout(Timeout), mail.WithoutNoop(), mail.WithoutRset()}
	// A server may offer a challenge, such as CRAM-MD5, that its hashed passwords
	// cannot meet. So the library chooses only where neither of these is offered.
	mechanisms := []mail.SMTPAuthType{mail.SMTPAuthPlain, mail.SMTPAuthLogin}
	withoutTLS := []mail.SMTPAuthType{mail.SMTPAuthPlainNoEnc, mail.SMTPAuthLoginNoEnc}
	switch {
	case port == 465:
		options = append(options, mail.WithSSL())
	case s.Plaintext:
		options, mechanisms = append(options, mail.WithTLSPolicy(mail.NoTLS)), withoutTLS
	case loopback(host):
		// A local server may insist on STARTTLS, and its certificate never names localhost.
		local := &tls.Config{InsecureSkipVerify: true} //nolint:gosec // nothing leaves the machine
		options, mechanisms = append(options, mail.WithTLSPolicy(mail.TLSOpportunistic), mail.WithTLSConfig(local)), withoutTLS
	default:
		options = append(options, mail.WithTLSPolicy(mail.TLSMandatory))
	}
	if s.Username != "" {
		options = append(options, mail.WithOpportunisticSMTPAuth(mechanisms...), mail.WithUsername(s.Username), mail.WithPassword(s.Password))
	}
	return mail.NewClient(asciiHost(host), append(options, s.overrides...)...)
}

func loopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}
