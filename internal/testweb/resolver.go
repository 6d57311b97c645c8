package testweb

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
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

// Serve answers for the table's IPv4 addresses as a DNS server on loopback, until the test ends.
func (r Resolver) Serve(t testing.TB) netip.AddrPort {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.MustParseAddrPort("127.0.0.1:0")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			var m dnsmessage.Message
			n, from, err := socket.ReadFrom(packet)
			if err != nil || m.Unpack(packet[:n]) != nil {
				return
			}
			r.answer(&m)
			reply, _ := m.Pack()
			_, _ = socket.WriteTo(reply, from)
		}
	}()
	return netip.MustParseAddrPort(socket.LocalAddr().String())
}

func (r Resolver) answer(m *dnsmessage.Message) {
	m.Response, m.Authoritative = true, true
	question := m.Questions[0]
	addrs, known := r[strings.TrimSuffix(question.Name.String(), ".")]
	if !known {
		m.RCode = dnsmessage.RCodeNameError
	}
	for _, addr := range addrs {
		if question.Type == dnsmessage.TypeA && addr.Is4() {
			header := dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}
			m.Answers = append(m.Answers, dnsmessage.Resource{Header: header, Body: &dnsmessage.AResource{A: addr.As4()}})
		}
	}
}
