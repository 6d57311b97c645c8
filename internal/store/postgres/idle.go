package postgres

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

// needsPing says which idle connections a pool tries before it hands them out.
// pgx's own rule is only the first: it would hand out what a server that restarts within a second has closed.
func needsPing(_ context.Context, idle pgxpool.ShouldPingParams) bool {
	return idle.IdleDuration > time.Second || hasInput(idle.Conn.PgConn().Conn())
}

// hasInput reports, without waiting or taking anything, whether the peer has spoken or hung up.
func hasInput(conn net.Conn) bool {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return true
	}
	var peeked error
	err = raw.Control(func(fd uintptr) {
		_, _, peeked = syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK|syscall.MSG_DONTWAIT)
	})
	return err != nil || !errors.Is(peeked, syscall.EAGAIN)
}
