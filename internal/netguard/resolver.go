package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
)

const dnsPort = 53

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
