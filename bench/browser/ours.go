package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/internal/tiers/browser"
	"github.com/fetchmill/fetchmill/jobs"
)

// serve reads a URL from each line of standard input, and answers with the rendered page as a JSON string.
// The browser asks for the document itself, as the rival's does.
func serve(ctx context.Context, program string) error {
	pool := browser.New(browser.Config{Path: program})
	defer pool.Close()
	options := testweb.Options()
	guard := netguard.New(options.Guard, testweb.Resolver{})
	lines, answers := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout)
	for lines.Scan() {
		url := jobs.URL(lines.Text())
		response, err := pool.Render(ctx, browser.Request{URL: url, Start: url, Options: &options, Guard: guard})
		if err != nil {
			return err
		}
		if err := answers.Encode(string(response.Rendering.HTML)); err != nil {
			return err
		}
	}
	return lines.Err()
}
