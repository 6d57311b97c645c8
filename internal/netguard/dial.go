package netguard

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// dialTimeout ends a dial that outlives its request, as those of http.Transport do.
	dialTimeout = time.Minute
	// nextAddressAfter is the head start of each address over the next (RFC 8305).
	nextAddressAfter = 250 * time.Millisecond
	maxAddresses     = 8
)

// DialContext opens a TCP connection to addr if the rules allow it. It looks a name
// up once and dials the very addresses that it judged, so a second answer changes nothing.
func (g *Guard) DialContext(ctx context.Context, _, addr string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if g.proxy != nil {
		return g.tunnel(ctx, addr)
	}
	to, failure := g.checkAddr(addr)
	if failure != nil {
		return nil, failure
	}
	addrs, failure := g.resolve(ctx, to)
	if failure != nil {
		return nil, failure
	}
	conn, err := dialFirst(ctx, addrs, to.port)
	if err != nil {
		return nil, cannotConnect(to.String(), err)
	}
	return conn, nil
}

func (g *Guard) checkAddr(addr string) (endpoint, *jobs.Failure) {
	to, failure := parseEndpoint(addr)
	if failure != nil {
		return to, failure
	}
	return to, g.check(to)
}

// resolve returns those of the host's addresses that the rules allow: at least one.
func (g *Guard) resolve(ctx context.Context, to endpoint) ([]netip.Addr, *jobs.Failure) {
	found, failure := g.lookUp(ctx, to.host)
	if failure != nil || g.opens(to) {
		return found, failure
	}
	allowed := slices.DeleteFunc(slices.Clone(found), func(addr netip.Addr) bool { return !g.admits(addr) })
	if len(allowed) == 0 {
		return nil, jobs.Blocked(jobs.RuleDNSPrivate, "%s has the private address %s; %s",
			to.host, found[0].Unmap(), howToAllow(found[0], to))
	}
	return allowed, nil
}

func (g *Guard) lookUp(ctx context.Context, host string) ([]netip.Addr, *jobs.Failure) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	if isLocalName(host) {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	found, err := g.resolver.LookupNetIP(ctx, "ip", host)
	if err == nil && len(found) > 0 {
		return found, nil
	}
	failure := jobs.Down(jobs.PhaseDNS, "the name %s does not exist", host)
	failure.Reason = jobs.ReasonNXDomain
	if dns, ok := errors.AsType[*net.DNSError](err); err != nil && (!ok || !dns.IsNotFound) {
		failure = jobs.Down(jobs.PhaseDNS, "the name %s could not be looked up: %v", host, err)
		failure.Reason = jobs.ReasonTemporary
	}
	return nil, failure
}

// dialFirst returns the first connection that any address gives. It starts on
// the next address when one fails or is slow, so a dead route costs little.
func dialFirst(ctx context.Context, addrs []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts, decided := make(chan attempt), make(chan struct{})
	defer close(decided)
	dial := func(addr netip.Addr) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", netip.AddrPortFrom(addr.Unmap(), port).String())
		select {
		case attempts <- attempt{conn, err}:
		case <-decided:
			if err == nil {
				_ = conn.Close()
			}
		}
	}

	var firstErr error
	addrs = alternateFamilies(addrs)
	for running := 0; running > 0 || len(addrs) > 0; {
		var slow <-chan time.Time
		if len(addrs) > 0 {
			go dial(addrs[0])
			addrs, running, slow = addrs[1:], running+1, time.After(nextAddressAfter)
		}
		select {
		case <-slow:
		case ended := <-attempts:
			if ended.err == nil {
				return ended.conn, nil
			}
			running, firstErr = running-1, cmp.Or(firstErr, ended.err)
		}
	}
	return nil, firstErr
}

// alternateFamilies puts an address of the other family second, and drops the tail of a long list.
func alternateFamilies(addrs []netip.Addr) []netip.Addr {
	addrs = slices.Clone(addrs)
	other := slices.IndexFunc(addrs, func(addr netip.Addr) bool { return addr.Unmap().Is4() != addrs[0].Unmap().Is4() })
	if other > 0 {
		addrs[1], addrs[other] = addrs[other], addrs[1]
	}
	return addrs[:min(len(addrs), maxAddresses)]
}

func cannotConnect(whom string, err error) *jobs.Failure {
	if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return jobs.Down(jobs.PhaseConnect, "cannot connect to %s: %v", whom, err)
}
