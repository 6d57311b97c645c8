package netguard

import (
	"context"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestParseNameServer(t *testing.T) {
	for text, want := range map[string]string{
		"10.0.0.2": "10.0.0.2:53", "::1": "[::1]:53", "[::1]:5353": "[::1]:5353", "dns.example": "", "10.0.0.2:0": "", "10.0.0.2:dns": "", "": "",
	} {
		if got, err := ParseNameServer(text); (err == nil) != (want != "") || err == nil && got.String() != want {
			t.Errorf("%q gives %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestNameServerIsTheOneAsked(t *testing.T) {
	want := netip.MustParseAddr("127.0.9.9")
	guard := New(jobs.Guard{}, NameServer(testweb.Resolver{"mill.test": {want}}.Serve(t)))
	for _, host := range []string{"mill.test", "mill.test."} {
		if found, failure := guard.lookUp(t.Context(), host); len(found) != 1 || found[0].Unmap() != want {
			t.Errorf("%s has %v, %v", host, found, failure)
		}
	}
	if _, failure := guard.lookUp(t.Context(), "other.test"); failure == nil || failure.Reason != jobs.ReasonNXDomain {
		t.Errorf("a missing name gives %v", failure)
	}
}

type countingResolver struct {
	testweb.Resolver
	asked []string
}

func (r *countingResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	r.asked = append(r.asked, host)
	return r.Resolver.LookupNetIP(ctx, network, host)
}

func TestNameCacheKeepsAnswersForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &countingResolver{Resolver: testweb.Resolver{"good": {netip.MustParseAddr("127.0.9.9")}, "bad": nil}}
		cache := &NameCache{Resolver: server}
		for range 3 { // at 0, 40 and 80 seconds
			for _, host := range []string{"good", "bad"} {
				if found, err := cache.LookupNetIP(t.Context(), "ip", host); !slices.Equal(found, server.Resolver[host]) || (err == nil) != (host == "good") {
					t.Errorf("%s has %v, %v", host, found, err)
				}
			}
			time.Sleep(40 * time.Second)
		}
		if want := []string{"good", "bad", "bad", "good", "bad"}; !slices.Equal(server.asked, want) {
			t.Errorf("the server was asked for %v, want %v", server.asked, want)
		}
	})
}
