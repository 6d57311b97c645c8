package testenv

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/fetchmill/fetchmill/internal/local/natsserver"
)

// natsChildVariable holds the settings of a test binary that is to be a NATS server.
const natsChildVariable = "TESTENV_NATS"

func natsConfig(t testing.TB) natsserver.Config {
	t.Helper()
	return natsserver.Config{Dir: Dir(t), Port: Port(t), Token: rand.Text()}
}

// NATS returns the URL of a fresh JetStream server inside this process.
func NATS(t testing.TB) string {
	t.Helper()
	config := natsConfig(t)
	server, err := natsserver.Start(t.Context(), config, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(server.Stop)
	return config.URL()
}

// NATSServer is a JetStream server in a process of its own, for a test to break.
type NATSServer struct {
	URL     string // the same after every restart
	t       testing.TB
	config  natsserver.Config
	process *Process
}

// StartNATS starts a server by running the test binary again, whose TestMain must call Main.
func StartNATS(t testing.TB) *NATSServer {
	t.Helper()
	config := natsConfig(t)
	n := &NATSServer{URL: config.URL(), t: t, config: config}
	n.Start()
	return n
}

// Start brings the server back after Stop or Crash, and waits until it is ready.
func (n *NATSServer) Start() {
	n.t.Helper()
	self, err := os.Executable()
	check(n.t, err)
	config, err := json.Marshal(n.config)
	check(n.t, err)
	n.process = Command{Program: self, Env: []string{natsChildVariable + "=" + string(config)}}.Start(n.t, "-test.run=^$")
	n.process.Await("NATS is ready")
}

// Stop shuts the server down in good order.
func (n *NATSServer) Stop() { n.process.Stop() }

// Crash kills the server.
func (n *NATSServer) Crash() { n.process.Kill() }

func serveNATSIfChild() {
	text, ok := os.LookupEnv(natsChildVariable)
	if !ok {
		return
	}
	if err := serveNATS(text); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func serveNATS(configJSON string) error {
	var config natsserver.Config
	if err := json.Unmarshal([]byte(configJSON), &config); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	server, err := natsserver.Start(ctx, config, slog.Default())
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Println("NATS is ready")
	<-ctx.Done()
	return nil
}
