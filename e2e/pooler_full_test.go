//go:build full

package e2e

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

// behindPgBouncer returns the URL of a database through a pooler in this mode.
func behindPgBouncer(t *testing.T, databaseURL, mode string) string {
	t.Helper()
	address, err := url.Parse(databaseURL)
	check(t, err)
	password, _ := address.User.Password()
	port, settings := testenv.Port(t), filepath.Join(testenv.Dir(t), "pgbouncer.ini")
	check(t, os.WriteFile(settings, fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%s user=%s password=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
default_pool_size = 50
pool_mode = %s
`, address.Port(), address.User.Username(), password, port, mode), 0o600))
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program = "/usr/sbin/pgbouncer"
	}
	args := []string{settings}
	if os.Geteuid() == 0 {
		args = append(args, "--user", "nobody")
	}
	testenv.Command{Program: program}.Start(t, args...).Await("process up")
	address.Host = fmt.Sprint("127.0.0.1:", port)
	return address.String()
}

func TestFullPoolers(t *testing.T) {
	direct, nats := testenv.EmptyDatabase(t), testenv.NATS(t)
	refused := fleetOn(t, behindPgBouncer(t, direct, "transaction"), nats)
	refused.wantRefusal("pool_mode = session")
	wantPhrases(t, refused.Run(t, "doctor").Stdout, "FAIL postgres", "transaction mode")
	wantPhrases(t, refused.Run(t, "enqueue", "http://127.0.0.1:1/").Stderr, "transaction mode")

	fleetOn(t, behindPgBouncer(t, direct, "session"), nats).wantAccess()
}
