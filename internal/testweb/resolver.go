package testweb

import (
	"context"
	"net"
	"net/netip"
)

// Resolver answers from a table and asks nobody. A name that is missing
// does not exist, and one with no addresses fails as a DNS server may.
type Resolver map[string][]netip.Addr

// LookupNetIP implements netguard.Resolver.
func (r Resolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	addrs, known := r[host]
	switch {
	case !known:
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	case len(addrs) == 0:
		return nil, &net.DNSError{Err: "server misbehaving", Name: host, IsTemporary: true}
	default:
		return addrs, nil
	}
}
