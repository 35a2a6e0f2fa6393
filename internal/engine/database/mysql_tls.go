package database

import (
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"

	mysqldriver "github.com/go-sql-driver/mysql"
)

// allowOldCiphers lets TLS that is only preferred agree with MySQL 5.7, which offers
// TLS unasked but knows only RSA key exchange. Go leaves that out by default, and
// the driver uses plain text only with a server that offers no TLS at all. A newer
// server still gets a newer cipher. TLS that the owner has demanded is left alone.
func allowOldCiphers(config *mysqldriver.Config) {
	if config.TLSConfig != "preferred" {
		return
	}
	config.TLS.MinVersion = tls.VersionTLS10 // before 5.7.28, the community builds stop at 1.1
	for _, suite := range tls.CipherSuites() {
		config.TLS.CipherSuites = append(config.TLS.CipherSuites, suite.ID)
	}
	config.TLS.CipherSuites = append(config.TLS.CipherSuites,
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA)
}

// explainingConnector adds a remedy to a handshake that the server refused.
type explainingConnector struct{ driver.Connector }

func (c explainingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" { // how crypto/tls reports an alert
		err = fmt.Errorf("%w; on a network that you trust, add ?tls=false to the URL", err)
	}
	return conn, err
}
