package database

import (
	"crypto/tls"
	"io"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
)

// oldMySQL greets as MySQL 5.7 with TLS, and answers each login that arrives
// through TLS with "logged in securely", as an error.
func oldMySQL(t *testing.T, version, cipher uint16) (address string) {
	withCertificate := httptest.NewTLSServer(nil)
	withCertificate.Close()
	config := &tls.Config{
		Certificates: withCertificate.TLS.Certificates,
		MinVersion:   version, MaxVersion: version, CipherSuites: []uint16{cipher},
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	send := func(w io.Writer, sequence byte, packet string) {
		_, _ = w.Write(append([]byte{byte(len(packet)), 0, 0, sequence}, packet...))
	}
	skipPacket := func(r io.Reader) {
		var header [4]byte
		_, _ = io.ReadFull(r, header[:])
		_, _ = io.CopyN(io.Discard, r, int64(header[0])|int64(header[1])<<8)
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			send(conn, 0, "\x0a5.7.44\x00\x01\x00\x00\x0012345678\x00\xff\xff\x21\x02\x00\x08\x00\x15"+
				strings.Repeat("\x00", 10)+"123456789012\x00mysql_native_password\x00")
			skipPacket(conn) // the request for TLS
			secure := tls.Server(conn, config)
			skipPacket(secure)
			send(secure, 3, "\xff\x15\x04#28000logged in securely")
			_ = secure.Close()
		}
	}()
	return listener.Addr().String()
}

func TestTLSReachesAnOldMySQL(t *testing.T) {
	for name, c := range map[string]struct {
		version, cipher uint16
		options, want   string
	}{
		"5.7.44":       {tls.VersionTLS12, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, "", "logged in securely"},
		"5.7.27":       {tls.VersionTLS11, tls.TLS_RSA_WITH_AES_256_CBC_SHA, "", "logged in securely"},
		"8.0":          {tls.VersionTLS12, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "", "logged in securely"},
		"no agreement": {tls.VersionTLS12, tls.TLS_RSA_WITH_RC4_128_SHA, "", "?tls=false"},
		"TLS demanded": {tls.VersionTLS12, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, "?tls=skip-verify", "handshake failure"},
	} {
		engine, err := openMySQL("mysql://shop@" + oldMySQL(t, c.version, c.cipher) + "/shop" + c.options)
		if err != nil {
			t.Fatal(err)
		}
		if err := engine.pool.PingContext(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		engine.close()
	}
}
