// Bench measures the built program against its targets, and against rivals in the same run.
// docs/performance.md has the method. It needs Linux, and talks only to servers of its own on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// bench is what the measures share.
type bench struct {
	// dir is scratch space, with the built programs in it.
	dir      string
	pagesDir string
	// pdfsDir has PDF files, and inspector is the folder of the npm package that is their rival.
	pdfsDir, inspector string
	soak               time.Duration
	alone              bool
	// shrink divides the lists whose CPU is compared.
	shrink int
	// pgo guides the build, and profile is where the workers' CPU profile goes, or empty.
	pgo, profile string
	web          *web
}

type measure struct {
	name string
	run  func(*bench, context.Context) error
}

var measures = []measure{
	{"pages", (*bench).realPages},
	{"pdfs", (*bench).realPDFs},
	{"small", (*bench).smallPages},
	{"named", (*bench).namedSites},
	{"silent", (*bench).silentNames},
	{"scaling", (*bench).scaling},
	{"throughput", (*bench).throughput},
	{"backlog", (*bench).backlogs},
	{"browser", (*bench).browser},
	{"soak", (*bench).soakAllTiers},
}

func main() {
	log.SetFlags(0)
	serveNATSIfChild()
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	b := &bench{}
	flag.StringVar(&b.pagesDir, "pages", "", "the `folder` of WCXB, which has html/*.html.gz and truth.jsonl.gz")
	flag.StringVar(&b.pdfsDir, "pdfs", "", "a `folder` of PDF files")
	flag.StringVar(&b.inspector, "pdf-inspector", "", "the `folder` of the npm package @firecrawl/pdf-inspector")
	flag.DurationVar(&b.soak, "soak", 20*time.Minute, "length of the soak")
	flag.BoolVar(&b.alone, "alone", false, "leave the rivals out, as when profiling")
	flag.IntVar(&b.shrink, "shrink", 1, "divide the lists of pages, small, named and silent by `n`, for a quick look")
	flag.StringVar(&b.pgo, "pgo", "off", "the `profile` that guides the build, or off")
	flag.StringVar(&b.profile, "profile", "", "write the workers' CPU profile to this `file`")
	only := flag.String("only", strings.Join(names, ","), "the `measures` to run")
	flag.Parse()
	wanted := strings.Split(*only, ",")
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			log.Fatalf("-only: %q is none of %v", name, names)
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, wanted)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context, wanted []string) (err error) {
	if b.dir, err = os.MkdirTemp("", "fetchmill-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	err = errors.Join(
		visibly(exec.CommandContext(ctx, "make", "-s", "-C", "..", "build", "PROGRAM="+b.path("fetchmill"), "BUILDFLAGS=-pgo="+b.pgo)),
		visibly(exec.CommandContext(ctx, "go", "build", "-o", b.path("rival"), "./rival")))
	if err != nil {
		return err
	}
	if b.web, err = startWeb(ctx); err != nil {
		return err
	}
	defer b.web.server.Close()
	for _, m := range measures {
		if slices.Contains(wanted, m.name) {
			fmt.Printf("\n== %s\n", m.name)
			if err := m.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
		}
	}
	if b.profile == "" {
		return nil
	}
	return b.mergeProfiles()
}

func (b *bench) browser(ctx context.Context) error {
	return visibly(exec.CommandContext(ctx, "go", "run", "./browser"))
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func visibly(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// await polls until done says so.
func await(ctx context.Context, what string, done func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for !done() {
		if err := sleep(ctx, 10*time.Millisecond); err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
	return nil
}

// each divides a time over n things, and gives milliseconds.
func each[N int | int64](total time.Duration, n N) float64 {
	return total.Seconds() * 1000 / float64(n)
}
