//go:build full && linux

package browser

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// A test that needs a worker to kill runs this binary again, with a browser and a URL as its arguments.
const workerArgument = "as-worker"

func init() {
	if len(os.Args) == 4 && os.Args[1] == workerArgument {
		pool := New(Config{Path: os.Args[2]})
		_, err := pool.Render(pool.life, requestFor(jobs.URL(os.Args[3])))
		fmt.Println(err)
		os.Exit(1)
	}
}

// startWorker runs a worker as an ordinary user, and returns once its page runs. home is its only folder.
func startWorker(t *testing.T, program string) (worker *exec.Cmd, home string) {
	t.Helper()
	home, err := os.MkdirTemp("", "worker") // t.TempDir is too long for a socket's path, and closed to other users
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	site, request := serve(t, `<script>fetch('/never')</script>`)
	site.Handle("/never", testweb.Hold(nil, nil))
	self, err := os.ReadFile("/proc/self/exe")
	worker = exec.CommandContext(t.Context(), filepath.Join(home, "worker"), workerArgument, program, string(request.URL))
	worker.Dir, worker.Env, worker.Stdout = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home}, t.Output()
	if os.Geteuid() == 0 {
		const nobody = 65534
		worker.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		err = errors.Join(err, os.Chown(home, nobody, nobody))
	}
	if err := errors.Join(err, os.WriteFile(worker.Path, self, 0o755), worker.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = worker.Wait() })
	eventually(t, "the worker's page runs", func() bool { return site.Hits("/never") == 1 })
	return worker, home
}

// processesIn finds the processes that name a folder and all in their groups, wherever they have moved.
func processesIn(folder string) (found []member) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	var groups []int
	for _, path := range paths {
		var pid int
		command, _ := os.ReadFile(path)
		_, _ = fmt.Sscanf(path, "/proc/%d/", &pid)
		if group, err := syscall.Getpgid(pid); err == nil && bytes.Contains(command, []byte(folder)) && !slices.Contains(groups, group) {
			groups, found = append(groups, group), append(found, groupMembers(group)...)
		}
	}
	return found
}

func TestFullKilledWorkerLeavesNothing(t *testing.T) {
	for name, program := range builds(t) {
		t.Run(name, func(t *testing.T) {
			worker, home := startWorker(t, program)
			running := processesIn(filepath.Join(home, scratchPrefix))
			if !slices.ContainsFunc(running, member.isRenderer) {
				t.Fatalf("no renderer among %v", running)
			}
			for _, m := range running {
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", m.pid))
				if strings.Contains(m.command, "--no-sandbox") || m.isRenderer() && bytes.Contains(status, []byte("Seccomp:\t0")) {
					t.Errorf("an ordinary user's browser has no sandbox: %q", m.command)
				}
			}

			_ = worker.Process.Kill()
			eventually(t, "no process is left", func() bool {
				return !slices.ContainsFunc(running, func(m member) bool {
					command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", m.pid))
					return string(command) == m.command
				})
			})
			left := func() []string {
				paths, _ := filepath.Glob(filepath.Join(home, "[^.]*"))
				return slices.DeleteFunc(paths, func(path string) bool { return path == worker.Path })
			}
			before := left()
			_ = New(Config{TempDir: home}).Close()
			if len(before) == 0 || len(left()) != 0 {
				t.Errorf("the next start found %v and left %v", before, left())
			}
		})
	}
}

// startXvfb sets DISPLAY to a new screen, and returns the file that holds its pixels.
func startXvfb(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	xvfb := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24", "-fbdir", folder)
	xvfb.Cancel = func() error { return xvfb.Process.Signal(syscall.SIGTERM) }
	output, err := xvfb.StdoutPipe()
	if err := errors.Join(err, xvfb.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = xvfb.Wait() })
	display, err := bufio.NewReader(output).ReadString('\n')
	if errors.Is(err, io.EOF) {
		t.Fatal("Xvfb did not start")
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(display))
	return filepath.Join(folder, "Xvfb_screen0")
}

func TestFullHeaded(t *testing.T) {
	site, request := serve(t, `<body style="background:#123456"><p id=root></p>
		<script>fetch('/seen').then(() => root.append('webdriver ', navigator.webdriver, ' ', innerWidth))</script>`)
	seen := make(chan struct{})
	site.Handle("/seen", testweb.Hold(seen, testweb.Text("")))
	request.Options.Headed, request.Options.Viewport = true, jobs.Viewport{Width: 640, Height: 480}

	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	if failure := mustFail(t, shared, request, jobs.BrowserUnavailable); !strings.Contains(failure.Message, "xvfb-run") {
		t.Errorf("with no display: %v", failure)
	}

	screen := startXvfb(t)
	pool := newPool(t, Config{})
	render := renderInBackground(t.Context(), pool, request)
	eventually(t, "the page is on the screen", func() bool {
		pixels, _ := os.ReadFile(screen)
		return bytes.Count(pixels, []byte{0x56, 0x34, 0x12}) > 100*100
	})
	pid := browserOf(pool).pid
	close(seen)
	wantText(t, (<-render).response, "webdriver false 640")
	awaitGone(t, pid)
}
