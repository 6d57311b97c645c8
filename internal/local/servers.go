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

func (f folder) chooseAddresses() (a addresses, err error) {
	if text, err := os.ReadFile(f.addressesPath()); err == nil {
		_ = json.Unmarshal(text, &a) // whatever is lost is chosen anew
	}
	a.NATSToken = cmp.Or(a.NATSToken, rand.Text())
	if a.PostgresPort, err = reserve.Port(a.PostgresPort); err != nil {
		return a, err
	}
	for a.NATSPort, err = reserve.Port(a.NATSPort); a.NATSPort == a.PostgresPort; {
		a.NATSPort, err = reserve.Port(0)
	}
	text, jsonErr := json.Marshal(a)
	return a, cmp.Or(err, jsonErr, os.WriteFile(f.addressesPath(), text, 0o600))
}

// servers are a service's Postgres and NATS.
type servers struct {
	Endpoints
	postgresConfig pgserver.Config
	postgres       *pgserver.Server
	nats           *natsserver.Server
}

func startServers(ctx context.Context, f folder, log *slog.Logger) (*servers, error) {
	// An orphan would be sitting on the port.
	if _, err := pgserver.StopOrphan(ctx, f.postgres()); err != nil {
		return nil, err
	}
	a, err := f.chooseAddresses()
	if err != nil {
		return nil, err
	}
	natsConfig := natsserver.Config{Dir: f.nats(), Port: a.NATSPort, Token: a.NATSToken, Name: natsconf.LocalServer}
	s := &servers{postgresConfig: pgserver.Config{Dir: f.postgres(), Port: a.PostgresPort}}
	if s.nats, err = natsserver.Start(ctx, natsConfig, log); err != nil {
		return nil, err
	}
	if s.postgres, err = pgserver.Start(ctx, s.postgresConfig); err != nil {
		s.nats.Stop()
		return nil, err
	}
	s.Endpoints = Endpoints{DatabaseURL: s.postgres.URL, NATSURL: natsConfig.URL()}
	return s, nil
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
}
