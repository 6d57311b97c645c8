package worker

import (
	"net"

	"github.com/fetchmill/fetchmill/internal/netguard"
)

// newResolver returns what looks up every name of a worker's jobs. The settings have been checked.
func newResolver(s Settings) netguard.Resolver {
	var resolver netguard.Resolver = net.DefaultResolver
	if server, err := netguard.ParseNameServer(s.DNSServer); err == nil {
		resolver = netguard.NameServer(server)
	}
	return resolver
}
