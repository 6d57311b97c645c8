package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"strings"

	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

// Names in silentZone belong to a name server that never answers.
const zone, silentZone = "test", "silent"

// nameServer is dnsmasq, which knows the sites and asks nobody but a silent socket of ours.
type nameServer struct {
	address, log string
	process      *exec.Cmd
	silent       net.PacketConn
}

func (b *bench) startNameServer(ctx context.Context, sites int) (*nameServer, error) {
	var hosts strings.Builder
	for site := range sites {
		fmt.Fprintf(&hosts, "%s site%d.%s\n", siteAddress(site), site, zone)
	}
	port, err := freePort()
	if err := errors.Join(err, os.WriteFile(b.path("hosts"), []byte(hosts.String()), 0o600)); err != nil {
		return nil, err
	}
	s := &nameServer{address: reserve.Address(port), log: b.path("dnsmasq.log")}
	if s.silent, err = new(net.ListenConfig).ListenPacket(ctx, "udp4", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	program, err := exec.LookPath("dnsmasq")
	if err != nil {
		program = "/usr/sbin/dnsmasq"
	}
	s.process = exec.CommandContext(ctx, program, "--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts",
		"--bind-interfaces", "--listen-address=127.0.0.1", fmt.Sprint("--port=", port), "--addn-hosts="+b.path("hosts"), "--local-ttl=300",
		"--local=/"+zone+"/", "--dns-forward-max=4096", "--log-queries", "--log-facility="+s.log,
		fmt.Sprintf("--server=/%s/127.0.0.1#%d", silentZone, netip.MustParseAddrPort(s.silent.LocalAddr().String()).Port()))
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	return s, await(ctx, "dnsmasq", func() bool { return s.logged("read "+b.path("hosts")) > 0 })
}

func (s *nameServer) stop() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
	_ = s.silent.Close()
}

// lookups counts the questions for an IPv4 address. Each comes with one for IPv6.
func (s *nameServer) lookups() int { return s.logged("query[A] ") }

func (s *nameServer) logged(text string) int {
	log, _ := os.ReadFile(s.log) // at first there is none
	return strings.Count(string(log), text)
}
