package browser

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	startTimeout = time.Minute
	howToShow    = "run fetchmill under xvfb-run (in local mode, after `fetchmill stop`), or stay headless"
)

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\d+\.\d+`)

// launch starts a browser and waits until it answers. Only a profile has a use for guard.
func launch(ctx context.Context, config Config, k kind, guard *netguard.Guard) (*chromium, error) {
	if k.headed && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, unavailable("a visible browser needs a display, and the worker has none; " + howToShow)
	}
	programs, err := find(config.Path, k)
	if err != nil {
		return nil, err
	}
	if k.profile != "" {
		programs = programs[:1] // another browser could damage the profile
	}
	// One may be unable to start where the next can: AppArmor denies a sandbox to a browser that no package installed.
	var firstErr error
	for _, program := range programs {
		c, err := launchProgram(ctx, program, config, k, guard)
		if err == nil || ctx.Err() != nil {
			return c, err
		}
		config.Log.Debug("a browser did not start", "cause", err)
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, firstErr
}

func launchProgram(ctx context.Context, program string, config Config, k kind, guard *netguard.Guard) (*chromium, error) {
	c := &chromium{log: config.Log, tabs: map[proto.TargetSessionID]*tab{}}
	c.life, c.died = context.WithCancel(context.Background())
	if k.profile != "" {
		if err := c.useProfile(ctx, k.profile, guard); err != nil {
			c.destroy()
			return nil, unavailable("--browser-profile cannot be used: %v", err)
		}
	}
	if err := c.start(ctx, program, config.TempDir, k); err != nil {
		c.destroy()
		return nil, cannotStart(program, err, c.stderr.String())
	}
	config.Log.Debug("browser started", "program", program, "version", c.version, "pid", c.pid)
	return c, nil
}

func (c *chromium) start(ctx context.Context, program, tempDir string, k kind) error {
	scratch, err := newScratch(tempDir)
	if err != nil {
		return err
	}
	c.onDestroy(func() { removeScratch(scratch) })
	dataDir, proxyRules := filepath.Join(scratch.Name(), scratchProfile), noProxy
	if k.profile != "" {
		dataDir, proxyRules = k.profile, c.profileProxy.rules
	}

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if c.version, err = versionOf(ctx, program); err != nil {
		return err
	}
	command := exec.Command(program, flags(k, dataDir, proxyRules, ownAgent(c.version))...) //nolint:gosec,noctx // the user's browser, which destroy ends
	command.Env = environment(scratch.Name())
	if err := c.spawn(command); err != nil {
		return err
	}
	if !c.answers(ctx) {
		return errors.New("it gave no answer")
	}
	// A shared worker belongs to no page, so only the browser can hold it at its start.
	setup := []proto.Request{proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true, Filter: proto.TargetTargetFilter{{Type: sharedWorker}},
	}}
	if k.profile != "" {
		setup = append(setup,
			proto.BrowserSetDownloadBehavior{Behavior: proto.BrowserSetDownloadBehaviorBehaviorDeny},
			// Chromium drops session cookies when a profile's last window closes, so one stays open.
			proto.TargetCreateTarget{URL: "about:blank", NewWindow: true},
		)
	}
	return c.browser.within(ctx).send(setup...)
}

// versionOf asks before the start, because only a flag sets the agent of every kind of worker.
func versionOf(ctx context.Context, program string) (string, error) {
	command := exec.CommandContext(ctx, program, "--version")
	command.WaitDelay = time.Second
	output, _ := command.CombinedOutput()
	if version := versionPattern.Find(output); version != nil {
		return string(version), nil
	}
	return "", fmt.Errorf("its --version is not that of Chrome, Chromium or Edge: %.300q", bytes.TrimSpace(output))
}

// spawn runs the browser in a process group of its own, which Ctrl-C spares and one signal ends.
func (c *chromium) spawn(command *exec.Cmd) error {
	itsInput, to, err := os.Pipe()
	if err != nil {
		return err
	}
	defer itsInput.Close()
	c.onDestroy(func() { _ = to.Close() })
	from, itsOutput, err := os.Pipe()
	if err != nil {
		return err
	}
	defer itsOutput.Close()
	c.onDestroy(func() { _ = from.Close() })

	command.ExtraFiles = []*os.File{itsInput, itsOutput}
	command.Stderr = &c.stderr
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.WaitDelay = 5 * time.Second
	if err := command.Start(); err != nil {
		return err
	}
	c.pid = command.Process.Pid
	c.onDestroy(func() {
		_ = syscall.Kill(-c.pid, syscall.SIGKILL) // before Wait, while the id cannot be another's
		_ = command.Wait()
	})
	c.browser = session{Client: cdp.New().Start(pipe{to, bufio.NewReaderSize(from, 64<<10)}), ctx: c.life}
	go c.route()
	return nil
}

func cannotStart(program string, err error, stderr string) *jobs.Failure {
	advice := howToInstall
	switch {
	case strings.Contains(stderr, "sandbox"):
		advice = "its sandbox needs user namespaces: on Debian, install chromium-sandbox; " +
			"on Ubuntu 23.10 and later, install Chrome or Chromium from a package, which brings the AppArmor profile that allows them"
	case strings.Contains(stderr, "Singleton") || strings.Contains(stderr, "profile appears to be in use"):
		advice = "close the browser that has the profile open"
	case strings.Contains(stderr, "X server"):
		advice = howToShow
	}
	if stderr = strings.TrimSpace(stderr); stderr != "" {
		err = fmt.Errorf("%w, and wrote %q", err, stderr)
	}
	return unavailable("%s did not start: %v; %s", program, err, advice)
}

// head keeps the start of what is written to it.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	const room = 1500
	h.kept = append(h.kept, p[:min(len(p), room-len(h.kept))]...)
	return len(p), nil
}

func (h *head) String() string { return string(h.kept) }
