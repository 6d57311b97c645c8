package netguard

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// only admits the addresses of the sites.
func only(sites ...*testweb.Site) jobs.Guard {
	rules := jobs.Guard{AllowPorts: []jobs.Port{jobs.AnyPort}}
	for _, site := range sites {
		rules.AllowPrivate = append(rules.AllowPrivate, jobs.CIDR{Prefix: netip.PrefixFrom(site.Addr().Addr(), 32)})
	}
	return rules
}

// greet dials addr through the guard, and returns the body that answers a GET there.
func greet(t *testing.T, guard *Guard, addr string) (string, *jobs.Failure) {
	t.Helper()
	conn, err := guard.DialContext(t.Context(), "tcp", addr)
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return "", failure
	} else if err != nil {
		t.Fatalf("the error is no failure: %v", err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "GET / HTTP/1.0\r\n\r\n")
	answer, _ := io.ReadAll(conn)
	_, body, _ := strings.Cut(string(answer), "\r\n\r\n")
	return body, nil
}

func greeter(t *testing.T) *testweb.Site {
	t.Helper()
	site := testweb.NewSite(t)
	site.Handle("/", testweb.Text("hello"))
	return site
}

// rebinder gives its next address at each lookup.
type rebinder []netip.Addr

func (r *rebinder) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	first := (*r)[:1]
	*r = (*r)[1:]
	return first, nil
}

func TestTheJudgedAddressIsTheOneDialled(t *testing.T) {
	open, shut := greeter(t), greeter(t)
	guard := New(only(open), &rebinder{open.Addr().Addr(), shut.Addr().Addr()})
	if body, failure := greet(t, guard, fmt.Sprint("a.test:", open.Addr().Port())); body != "hello" {
		t.Fatalf("got %q, %v", body, failure)
	}
	if _, failure := greet(t, guard, fmt.Sprint("a.test:", shut.Addr().Port())); ruleOf(failure) != jobs.RuleDNSPrivate {
		t.Errorf("by name: %v", failure)
	}
	if _, failure := greet(t, guard, shut.Addr().String()); ruleOf(failure) != jobs.RulePrivateAddress {
		t.Errorf("by address: %v", failure)
	}
	if len(shut.Requests()) > 0 {
		t.Error("the refused site was asked")
	}
}

func TestADeadAddressGivesWayToTheNext(t *testing.T) {
	dead, live := greeter(t), greeter(t)
	dead.Close()
	guard := New(only(dead, live), testweb.Resolver{"a.test": {dead.Addr().Addr(), live.Addr().Addr()}})
	if body, failure := greet(t, guard, fmt.Sprint("a.test:", live.Addr().Port())); body != "hello" {
		t.Errorf("got %q, %v", body, failure)
	}
	if _, failure := greet(t, guard, dead.Addr().String()); failure == nil || failure.Phase != jobs.PhaseConnect {
		t.Errorf("got %#v", failure)
	}
}

func TestTunnel(t *testing.T) {
	proxy := testweb.NewProxy(t, greeter(t))
	guard := New(only(), testweb.Resolver{}).Via("http://user:secret@" + proxy.Addr().String())
	if body, failure := greet(t, guard, "far.test:443"); body != "hello" {
		t.Fatalf("got %q, %v", body, failure)
	}
	if asked := proxy.Requests()[0]; asked.Target != "far.test:443" || asked.Header.Get("Proxy-Authorization") != "Basic dXNlcjpzZWNyZXQ=" {
		t.Errorf("the proxy was asked %+v", asked)
	}
	if _, failure := greet(t, guard, proxy.Addr().String()); ruleOf(failure) != jobs.RulePrivateAddress || len(proxy.Requests()) != 1 {
		t.Errorf("a private address went to the proxy: %v", failure)
	}
	for status, code := range map[int]jobs.Code{http.StatusProxyAuthRequired: jobs.UpstreamRefused, http.StatusBadGateway: jobs.UpstreamDown} {
		proxy.Handle("*", testweb.Status(status))
		if _, failure := greet(t, guard, "far.test:443"); failure == nil || failure.Code != code {
			t.Errorf("status %d: got %#v", status, failure)
		}
	}
	proxy.Close()
	if _, failure := greet(t, guard, "far.test:443"); failure == nil || !strings.Contains(failure.Message, "proxy") || strings.Contains(failure.Message, "secret") {
		t.Errorf("got %v", failure)
	}
}

// serveSOCKS leads one connection to the site, and returns the name that it asked for.
func serveSOCKS(listener net.Listener, to *testweb.Site) string {
	conn, err := listener.Accept()
	if err != nil {
		return err.Error()
	}
	in := bufio.NewReader(conn)
	counted := func(after int) string {
		_, _ = in.Discard(after)
		length, _ := in.ReadByte()
		field, _ := io.ReadAll(io.LimitReader(in, int64(length)))
		return string(field)
	}
	counted(1) // the ways to sign in
	conn.Write([]byte{5, 0})
	name := counted(4)
	_, _ = in.Discard(2) // the port
	conn.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	testweb.Splice(conn, to)
	return name
}

func TestSOCKS(t *testing.T) {
	site, listener, asked := greeter(t), testweb.Listen(t), make(chan string, 1)
	go func() { asked <- serveSOCKS(listener, site) }()
	guard := New(only(), testweb.Resolver{}).Via("socks5://" + listener.Addr().String())
	if body, failure := greet(t, guard, "far.test:80"); body != "hello" {
		t.Fatalf("got %q, %v", body, failure)
	}
	if name := <-asked; name != "far.test" {
		t.Errorf("the proxy was asked for %q", name)
	}
}
