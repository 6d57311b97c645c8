// Package testenv gives tests real servers and the real program. A server that
// cannot start fails the test, and nothing outlives the test process.
package testenv

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Patience bounds every wait. It is generous, for the sake of a loaded machine.
const Patience = 2 * time.Minute

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	serveNATSIfChild()
	m.Run()
}

// Eventually waits for cond, and fails the test if it does not come to hold.
func Eventually(t testing.TB, what string, cond func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !cond(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v in vain for: %s", Patience, what)
		}
		time.Sleep(pause)
	}
}

// Dir returns a fresh folder. Unlike t.TempDir it goes even if the tests are
// killed, and a local service whose data folder goes ends too.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp(theJanitor(t).dir, "")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// A janitor is a shell that waits for this process to end, however it does.
// Then it ends the children, which all join its process group, and removes their files.
type janitor struct {
	dir      string
	group    int
	lifeline io.Closer // held, so that it closes only with this process
}

const janitorScript = `trap '' QUIT HUP; read -r _; kill -QUIT 0; sleep 1; rm -rf "$0"; kill -KILL 0`

var startJanitor = sync.OnceValues(func() (*janitor, error) {
	dir, err := os.MkdirTemp("", "fetchmill-test-")
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(dir, 0o711); err != nil { // some tests change user
		return nil, err
	}
	shell := exec.Command("/bin/sh", "-c", janitorScript, dir)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	return &janitor{dir, shell.Process.Pid, lifeline}, nil
})

func theJanitor(t testing.TB) *janitor {
	t.Helper()
	j, err := startJanitor()
	check(t, err)
	return j
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
