package queue

import (
	"context"
	"fmt"
)

// CheckJetStream describes the server, or says why it cannot hold streams. It creates nothing.
func (q *Queue) CheckJetStream(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := q.js.AccountInfo(ctx); err != nil {
		return "", fmt.Errorf("JetStream does not answer at %s (start nats-server with -js, and enable it for this account): %w", q.config.servers(), err)
	}
	return fmt.Sprintf("%s with JetStream, at %s", q.conn.ConnectedServerVersion(), q.config.servers()), nil
}
