package cli

import (
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// completeOptions reads each --header @FILE, and checks what a user gave.
func completeOptions(options *jobs.Options) error {
	var headers []jobs.Header
	for _, header := range options.Headers {
		path, isFile := strings.CutPrefix(string(header), "@")
		if !isFile {
			headers = append(headers, header)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("--header: %w", err)
		}
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
				headers = append(headers, jobs.Header(line))
			}
		}
	}
	options.Headers = headers
	if err := options.Check(); err != nil {
		return wrongUsage("%w", err)
	}
	return nil
}

// decodeSite reads a domain, an IP address or a URL as the site that it belongs to.
func decodeSite(decoding *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := decoding.Scan.PopValueInto("site", &text); err != nil {
		return err
	}
	u, err := jobs.ParseHost(text)
	if err != nil {
		return err
	}
	target.SetString(string(u.Site()))
	return nil
}

// noteIdleFlags warns, in cluster mode, of flags that only a worker can act on.
func (a *app) noteIdleFlags() {
	for _, flag := range []string{"allow-private", "allow-ports", "allow-host", "browser-profile", "concurrency", "browser-tabs", "browser-path", "lease", "listen"} {
		if !a.isLocal() && a.gave(flag) && os.Getenv(variableOf(flag)) == "" { // a variable may be meant for all processes
			note("--%s has no effect here: in cluster mode, give it to the workers.", flag)
		}
	}
}

func variableOf(flag string) string {
	return variablesPrefix + "_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}
