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
type mailbox struct{ got chan string }

func (mailbox) Reset()                               {}
func (mailbox) Logout() error                        { return nil }
func (mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (mailbox) AuthMechanisms() []string             { return []string{sasl.Plain} }

func (mailbox) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, _, password string) error {
		if password != "right" {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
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

func startSMTP(t *testing.T) (Mail, mailbox) {
	box := mailbox{make(chan string, 10)}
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
	target, box := startSMTP(t)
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
		"535":          func(m *Mail) { m.Server.Password = "wrong" },
		"no such user": func(m *Mail) { m.To = "nobody@shop.example" },
		"554":          func(*Mail) {},
	} {
		target, _ := startSMTP(t)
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
