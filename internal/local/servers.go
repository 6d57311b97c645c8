package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"os"

	"github.com/fetchmill/fetchmill/internal/local/natsserver"
	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/local/reserve"
	natsconf "github.com/fetchmill/fetchmill/nats"
)

// addresses stay the same from one service to the next where they can, so
// that a long-lived client's connections come back by themselves.
type addresses struct {
	PostgresPort, NATSPort int
	NATSToken              string
}

func (f folder) lastAddresses() (a addresses) {
	if text, err := os.ReadFile(f.addressesPath()); err == nil {
		_ = json.Unmarshal(text, &a) // whatever is lost is chosen anew
	}
	return a
}

func (f folder) saveAddresses(a addresses) error {
	text, err := json.Marshal(a)
	return cmp.Or(err, os.WriteFile(f.addressesPath(), text, 0o600))
}

// servers are a service's Postgres and NATS.
type servers struct {
	Endpoints
	postgresPort, natsPort reserve.Port
	postgresConfig         pgserver.Config
	postgres               *pgserver.Server
	nats                   *natsserver.Server
}

func startServers(ctx context.Context, f folder, log *slog.Logger) (*servers, error) {
	// An orphan would be sitting on the port.
	_, err := pgserver.StopOrphan(ctx, f.postgres())
	if err != nil {
		return nil, err
	}
	s, last := new(servers), f.lastAddresses()
	if s.postgresPort, err = reserve.FreePort(last.PostgresPort); err != nil {
		return nil, err
	}
	if s.natsPort, err = reserve.FreePort(last.NATSPort); err != nil {
		s.postgresPort.Release()
		return nil, err
	}
	if err := s.start(ctx, f, cmp.Or(last.NATSToken, rand.Text()), log); err != nil {
		s.releasePorts()
		return nil, err
	}
	return s, nil
}

func (s *servers) start(ctx context.Context, f folder, natsToken string, log *slog.Logger) (err error) {
	if err := f.saveAddresses(addresses{s.postgresPort.Number, s.natsPort.Number, natsToken}); err != nil {
		return err
	}
	natsConfig := natsserver.Config{Dir: f.nats(), Port: s.natsPort.Number, Token: natsToken, Name: natsconf.LocalServer}
	s.postgresConfig = pgserver.Config{Dir: f.postgres(), Port: s.postgresPort.Number}
	if s.nats, err = natsserver.Start(ctx, natsConfig, log); err != nil {
		return err
	}
	if s.postgres, err = pgserver.Start(ctx, s.postgresConfig); err != nil {
		s.nats.Stop()
		return err
	}
	s.Endpoints = Endpoints{DatabaseURL: s.postgres.URL, NATSURL: natsConfig.URL()}
	return nil
}

func (s *servers) restartPostgres(ctx context.Context) error {
	postgres, err := pgserver.Start(ctx, s.postgresConfig)
	if err == nil {
		s.postgres = postgres
	}
	return err
}

func (s *servers) stop() {
	s.nats.Stop()
	s.postgres.Stop()
	s.releasePorts()
}

func (s *servers) releasePorts() {
	s.postgresPort.Release()
	s.natsPort.Release()
}
