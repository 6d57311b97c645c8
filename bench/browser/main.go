// Browser measures the browser pool against playwright-core, on the same Chromium and React application.
// It needs Linux and npm, and downloads no browser.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/fetchmill/fetchmill/internal/tiers/browser"
)

func main() {
	pages := flag.Int("pages", 80, "routes for each side")
	sections := flag.Int("sections", 8, "sections of each page, of which four fill a window")
	path := flag.String("browser-path", "", "the browser, if not the one that fetchmill finds")
	ours := flag.Bool("serve", false, "be the fetchmill side, as the benchmark does with itself")
	flag.Parse()
	log.SetFlags(0)

	program, err := browser.Find(*path)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	if *ours {
		err = serve(ctx, program)
	} else {
		err = compare(ctx, program, max(*pages, 1), max(*sections, 1))
	}
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, program string, pages, sections int) error {
	folder, err := os.MkdirTemp("", "fetchmill-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	app, err := buildApp(ctx, folder, sections)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	sides := []*side{
		{name: "fetchmill", command: exec.CommandContext(ctx, self, "-serve", "-browser-path", program)},
		{name: "playwright-core, until networkidle", command: exec.CommandContext(ctx, "node", "rival.js", program, "networkidle")},
		{name: "playwright-core, told the selector", command: exec.CommandContext(ctx, "node", "rival.js", program, "article")},
	}
	for _, s := range sides {
		if err := s.start(folder, app); err != nil {
			return err
		}
		defer s.stop()
	}
	if err := takeTurns(sides, pages, sections); err != nil {
		return err
	}
	fmt.Printf("%s, %d pages for each side\n", program, pages)
	return report(sides)
}

// takeTurns goes page by page, so that whatever else the machine does falls on every side alike.
func takeTurns(sides []*side, pages, sections int) error {
	for route := range pages {
		for _, s := range sides {
			if err := s.render(route, sections); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

// report gives each rival's figures also as multiples of the first side's.
func report(sides []*side) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "side\tCPU a page\t\tmedian time\t\tfrom the origin\tincomplete")
	var ourCPU, ourTime time.Duration
	for i, s := range sides {
		cpu, median := s.cpu()/time.Duration(len(s.times)), slices.Sorted(slices.Values(s.times))[len(s.times)/2]
		if i == 0 {
			ourCPU, ourTime = cpu, median
		}
		fmt.Fprintf(table, "%s\t%d ms\t%.2fx\t%d ms\t%.2fx\t%d kB\t%d\n",
			s.name, cpu.Milliseconds(), cpu.Seconds()/ourCPU.Seconds(), median.Milliseconds(), median.Seconds()/ourTime.Seconds(),
			s.origin.sent.Load()/1000, s.incomplete)
	}
	return table.Flush()
}
