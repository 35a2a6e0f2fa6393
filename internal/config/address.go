package config

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// TrimEndpoint returns a server's address without the /mcp that people often give.
func TrimEndpoint(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/mcp")
}

// ParseWebAddress accepts an http or https address with at most a path.
func ParseWebAddress(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	isWeb := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	hasExtras := u.User != nil || strings.ContainsAny(address, "?#")
	if !isWeb || hasExtras {
		return nil, errors.New("not a plain web address")
	}
	return u, nil
}

// IsSafeAddress reports whether nobody on the way can change what an address gives.
func IsSafeAddress(u *url.URL) bool {
	return u.Scheme == "https" || u.Scheme == "http" && IsLoopback(u)
}

// IsLoopback reports whether an address is on this machine.
func IsLoopback(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && address.IsLoopback()
}
