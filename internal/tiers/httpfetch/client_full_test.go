//go:build full

package httpfetch

import (
	"context"
	"fmt"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// everyName has one address.
type everyName netip.Addr

func (a everyName) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.Addr(a)}, nil
}

// visit asks each of so many hosts once, and returns the most connections that were open and how many fetches failed.
func visit(t *testing.T, client *Client, names netguard.Resolver, scheme string, port uint16, hosts int64) (peak, failed int64) {
	req := loopback()
	req.Guard = netguard.New(testweb.Options().Guard, names)
	var next atomic.Int64
	var mu sync.Mutex
	var visitors sync.WaitGroup
	for range 8 {
		visitors.Go(func() {
			for n := next.Add(1); n <= hosts; n = next.Add(1) {
				_, failure := getBy(t, client, req, jobs.URL(fmt.Sprintf("%s://site%d.far.test:%d/", scheme, n, port)))
				mu.Lock()
				if peak = max(peak, client.connections.Load()); failure != nil {
					failed++
				}
				mu.Unlock()
			}
		})
	}
	visitors.Wait()
	return peak, failed
}

func TestFullIdleConnectionsAreBounded(t *testing.T) {
	secure := testweb.NewTLSSite(t, "*.far.test")
	for scheme, site := range map[string]*testweb.Site{"http": testweb.NewSite(t), "https": secure} {
		client := NewClient(secure.Roots(), testMemory)
		peak, failed := visit(t, client, everyName(site.Addr().Addr()), scheme, site.Addr().Port(), maxConnections+500)
		client.CloseIdle()
		if peak < maxConnections/2 || peak > maxConnections+16 || failed > 0 {
			t.Errorf("%s: %d connections were open at once, and %d fetches failed", scheme, peak, failed)
		}
	}
}

func TestFullDeadHostsAreForgotten(t *testing.T) {
	const hosts = 100_000
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	client, before := NewClient(nil, testMemory), heap()
	_, failed := visit(t, client, testweb.Resolver{}, "http", 80, hosts)
	if kept := heap() - before; failed != hosts || kept > 12<<20 {
		t.Errorf("%d hosts failed, and left %d bytes", failed, kept)
	}
	runtime.KeepAlive(client)
}

func TestFullMostConnectionsOutlastATurnOfSlightlyTooManyHosts(t *testing.T) {
	const hosts = maxConnections + 200
	site := testweb.NewTLSSite(t, "*.far.test")
	client := NewClient(site.Roots(), testMemory)
	defer client.CloseIdle()
	for range 2 {
		visit(t, client, everyName(site.Addr().Addr()), "https", site.Addr().Port(), hosts)
	}
	var dials int64
	for _, p := range client.shuffledPools() {
		dials += p.dials.Load()
	}
	if again := dials - hosts; again > hosts*2/3 {
		t.Errorf("%d of %d hosts were dialled again", again, hosts)
	}
}
