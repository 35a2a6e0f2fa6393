package notify

import (
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/madoguchi-mcp/madoguchi/test/testenv"
)

// mailbox is an SMTP session that needs a password, and refuses spam by quoting it.
// It offers CRAM-MD5 and cannot check it, as a server with hashed passwords does.
type mailbox struct {
	got       chan string
	mechanism string // the one that works
}

func (mailbox) Reset()                               {}
func (mailbox) Logout() error                        { return nil }
func (mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (m mailbox) AuthMechanisms() []string           { return []string{"CRAM-MD5", m.mechanism} }

func (m mailbox) Auth(mechanism string) (sasl.Server, error) {
	switch mechanism {
	case sasl.Plain:
		return sasl.NewPlainServer(func(_, _, password string) error { return checkPassword(password) }), nil
	case sasl.Login:
		return &loginServer{}, nil
	}
	return nil, smtp.ErrAuthFailed
}

func checkPassword(password string) error {
	switch password {
	case "right":
		return nil
	case "microsoft":
		return &smtp.SMTPError{Code: 550, EnhancedCode: smtp.EnhancedCode{5, 7, 30}, Message: "Basic authentication is not supported"}
	}
	return smtp.ErrAuthFailed
}

// loginServer asks for the user and then the password.
type loginServer struct{ asked int }

func (s *loginServer) Next(response []byte) (challenge []byte, done bool, err error) {
	if s.asked++; s.asked <= 2 {
		return []byte("next:"), false, nil
	}
	return nil, true, checkPassword(string(response))
}

func (mailbox) Rcpt(to string, _ *smtp.RcptOptions) error {
	if to != "owner@shop.example" {
		return errors.New("no such user")
	}
	return nil
}

func (m mailbox) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	if strings.Contains(string(data), "yamada") {
		return errors.New("spam: yamada")
	}
	m.got <- string(data)
	return err
}

func startSMTP(t *testing.T, mechanism string) (Mail, mailbox) {
	box := mailbox{make(chan string, 10), mechanism}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	server.AllowInsecureAuth = true
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener) //nolint:errcheck // ends when closed
	t.Cleanup(func() { _ = server.Close() })
	return Mail{"owner@shop.example", MailServer{SMTP: listener.Addr().String(), Username: "shop", Password: "right"}}, box
}

func checkMail(t *testing.T, raw string) {
	t.Helper()
	msg, err := mail.ReadMessage(strings.NewReader(raw))
	if err != nil {
		t.Fatal(err)
	}
	subject, _ := new(mime.WordDecoder).DecodeHeader(msg.Header.Get("Subject"))
	if subject != "新しい依頼 R-1" || msg.Header.Get("Bcc") != "" || msg.Header.Get("Message-ID") != "<R-1@shop.example>" ||
		!strings.HasPrefix(msg.Header.Get("Content-Type"), "text/plain") {
		t.Errorf("headers: %v", msg.Header)
	}
	body, _ := io.ReadAll(quotedprintable.NewReader(msg.Body))
	if lines := strings.NewReplacer("\r", "").Replace; strings.TrimSpace(lines(string(body))) != lines(hostile) {
		t.Errorf("body: %q", body)
	}
}

func TestSMTP(t *testing.T) {
	target, box := startSMTP(t, sasl.Plain)
	if err := target.Check(t.Context()); err != nil || len(box.got) > 0 {
		t.Fatalf("Check: %v, %d mails", err, len(box.got))
	}
	if err := target.Send(t.Context(), message(hostile)); err != nil {
		t.Fatal(err)
	}
	checkMail(t, <-box.got)
}

func TestSMTPFailuresNameTheCauseAndNotTheCustomer(t *testing.T) {
	for want, spoil := range map[string]func(*Mail){
		"535":           func(m *Mail) { m.Server.Password = "wrong" },
		"no such user":  func(m *Mail) { m.To = "nobody@shop.example" },
		"Microsoft 365": func(m *Mail) { m.Server.Password = "microsoft" },
		"554":           func(*Mail) {},
	} {
		target, _ := startSMTP(t, sasl.Plain)
		spoil(&target)
		err := target.Send(t.Context(), message("yamada"))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "yamada") {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for address, want := range map[string]string{"mail.shop.example": "TLSMandatory", "mail.shop.example:25": "TLSMandatory", "localhost:25": "TLSOpportunistic", "[::1]:25": "TLSOpportunistic"} {
		client, err := MailServer{SMTP: address}.client()
		if err != nil || client.TLSPolicy() != want {
			t.Errorf("%s: %v, want %s", address, err, want)
		}
	}
}

func TestSendmail(t *testing.T) {
	dir, shell := t.TempDir(), testenv.Program(t, "sh")
	send := func(name, script string) error {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("#!"+shell+"\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		return Mail{"owner@shop.example", MailServer{Sendmail: path}}.Send(t.Context(), message(hostile))
	}
	if err := send("good", `cat >"$0.mail"; echo "$@" >"$0.args"; echo just a warning >&2`); err != nil {
		t.Fatal(err)
	}
	raw, _ := os.ReadFile(filepath.Join(dir, "good.mail"))
	checkMail(t, string(raw))
	if args, _ := os.ReadFile(filepath.Join(dir, "good.args")); string(args) != "-oi -t -f owner@shop.example\n" {
		t.Errorf("arguments: %q", args)
	}
	if err := send("bad", `echo queue is full >&2; cat >&2; exit 75`); err == nil || !strings.HasSuffix(err.Error(), `"queue is full"`) {
		t.Errorf("got %v", err)
	}
}

func TestServerThatHasOnlyLogin(t *testing.T) {
	target, _ := startSMTP(t, sasl.Login)
	target.Server.Plaintext = true
	if err := target.Check(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestJapaneseDomainsAndAttachmentsLeaveAsASCII(t *testing.T) {
	m := message("text")
	m.Attachments = []Attachment{{Name: "visit.ics", MediaType: "text/calendar", Content: []byte("BEGIN:VCALENDAR")}}
	msg, err := Mail{"店主 <owner@例え.テスト>", MailServer{From: "madoguchi@日本語.ＪＰ"}}.compose(m)
	if err != nil {
		t.Fatal(err)
	}
	var raw strings.Builder
	if _, err := msg.WriteTo(&raw); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"From: <madoguchi@xn--wgv71a119e.jp>", "<owner@xn--r8jz45g.xn--zckzah>", "Message-ID: <R-1@xn--wgv71a119e.jp>",
		"text/calendar", "QkVHSU46VkNBTEVOREFS",
	} {
		if !strings.Contains(raw.String(), want) {
			t.Errorf("no %q in:\n%s", want, &raw)
		}
	}
}
