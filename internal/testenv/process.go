package testenv

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/local/logfile"
)

// A Command says how to run a child. The zero value runs Binary.
type Command struct {
	Program string
	Dir     string
	Env     []string // added to ours, from which FETCHMILL_* is taken out
	Stdin   io.Reader
	User    *syscall.Credential
}

// Cluster returns the command for fetchmill on the given servers.
func Cluster(databaseURL, natsURL string) Command {
	return Command{Env: []string{"FETCHMILL_DATABASE_URL=" + databaseURL, "FETCHMILL_NATS_URL=" + natsURL}}
}

// Result is what a child left behind.
type Result struct {
	Code           int // -1 if a signal ended it
	Stdout, Stderr string
}

// Run runs the command to its end.
func (c Command) Run(t testing.TB, args ...string) Result {
	t.Helper()
	return c.Start(t, args...).Wait()
}

// Output runs the command, which must succeed, and returns its standard output.
func (c Command) Output(t testing.TB, args ...string) string {
	t.Helper()
	result := c.Run(t, args...)
	if result.Code != 0 {
		t.Fatalf("%q exited with %d", args, result.Code)
	}
	return result.Stdout
}

// Process is a running child.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr string
	exited         chan struct{}
}

// Start starts the command. The end of the test stops it and, after a failure, shows its last output.
func (c Command) Start(t testing.TB, args ...string) *Process {
	t.Helper()
	if c.Program == "" {
		c.Program = Binary(t)
	}
	dir := Dir(t)
	stdout, err := logfile.Open(filepath.Join(dir, "stdout"))
	check(t, err)
	defer stdout.Close()
	stderr, err := logfile.Open(filepath.Join(dir, "stderr"))
	check(t, err)
	defer stderr.Close()

	cmd := exec.Command(c.Program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, c.Stdin, stdout, stderr, time.Second
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "FETCHMILL_") })
	cmd.Env = append(cmd.Env, c.Env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: c.User, Setpgid: true, Pgid: theJanitor(t).group}
	lastOut, lastErr := logfile.End(stdout.Name()), logfile.End(stderr.Name())
	check(t, cmd.Start())

	p := &Process{t, cmd, stdout.Name(), stderr.Name(), make(chan struct{})}
	go func() {
		_ = cmd.Wait() // Result has the exit code
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.Signal(syscall.SIGTERM)
		select {
		case <-p.exited:
		case <-time.After(5 * time.Second):
			p.Kill()
		}
		if t.Failed() {
			t.Logf("%s %q: %s\n%s\n%s", filepath.Base(c.Program), args, cmd.ProcessState, lastOut.Since(), lastErr.Since())
		}
	})
	return p
}

// PID returns the child's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout returns the child's standard output so far.
func (p *Process) Stdout() string { return p.read(p.stdout) }

// Stderr returns the child's standard error so far.
func (p *Process) Stderr() string { return p.read(p.stderr) }

func (p *Process) read(path string) string {
	text, err := os.ReadFile(path)
	check(p.t, err)
	return string(text)
}

// Exited reports whether the child has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Await waits until the child has printed text, on either stream.
func (p *Process) Await(text string) {
	p.t.Helper()
	Eventually(p.t, "the output "+text, func() bool {
		exited := p.Exited()
		printed := strings.Contains(p.Stdout(), text) || strings.Contains(p.Stderr(), text)
		if exited && !printed {
			p.t.Fatalf("%s ended without printing %q", p.cmd, text)
		}
		return printed
	})
}

// Wait waits for the child to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%s still runs after %v", p.cmd, Patience)
	}
	return Result{p.cmd.ProcessState.ExitCode(), p.Stdout(), p.Stderr()}
}

// Signal sends a signal, unless the child has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Stop asks the child to end, and waits.
func (p *Process) Stop() Result {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Kill is kill -9.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}
