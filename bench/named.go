package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

const (
	namedSites, pagesPerName = 10_000, 3
	// One site in silentEvery has a name server that never answers, in the measure of that.
	silentEvery = 10
)

// named is a web of sites that have names and certificates.
type named struct {
	*secureWeb
	names *nameServer
	sites int
}

// withNamed has all programs that start meanwhile trust the sites' root.
func (b *bench) withNamed(ctx context.Context, do func(n *named) error) (err error) {
	n := &named{sites: namedSites / b.shrink}
	if n.secureWeb, err = b.web.startSecure(ctx, b.path("root.pem")); err != nil {
		return err
	}
	defer n.server.Close()
	if n.names, err = b.startNameServer(ctx, n.sites); err != nil {
		return err
	}
	defer n.names.stop()
	if err := os.Setenv("SSL_CERT_FILE", b.path("root.pem")); err != nil {
		return err
	}
	defer os.Unsetenv("SSL_CERT_FILE")
	return do(n)
}

func (n *named) origin(site int) string {
	return fmt.Sprintf("https://site%d.%s:%d", site, zone, n.port)
}

// namedSites compares CPU where each site costs a lookup and a handshake.
func (b *bench) namedSites(ctx context.Context) error {
	return b.withNamed(ctx, func(n *named) error {
		lookups := 0
		return b.compare(ctx, comparison{
			pages:     list{urls: pagesPerName * n.sites, sites: n.sites, kind: all("small"), origin: n.origin},
			dnsServer: n.names.address, ours: []variant{noIndex},
			afterEach: func() {
				before := lookups
				lookups = n.names.lookups()
				fmt.Printf("  %d sites: %d lookups, %d handshakes, %d of them resumed\n",
					n.sites, lookups-before, n.handshakes.Swap(0), n.resumed.Swap(0))
			},
		})
	})
}

// silentNames times the sites that answer, first alone and then in a list with others whose name server does not.
func (b *bench) silentNames(ctx context.Context) error {
	return b.withNamed(ctx, func(n *named) error {
		silent := n.sites / silentEvery
		sound := list{urls: n.sites - silent, sites: n.sites, kind: all("small"), origin: n.origin}
		mixed := list{urls: n.sites, sites: n.sites, kind: all("small"), origin: func(site int) string {
			if site%silentEvery == silentEvery-1 {
				return fmt.Sprintf("https://site%d.%s:%d", site, silentZone, n.port)
			}
			return n.origin(site)
		}}
		for _, pages := range []list{sound, mixed} {
			timeSound := func(who string, start func() error) error {
				b.web.served.Store(0)
				began := time.Now()
				if err := start(); err != nil {
					return err
				}
				err := await(ctx, "the sound sites", func() bool { return b.web.served.Load() >= int64(sound.urls) })
				fmt.Printf("%s: %d sound sites beside %d silent ones in %.1f s\n",
					who, sound.urls, pages.urls-sound.urls, time.Since(began).Seconds())
				return err
			}
			err := b.withFleet(ctx, pages, 1, []string{"--dns-server", n.names.address}, func(f *fleet, urls string) error {
				return timeSound("fetchmill", func() error {
					_, err := f.enqueue(ctx, slices.Concat([]string{"--no-wait", urls}, noIndex.flags, noBudget)...)
					return err
				})
			})
			if err == nil && !b.alone {
				running, stop := context.WithCancel(ctx)
				_, lean := b.collies(n.names.address)
				rival := lean.command(running, b.path(urlsFile))
				err = timeSound(lean.name, rival.Start)
				stop()
				_ = rival.Wait() // it has been killed
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
