package authserver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// A client's ID may be the address of a document that describes it. The document is
// fetched again after documentFresh. If that fails, the copy serves until documentUsable.
const (
	documentFresh  = 5 * time.Minute
	documentUsable = 24 * time.Hour
	fetchTimeout   = 5 * time.Second
	maxDocuments   = 100 // copies in the store
)

// isDocumentAddress reports whether id is an https address with a domain name, the
// usual port and a plain path.
func isDocumentAddress(id string) bool {
	u := parseRedirect(id)
	if u == nil || u.Scheme != "https" || u.Port() != "" && u.Port() != "443" {
		return false
	}
	_, err := netip.ParseAddr(u.Hostname())
	hasDomain := err != nil && strings.Contains(u.Hostname(), ".")
	return hasDomain && len(u.Path) > 1 && path.Clean(u.Path) == strings.TrimSuffix(u.Path, "/")
}

// publicClient reaches only public addresses. It judges each one as it is dialled,
// after any DNS lookup, and so uses no proxy and follows no redirect.
func publicClient() *http.Client {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error { return checkPublic(address) }}
	return &http.Client{
		Transport:     &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
		Timeout:       fetchTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

var errNotPublic = errors.New("the address is not on the public internet")

// checkPublic takes an IP address with a port.
func checkPublic(address string) error {
	dialled, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := dialled.Addr().Unmap()
	within := func(network string) bool { return netip.MustParsePrefix(network).Contains(ip) }
	// What IANA sets aside, beyond what netip knows. Some of the IPv6 ranges carry an IPv4 address.
	special := []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
		"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
	}
	isAllocated := ip.Is4() || within("2000::/3")
	if !isAllocated || !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(special, within) {
		return errNotPublic
	}
	return nil
}

// documentedClient returns the client whose document is at address.
func (s *Server) documentedClient(ctx context.Context, address string) (*client, error) {
	var kept []byte
	var fetched time.Time
	err := s.store.Scan(ctx, `SELECT content, fetched_at FROM client_documents WHERE url = $1`,
		store.Args{address}, &kept, store.Micros(&fetched))
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	age := s.store.Now().Sub(fetched)
	if age < documentFresh {
		return readDocument(address, kept)
	}
	content, err := s.fetch(ctx, address)
	if err != nil {
		s.log.Warn("an assistant's client document was not fetched", "url", address, "error", err)
		if age < documentUsable {
			return readDocument(address, kept)
		}
		// The cause would tell the visitor about this machine's network.
		return nil, refuse("invalid_client", "the client's document cannot be fetched; the server's log says why")
	}
	described, err := readDocument(address, content)
	if err != nil {
		return nil, err
	}
	return described, s.keep(ctx, address, content)
}

func (s *Server) fetch(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "madoguchi")
	response, err := s.fetcher.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %d", response.StatusCode)
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBody))
}

func (s *Server) keep(ctx context.Context, address string, content []byte) error {
	return s.store.Transact(ctx, func(ctx context.Context) error {
		_, err := s.store.Exec(ctx, `INSERT INTO client_documents (url, content, fetched_at) VALUES ($1, $2, $3)
			ON CONFLICT (url) DO UPDATE SET content = excluded.content, fetched_at = excluded.fetched_at`,
			address, content, s.store.Now().UnixMicro())
		if err != nil {
			return err
		}
		_, err = s.store.Exec(ctx, `DELETE FROM client_documents
			WHERE url NOT IN (SELECT url FROM client_documents ORDER BY fetched_at DESC LIMIT $1)`, maxDocuments)
		return err
	})
}

func readDocument(address string, content []byte) (*client, error) {
	var document struct {
		client
		ID         string   `json:"client_id"`
		Auth       string   `json:"token_endpoint_auth_method"`
		OtherAuths []string `json:"token_endpoint_auth_methods_supported"` // ChatGPT has "none" only here
	}
	if json.Unmarshal(content, &document) != nil || document.ID != address {
		return nil, refuse("invalid_client", "the client's document is not JSON that gives its own address as client_id")
	}
	if isPublic := document.Auth == "" || document.Auth == "none" || slices.Contains(document.OtherAuths, "none"); !isPublic {
		return nil, refuse("invalid_client", "the client's document must allow the token endpoint auth method none")
	}
	return &document.client, nil
}
