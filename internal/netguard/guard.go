// Package netguard decides which addresses a job may reach, and dials only those.
// Its errors are *jobs.Failure, to be found with errors.As.
package netguard

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"

	"github.com/fetchmill/fetchmill/jobs"
)

// Resolver looks up the addresses of a name, as *net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Guard applies one set of rules. It never changes, and is cheap to make.
type Guard struct {
	rules    jobs.Guard
	resolver Resolver
	// open is --allow-host once a job's own URL is there.
	open  []jobs.HostPort
	proxy *url.URL
}

var public = ssrf.New()

// New returns a guard that looks names up with resolver, or with the system's if that is nil.
func New(rules jobs.Guard, resolver Resolver) *Guard {
	if resolver == nil {
		resolver = net.DefaultResolver
	}
	return &Guard{rules: rules, resolver: resolver}
}

// ForJob opens the servers of --allow-host, if the job's own URL is on one of them.
// No page elsewhere can then redirect a job there.
func (g *Guard) ForJob(start jobs.URL) *Guard {
	opened := *g
	opened.open = nil
	if g.rules.Trusts(start) {
		opened.open = g.rules.AllowHosts
	}
	return &opened
}

// Via returns a guard that dials through a proxy, or directly if proxyURL is empty.
func (g *Guard) Via(proxyURL string) *Guard {
	routed := *g
	routed.proxy = nil
	if proxyURL != "" {
		var err error
		if routed.proxy, err = url.Parse(proxyURL); err != nil {
			routed.proxy = &url.URL{Scheme: "invalid"} // every dial fails, and none goes round the proxy
		}
	}
	return &routed
}

// Key is equal for guards that may share connections. It may hold the proxy's password.
func (g *Guard) Key() string {
	proxy := ""
	if g.proxy != nil {
		proxy = g.proxy.String()
	}
	return fmt.Sprintf("%v %d %q %q %s", g.rules.AllowPrivate, g.rules.AllowPorts, g.rules.DenyHosts, g.open, proxy)
}

// Check judges what the URL itself shows: its port, a literal address, a denied host.
// The addresses behind a name are judged when they are dialled.
func (g *Guard) Check(u jobs.URL) *jobs.Failure {
	return g.check(endpoint{u.Host(), u.Port()})
}

// endpoint is a lowercase host name or an address without brackets, and a port.
type endpoint struct {
	host string
	port uint16
}

func parseEndpoint(hostPort string) (endpoint, *jobs.Failure) {
	host, port, splitErr := net.SplitHostPort(hostPort)
	number, err := strconv.ParseUint(port, 10, 16)
	if splitErr != nil || err != nil || host == "" {
		return endpoint{}, jobs.Blocked(jobs.RuleInvalidURL, "%.200q is not a host and port", hostPort)
	}
	return endpoint{strings.ToLower(host), uint16(number)}, nil
}

func (e endpoint) String() string { return net.JoinHostPort(e.host, strconv.Itoa(int(e.port))) }

func (g *Guard) check(to endpoint) *jobs.Failure {
	if !g.opens(to) {
		addr, err := netip.ParseAddr(to.host)
		private := err == nil && !g.admits(addr)
		switch {
		case !g.admitsPort(to.port) && (private || isLocalName(to.host)):
			return jobs.Blocked(jobs.RulePort, "%s is a private address on a port that is not allowed; "+
				"allow it with --allow-host %[1]s, or with --allow-ports %d and --allow-private", to, to.port)
		case !g.admitsPort(to.port):
			return jobs.Blocked(jobs.RulePort, "port %d is not allowed; add it to --allow-ports", to.port)
		case private:
			return jobs.Blocked(jobs.RulePrivateAddress, "%s is a private address; %s", addr, howToAllow(addr, to))
		}
	}
	for _, denied := range g.rules.DenyHosts {
		if isWithin(to.host, normalHost(denied)) {
			return jobs.Blocked(jobs.RuleDenylistedHost, "%s is refused by --deny-hosts %s", to.host, denied)
		}
	}
	return nil
}

func howToAllow(addr netip.Addr, to endpoint) string {
	return fmt.Sprintf("allow it with --allow-private %s or --allow-host %s", addr.Unmap().WithZone(""), to)
}

func (g *Guard) opens(to endpoint) bool {
	return len(g.open) > 0 && slices.Contains(g.open, jobs.HostPort(to.String()))
}

func (g *Guard) admitsPort(port uint16) bool {
	return slices.Contains(g.rules.AllowPorts, jobs.AnyPort) || slices.Contains(g.rules.AllowPorts, jobs.Port(port))
}

// admits judges an IPv4 address that is wrapped in IPv6, by mapping or NAT64, as itself.
func (g *Guard) admits(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if ssrf.IPv6NAT64Prefix.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	allowed := slices.ContainsFunc(g.rules.AllowPrivate, func(c jobs.CIDR) bool { return c.Contains(addr) })
	return allowed || public.SafeAddr(addr) == nil
}

// normalHost reads an entry of --deny-hosts as users write it: *.Example.org, https://example.org/, bücher.example.
func normalHost(entry string) string {
	entry = strings.TrimLeft(strings.TrimSpace(entry), "*.")
	if u, failure := jobs.ParseURL(entry); failure == nil {
		entry = u.Host()
	} else if ascii, err := idna.ToASCII(strings.ToLower(entry)); err == nil {
		entry = strings.Trim(ascii, "[]")
	}
	return strings.TrimRight(entry, ".")
}

func isWithin(host, domain string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String() == domain
	}
	rest, found := strings.CutSuffix(strings.TrimRight(host, "."), domain)
	return found && (rest == "" || strings.HasSuffix(rest, "."))
}

// isLocalName reports whether RFC 6761 reserves the name for loopback.
func isLocalName(host string) bool { return isWithin(host, "localhost") }
