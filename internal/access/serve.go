package access

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// readTimeout bounds the arrival of a request, and drainTimeout the wait for open ones at the end.
const readTimeout, drainTimeout = 30 * time.Second, 5 * time.Second

// Serve serves until ctx ends, gives open requests a few seconds, and then returns nil.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	web := &http.Server{
		Handler: handler, ReadTimeout: readTimeout, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer web.Close()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	_ = web.Shutdown(draining) // Close ends the requests that are left
	return nil
}
