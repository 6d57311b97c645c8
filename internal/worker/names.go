package worker

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
)

// slowLookup is how long a job may wait for a name server before another job gets its room.
const slowLookup = 500 * time.Millisecond

// leaseKey finds, in the context of a lookup, the lease of the job that waits for it.
type leaseKey struct{}

// newResolver returns what looks up every name of a worker's jobs. The settings have been checked.
func (w *worker) newResolver() netguard.Resolver {
	var resolver netguard.Resolver = net.DefaultResolver
	if server, err := netguard.ParseNameServer(w.DNSServer); err == nil {
		resolver = netguard.NameServer(server)
	}
	return &netguard.NameCache{Resolver: yieldingResolver{resolver, w.held, w.mayClaim}}
}

// yieldingResolver keeps names whose servers are slow or silent from filling a worker.
type yieldingResolver struct {
	netguard.Resolver
	held     *leasedJobs
	mayClaim signal
}

func (r yieldingResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	if lease, ok := ctx.Value(leaseKey{}).(frontier.Lease); ok {
		yielded := make(chan struct{})
		slow := time.AfterFunc(slowLookup, func() {
			r.held.yieldRoom(lease)
			r.mayClaim.raise()
			close(yielded)
		})
		defer func() {
			if !slow.Stop() {
				<-yielded
				r.held.retakeRoom(lease)
			}
		}()
	}
	return r.Resolver.LookupNetIP(ctx, network, host)
}
