package edge

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	headerTimeout = 10 * time.Second
	readTimeout   = 60 * time.Second // for a whole request
	writeTimeout  = 30 * time.Second // for each writeChunk, so that streams may last
	writeChunk    = 256 << 10
	idleTimeout   = 2 * time.Minute
	shutdownGrace = 5 * time.Minute // longer than any host waits for a call
	lingerTime    = 5 * time.Second
	lingerBytes   = 64 << 20
	maxHeader     = 64 << 10
)

type closingKey struct{}

// Closing returns a channel that is closed when the [Serve] that a request came
// through begins to shut down. Streams that never end by themselves watch it.
// Under any other server it returns nil, which blocks for ever.
func Closing(ctx context.Context) <-chan struct{} {
	closing, _ := ctx.Value(closingKey{}).(<-chan struct{})
	return closing
}

// Serve answers HTTP/1.1 and HTTP/2 on l, with TLS if tlsConfig is not nil, and
// drops clients that send or read too slowly. When ctx ends, it lets the
// requests in flight finish and returns nil.
func Serve(ctx context.Context, l net.Listener, h http.Handler, tlsConfig *tls.Config) error {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	base := context.WithValue(context.WithoutCancel(ctx), closingKey{}, ctx.Done())
	server := &http.Server{
		Handler:   &intake{next: h},
		TLSConfig: tlsConfig,
		Protocols: &protocols,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams:          maxStreams,
			MaxReceiveBufferPerStream:     streamWindow,
			MaxReceiveBufferPerConnection: connectionWindow,
		},
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeader,
		BaseContext:       func(net.Listener) context.Context { return base },
	}
	failed := make(chan error, 1)
	go func() {
		if tlsConfig != nil {
			failed <- server.ServeTLS(timeoutListener{l}, "", "")
		} else {
			failed <- server.Serve(timeoutListener{l})
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(base, shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(err, server.Close())
	}
	return nil
}

type timeoutListener struct{ net.Listener }

func (l timeoutListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &timeoutConn{conn}, nil
}

// timeoutConn fails a write that the client does not take. Server.WriteTimeout
// cannot do this, since it also counts the time that a call or a stream runs.
type timeoutConn struct{ net.Conn }

func (c *timeoutConn) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		if err = c.SetWriteDeadline(time.Now().Add(writeTimeout)); err == nil {
			var n int
			n, err = c.Conn.Write(p[written:min(len(p), written+writeChunk)])
			written += n
		}
	}
	return written, err
}

// CloseWrite is what net/http calls after refusing a client that is still
// sending. Many clients read nothing until they have sent everything, and would
// see a reset in place of the refusal, so a moderate rest is taken and dropped.
func (c *timeoutConn) CloseWrite() error {
	conn, ok := c.Conn.(interface{ CloseWrite() error })
	if !ok {
		return nil
	}
	err := errors.Join(conn.CloseWrite(), c.SetReadDeadline(time.Now().Add(lingerTime)))
	if err == nil {
		_, _ = io.CopyN(io.Discard, c.Conn, lingerBytes) // it ends with an error either way
	}
	return err
}
