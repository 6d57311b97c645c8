package netguard

import (
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// The tests in this file ask for verdicts alone: they dial nothing, and look names up only in a table.

func addrs(list string) (parsed []netip.Addr) {
	for addr := range strings.FieldsSeq(list) {
		parsed = append(parsed, netip.MustParseAddr(addr))
	}
	return parsed
}

func allowing(cidr string) jobs.Guard {
	rules := jobs.Defaults().Guard
	rules.AllowPrivate = []jobs.CIDR{{Prefix: netip.MustParsePrefix(cidr)}}
	return rules
}

func verdict(t *testing.T, g *Guard, input string) *jobs.Failure {
	t.Helper()
	u, failure := jobs.ParseURL(input)
	if failure != nil {
		t.Fatal(failure)
	}
	return g.Check(u)
}

func ruleOf(failure *jobs.Failure) jobs.Rule {
	if failure == nil {
		return ""
	}
	return failure.Rule
}

func TestPrivateAddressesInAnySpelling(t *testing.T) {
	guard := New(jobs.Defaults().Guard, testweb.Resolver{})
	for host := range strings.FieldsSeq(`127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. １２７.０.０.１ 0 0.0.0.0 10.1.2.3 172.16.0.1
		172.31.255.255 192.168.1.1 169.254.169.254 100.100.100.200 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 [::] [::1] [fe80::1]
		[fd00:ec2::254] [ff02::1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::127.0.0.1] [64:ff9b::10.0.0.1] [2002:7f00:1::] [2001::1]`) {
		if failure := verdict(t, guard, "http://"+host+"/"); ruleOf(failure) != jobs.RulePrivateAddress || !strings.Contains(failure.Message, "--allow-private") {
			t.Errorf("%s: got %v", host, failure)
		}
	}
	for host := range strings.FieldsSeq("example.org 172.32.0.1 93.184.216.34 [2600::1] [::ffff:93.184.216.34] [64:ff9b::93.184.216.34]") {
		if failure := verdict(t, guard, "https://"+host+"/"); failure != nil {
			t.Errorf("%s: %v", host, failure)
		}
	}
}

func TestRules(t *testing.T) {
	rules := allowing("10.1.0.0/16")
	rules.DenyHosts = []string{"Bad.example", "*.worse.example", "https://bücher.example/", "10.1.0.9"}
	guard := New(rules, testweb.Resolver{})
	for _, c := range []struct {
		url  string
		rule jobs.Rule
		flag string
	}{
		{"http://10.1.2.3/", "", ""},
		{"http://[::ffff:10.1.2.3]/", "", ""},
		{"http://10.2.0.1/", jobs.RulePrivateAddress, "--allow-private 10.2.0.1"},
		{"http://example.org:443/", "", ""},
		{"http://example.org:8080/", jobs.RulePort, "--allow-ports"},
		{"http://example.org:0/", jobs.RulePort, "--allow-ports"},
		{"http://localhost:3000/", jobs.RulePort, "--allow-host localhost:3000"},
		{"http://bad.example./", jobs.RuleDenylistedHost, "--deny-hosts"},
		{"http://a.b.BAD.example/", jobs.RuleDenylistedHost, "--deny-hosts"},
		{"http://a.worse.example/", jobs.RuleDenylistedHost, "--deny-hosts"},
		{"http://bücher.example/", jobs.RuleDenylistedHost, "--deny-hosts"},
		{"http://[::ffff:10.1.0.9]/", jobs.RuleDenylistedHost, "--deny-hosts"},
		{"http://notbad.example/", "", ""},
	} {
		if failure := verdict(t, guard, c.url); ruleOf(failure) != c.rule || failure != nil && !strings.Contains(failure.Message, c.flag) {
			t.Errorf("%s: got %v, want rule %q and %q", c.url, failure, c.rule, c.flag)
		}
	}
}

func TestAllowHostOpensOnlyForItsOwnJobs(t *testing.T) {
	rules := jobs.Defaults().Guard
	rules.AllowHosts = []jobs.HostPort{"localhost:3000"}
	guard := New(rules, testweb.Resolver{})
	own, stranger := guard.ForJob("http://localhost:3000/a"), guard.ForJob("https://example.org/")
	if failure := verdict(t, own, "http://localhost:3000/b"); failure != nil {
		t.Error(failure)
	}
	if verdict(t, own, "http://localhost:3001/") == nil || verdict(t, own, "http://10.0.0.1/") == nil {
		t.Error("the job may reach other private servers")
	}
	if verdict(t, stranger, "http://localhost:3000/") == nil {
		t.Error("a page elsewhere may redirect to the server")
	}
	if own.Key() == stranger.Key() || stranger.Key() != guard.Key() || guard.Key() == guard.Via("http://proxy.test").Key() ||
		guard.Key() == New(allowing("10.0.0.0/8"), nil).Key() {
		t.Error("guards share a key unless their rules differ")
	}
}

func TestNamesAreJudgedByTheirAddresses(t *testing.T) {
	guard := New(jobs.Defaults().Guard, testweb.Resolver{
		"inner.test": addrs("10.0.0.1 ::1"), "mapped.test": addrs("::ffff:169.254.169.254"), "mixed.test": addrs("127.0.0.1 93.184.216.34"),
		"flaky.test": nil,
	})
	for _, name := range []string{"inner.test", "mapped.test", "localhost", "app.localhost."} {
		if _, failure := guard.resolve(t.Context(), endpoint{name, 80}); ruleOf(failure) != jobs.RuleDNSPrivate {
			t.Errorf("%s: got %v", name, failure)
		}
	}
	if found, _ := guard.resolve(t.Context(), endpoint{"mixed.test", 80}); len(found) != 1 || found[0].IsLoopback() {
		t.Errorf("mixed.test may be dialled at %v", found)
	}
	for name, reason := range map[string]jobs.Reason{"missing.test": jobs.ReasonNXDomain, "flaky.test": jobs.ReasonTemporary} {
		if _, failure := guard.resolve(t.Context(), endpoint{name, 80}); failure == nil || failure.Phase != jobs.PhaseDNS || failure.Reason != reason {
			t.Errorf("%s: got %#v", name, failure)
		}
	}
}

func TestVerdictsBehindAProxy(t *testing.T) {
	guard := New(jobs.Defaults().Guard, testweb.Resolver{"inner.test": addrs("10.0.0.1")})
	for _, c := range []struct {
		scheme, addr string
		rule         jobs.Rule
	}{
		{"http", "10.0.0.1:80", jobs.RulePrivateAddress},
		{"http", "far.test:22", jobs.RulePort},
		{"http", "inner.test:80", jobs.RuleDNSPrivate},
		{"http", "far.test:80", ""},
		{"socks5", "inner.test:80", jobs.RuleDNSPrivate},
		{"socks5h", "inner.test:80", ""},
		{"socks5h", "localhost:80", jobs.RuleDNSPrivate},
	} {
		if failure := guard.Via(c.scheme+"://proxy.test").checkForProxy(t.Context(), c.addr); ruleOf(failure) != c.rule {
			t.Errorf("%s by %s: got %v, want rule %q", c.addr, c.scheme, failure, c.rule)
		}
	}
}

func isPlainlyPrivate(addr netip.Addr) bool {
	addr = addr.Unmap()
	return addr.IsPrivate() || !addr.IsGlobalUnicast()
}

func TestWrappingAnAddressChangesNothing(t *testing.T) {
	guard, random := New(jobs.Defaults().Guard, testweb.Resolver{}), rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		addr := netip.AddrFrom4([4]byte{byte(random.Int()), byte(random.Int()), byte(random.Int()), byte(random.Int())})
		admitted := guard.admits(addr)
		if admitted && isPlainlyPrivate(addr) {
			t.Fatalf("%s is admitted", addr)
		}
		for _, wrapped := range addrs("::ffff:" + addr.String() + " 64:ff9b::" + addr.String()) {
			if guard.admits(wrapped) != admitted {
				t.Fatalf("%s is judged unlike %s", wrapped, addr)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("[::ffff:7f00:1]:80", "*.example.org")
	f.Add("[fe80::1%eth0]:443", "https://bücher.example/")
	f.Add("10.0.0.1:443", ".")
	f.Fuzz(func(t *testing.T, hostPort, denied string) {
		rules := jobs.Guard{AllowPorts: []jobs.Port{80, 443}, DenyHosts: []string{denied}}
		to, failure := New(rules, testweb.Resolver{}).checkAddr(hostPort)
		if addr, err := netip.ParseAddr(to.host); failure == nil && (to.port != 80 && to.port != 443 || err == nil && isPlainlyPrivate(addr)) {
			t.Errorf("%q is admitted", hostPort)
		}
	})
}
