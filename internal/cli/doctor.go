package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/ocr"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/tiers/browser"
	"github.com/fetchmill/fetchmill/jobs"
)

type doctorCommand struct {
	BrowserPath string `placeholder:"FILE" help:"The browser to try (default: one that is installed)."`
	OCRLang     string `name:"ocr-lang" default:"eng" placeholder:"LANGS" help:"The languages that Tesseract should know (default: ${default})."`
	JSON        bool   `help:"Print one JSON object for each check."`
}

func (*doctorCommand) Help() string {
	return `It exits with 1 if a check fails. A warning is about something that fetchmill can work without, or mends by itself.`
}

type verdict string

const (
	passed verdict = "ok"
	warned verdict = "warn"
	failed verdict = "FAIL"
)

// finding is the result of one check. Unless it has passed, its message says how to mend it.
type finding struct {
	Check   string  `json:"check"`
	Verdict verdict `json:"verdict"`
	Message string  `json:"message"`
}

// checkup prints findings as they come, since a server that does not answer takes its time.
type checkup struct {
	json     bool
	bodies   operator.BodySetting
	embed    operator.EmbedFlags
	failures int
}

func (c *checkup) report(check string, v verdict, format string, args ...any) {
	f := finding{check, v, fmt.Sprintf(format, args...)}
	if v == failed {
		c.failures++
	}
	if c.json {
		_ = printJSON(f) // as with say, a reader that has gone is no fault
	} else {
		say("%-4s  %-9s  %s", f.Verdict, f.Check, f.Message)
	}
}

// judge reports a check that has either a description or an error, and returns whether it has passed.
func (c *checkup) judge(check, description string, err error) bool {
	if err != nil {
		c.report(check, failed, "%v", err)
	} else {
		c.report(check, passed, "%s", description)
	}
	return err == nil
}

func (d *doctorCommand) Run(ctx context.Context, a *app) error {
	c := &checkup{json: d.JSON, bodies: a.bodies, embed: a.embed}
	if a.isLocal() {
		c.localMode(ctx, a)
	} else {
		c.servers(ctx, a.servers, false)
	}
	c.browser(ctx, d.BrowserPath)
	c.ocr(ctx, d.OCRLang)
	c.disk("temporary", os.TempDir(), "set TMPDIR to a folder with more")
	if c.failures > 0 {
		return fmt.Errorf("%s failed", count(c.failures, "check"))
	}
	return ctx.Err()
}

func (c *checkup) localMode(ctx context.Context, a *app) {
	dir, err := a.localDir()
	if err != nil {
		c.report("data", failed, "%v", err)
		return
	}
	c.disk("data", dir, "see `fetchmill prune --help`, or move the folder and give --data-dir")
	if binaries, err := local.CheckPostgres(dir); !c.judge("binaries", binaries, err) {
		return
	}
	session, err := a.attach(ctx, nil)
	if c.judge("service", "running; its log is "+local.LogPath(dir), err) {
		defer session.Close()
		c.servers(ctx, localServers(session.Endpoints), true)
	}
}

func (c *checkup) browser(ctx context.Context, path string) {
	program, err := browser.Find(path)
	switch {
	case err == nil:
		c.judge("browser", program+" renders a page", tryBrowser(ctx, path))
	case path == "":
		c.report("browser", warned, "pages that need scripts will fail: %v", err)
	default:
		c.report("browser", failed, "%v", err)
	}
}

// tryBrowser hands the browser a document of ours, and so makes no request.
func tryBrowser(ctx context.Context, path string) error {
	const address, page = "https://doctor.invalid/", `<!doctype html><body><script>document.body.append("6 times 7 is " + 6 * 7)</script>`
	pool := browser.New(browser.Config{Tabs: 1, Path: path})
	defer pool.Close()
	options := jobs.Defaults()
	response, err := pool.Render(ctx, browser.Request{
		URL: address, Start: address, Options: &options, Guard: netguard.New(options.Guard, nil), Wait: fetch.Wait{Settle: time.Second},
		Origin: &fetch.Response{
			URL: address, Status: http.StatusOK, Headers: fetch.Headers{"content-type": "text/html"},
			Body: fetch.Body{Bytes: []byte(page), Complete: true},
		},
	})
	if err == nil && (response.Rendering == nil || !strings.Contains(string(response.Rendering.HTML), "is 42")) {
		return errors.New("it starts, but runs no scripts; name another with --browser-path")
	}
	return err
}

func (c *checkup) ocr(ctx context.Context, languages string) {
	if tesseract, err := ocr.Find(ctx, languages); err != nil {
		c.report("ocr", warned, "scanned PDFs will not be read: %v", err)
	} else {
		c.report("ocr", passed, "%s reads %s", tesseract.Program, strings.Join(tesseract.Installed, ", "))
	}
}

// disk looks at the volume on which a folder is, or will be.
func (c *checkup) disk(check, dir, advice string) {
	const needed, comfortable = 256 << 20, 4 << 30
	var volume syscall.Statfs_t
	err := syscall.Statfs(dir, &volume)
	for above := dir; errors.Is(err, syscall.ENOENT) && above != filepath.Dir(above); {
		above = filepath.Dir(above)
		err = syscall.Statfs(above, &volume)
	}
	switch free := volume.Bavail * uint64(volume.Bsize); {
	case err != nil:
		c.report(check, failed, "%s cannot be used: %v", dir, err)
	case free < needed:
		c.report(check, failed, "%s has only %s free; %s", dir, humanize.IBytes(free), advice)
	case free < comfortable:
		c.report(check, warned, "%s has only %s free; %s", dir, humanize.IBytes(free), advice)
	default:
		c.report(check, passed, "%s has %s free", dir, humanize.IBytes(free))
	}
}
