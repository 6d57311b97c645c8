package testenv

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// Link is the network between a server and its clients, for a test to slow down or break. It is a toxiproxy.
type Link struct {
	// URL reaches the server through the link.
	URL   string
	t     testing.TB
	proxy *toxiproxy.Proxy
}

var directions = []string{"upstream", "downstream"}

// LinkTo starts a link to the Postgres or NATS server at a URL.
func LinkTo(t testing.TB, serverURL string) *Link {
	t.Helper()
	address, err := url.Parse(serverURL)
	check(t, err)
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	l := &Link{t: t, proxy: toxiproxy.NewProxy(server, "link", net.JoinHostPort("127.0.0.1", strconv.Itoa(Port(t))), address.Host)}
	check(t, l.proxy.Start())
	t.Cleanup(l.proxy.Stop)
	l.add("silence")
	l.add("latency")
	address.Host = l.proxy.Listen
	l.URL = address.String()
	return l
}

// Delay makes each round trip take this much longer.
func (l *Link) Delay(roundTrip time.Duration) {
	l.set("latency", fmt.Sprintf(`{"latency": %d}`, roundTrip.Milliseconds()/2))
}

// Silence makes the connections that are open pass nothing from now on, not even their end, while new ones work.
// That is how a failover behind a proxy looks to a client.
func (l *Link) Silence() {
	l.set("silence", fmt.Sprintf(`{"opened_before": %d}`, time.Now().UnixNano()))
}

// Partition makes all connections pass nothing, new ones too, until heal ends them.
func (l *Link) Partition() (heal func()) {
	l.add("timeout")
	return func() {
		for _, direction := range directions {
			check(l.t, l.proxy.Toxics.RemoveToxic(l.t.Context(), "timeout_"+direction))
		}
	}
}

// Redirect ends all connections, and sends new ones to another server.
func (l *Link) Redirect(serverURL string) {
	address, err := url.Parse(serverURL)
	check(l.t, err)
	check(l.t, l.proxy.Update(&toxiproxy.Proxy{Listen: l.proxy.Listen, Upstream: address.Host, Enabled: true}))
}

func (l *Link) add(toxic string) {
	for _, direction := range directions {
		_, err := l.proxy.Toxics.AddToxicJson(strings.NewReader(fmt.Sprintf(`{"type": %q, "stream": %q}`, toxic, direction)))
		check(l.t, err)
	}
}

func (l *Link) set(toxic, attributes string) {
	for _, direction := range directions {
		_, err := l.proxy.Toxics.UpdateToxicJson(toxic+"_"+direction, strings.NewReader(`{"attributes": `+attributes+`}`))
		check(l.t, err)
	}
}

// silence is a toxic of our own, since each of toxiproxy's treats old and new connections alike.
type silence struct {
	OpenedBefore int64 `json:"opened_before"`
}

func init() { toxics.Register("silence", new(silence)) }

// NewState is when a connection was opened.
func (*silence) NewState() any { return time.Now().UnixNano() }

func (s *silence) Pipe(stub *toxics.ToxicStub) {
	if stub.State.(int64) < s.OpenedBefore {
		<-stub.Interrupt
		return
	}
	new(toxics.NoopToxic).Pipe(stub)
}
