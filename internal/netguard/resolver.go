package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"
)

const (
	dnsPort = 53
	// nameLife is how long an answer is used. Go's resolver does not tell a record's own time to live.
	nameLife = time.Minute
	// The cache is emptied past maxNames.
	maxNames = 1 << 16
)

// ParseNameServer reads an address whose port may be left out.
func ParseNameServer(text string) (netip.AddrPort, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return netip.AddrPortFrom(addr, dnsPort), nil
	}
	server, err := netip.ParseAddrPort(text)
	if err != nil || server.Port() == 0 {
		return server, fmt.Errorf("%.100q is not an IP address with an optional port, such as 10.0.0.2 or [::1]:5353", text)
	}
	return server, nil
}

// NameServer is a Resolver that asks one DNS server, and none of the system's.
type NameServer netip.AddrPort

// LookupNetIP takes host as a whole name, since the system's search domains are not this server's.
func (s NameServer) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	server := netip.AddrPort(s).String()
	resolver := net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server)
	}}
	found, err := resolver.LookupNetIP(ctx, network, strings.TrimSuffix(host, ".")+".")
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		named := *dns
		named.Server = server // and not the one that Dial was told
		err = &named
	}
	return found, err
}

// NameCache is a Resolver that keeps another's answers for a minute, but not its failures. Guards judge each answer anew.
type NameCache struct {
	Resolver Resolver

	mu     sync.Mutex
	byName map[question]answer
}

type question struct{ network, host string }

type answer struct {
	addrs []netip.Addr
	until time.Time
}

// LookupNetIP returns addresses that the caller must not change.
func (c *NameCache) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	c.mu.Lock()
	known := c.byName[question{network, host}]
	c.mu.Unlock()
	if time.Now().Before(known.until) {
		return known.addrs, nil
	}
	found, err := c.Resolver.LookupNetIP(ctx, network, host)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byName == nil || len(c.byName) >= maxNames {
		c.byName = map[question]answer{}
	}
	c.byName[question{network, strings.Clone(host)}] = answer{found, time.Now().Add(nameLife)}
	return found, nil
}
