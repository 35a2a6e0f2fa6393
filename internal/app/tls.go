package app

import (
	"context"
	"crypto/tls"

	"github.com/madoguchi-mcp/madoguchi/internal/site"
)

func (s *Site) configureTLS(context.Context) error {
	entry := s.Config.TLS
	if entry != nil {
		s.KeepPrivate(string(entry.KeyFile))
	}
	if s.Mode != site.Serve {
		return nil
	}
	if live := s.app.Site(); live != nil && (live.certificate != nil) != (entry != nil) {
		return s.Config.At("tls").Errorf("turning TLS on or off needs a restart", "TLS の有無を変えるには再起動が必要です")
	}
	if entry == nil {
		return nil
	}
	s.Watch(string(entry.CertFile), string(entry.KeyFile))
	certificate, err := tls.LoadX509KeyPair(string(entry.CertFile), string(entry.KeyFile))
	s.certificate = &certificate
	return entry.Wrap(err)
}

// tlsConfig is nil without TLS. It serves a renewed certificate with no restart.
func (a *App) tlsConfig() *tls.Config {
	if a.Site().certificate == nil {
		return nil
	}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return a.Site().certificate, nil }}
}
