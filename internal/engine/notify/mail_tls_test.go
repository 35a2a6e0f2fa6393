package notify

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/wneessen/go-mail"
)

// certificate returns a server's settings for example.com and 127.0.0.1, and
// those of a client that trusts it.
func certificate(t *testing.T) (server, client *tls.Config) {
	issuer := httptest.NewTLSServer(nil)
	t.Cleanup(issuer.Close)
	roots := issuer.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	return &tls.Config{Certificates: issuer.TLS.Certificates}, &tls.Config{RootCAs: roots, ServerName: "example.com"}
}

// serveTLS starts a server that takes a password only over TLS.
func serveTLS(t *testing.T, settings *tls.Config, implicit bool) (*net.TCPAddr, mailbox) {
	box := mailbox{make(chan string, 10), "PLAIN"}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	server.TLSConfig = settings
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if implicit {
		listener = tls.NewListener(listener, settings)
	}
	go server.Serve(listener) //nolint:errcheck // ends when closed
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().(*net.TCPAddr), box
}

func TestSMTPOverTLS(t *testing.T) {
	serverTLS, clientTLS := certificate(t)
	startTLS, startTLSBox := serveTLS(t, serverTLS, false)
	implicit, implicitBox := serveTLS(t, serverTLS, true)
	plain, plainBox := serveTLS(t, nil, false)
	trust, port := mail.WithTLSConfig(clientTLS), mail.WithPort(implicit.Port)
	reach := func(address net.Addr) mail.Option {
		return mail.WithDialContextFunc(func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address.String())
		})
	}
	for name, c := range map[string]struct {
		smtp    string
		options []mail.Option
		box     mailbox
		refusal string
	}{
		"STARTTLS":                  {"example.com", []mail.Option{reach(startTLS), trust}, startTLSBox, ""},
		"STARTTLS, untrusted":       {"example.com", []mail.Option{reach(startTLS)}, startTLSBox, "certificate"},
		"STARTTLS, not offered":     {"example.com", []mail.Option{reach(plain), trust}, plainBox, "does not support STARTTLS"},
		"STARTTLS on loopback":      {startTLS.String(), nil, startTLSBox, ""},
		"TLS from the start":        {"127.0.0.1:465", []mail.Option{port, trust}, implicitBox, ""},
		"from the start, untrusted": {"127.0.0.1:465", []mail.Option{port}, implicitBox, "certificate"},
	} {
		t.Run(name, func(t *testing.T) {
			target := Mail{"owner@shop.example", MailServer{SMTP: c.smtp, Username: "shop", Password: "right", overrides: c.options}}
			switch err := target.Send(t.Context(), message(hostile)); {
			case c.refusal == "" && err == nil:
				checkMail(t, <-c.box.got)
			case c.refusal == "" || err == nil || !strings.Contains(err.Error(), c.refusal) || len(c.box.got) > 0:
				t.Errorf("got %v, want %q", err, c.refusal)
			}
		})
	}
}
