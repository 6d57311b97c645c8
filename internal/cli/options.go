package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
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
	return options.Check()
}

// overlay returns base with the named flags as they are in given. It warns of the values that a repeatable flag loses so.
func overlay(base, given jobs.Options, flags []string) (merged jobs.Options, err error) {
	var values, givenValues map[string]json.RawMessage
	if err := errors.Join(recode(base, &values), recode(given, &givenValues)); err != nil {
		return merged, err
	}
	for _, flag := range flags {
		if value, isOption := givenValues[flag]; isOption {
			if lost := lostValues(values[flag], value); len(lost) > 0 && flag != "header" { // headers stay with their origins
				note("--%s replaces the batch's list, which had %s. To keep that, give it again.", flag, strings.Join(lost, ", "))
			}
			values[flag] = value
		}
	}
	err = recode(values, &merged)
	return merged, err
}

// lostValues returns the items of one JSON array that the other lacks. Any other value has no items.
func lostValues(before, after json.RawMessage) (lost []string) {
	var had, has []json.RawMessage
	if json.Unmarshal(before, &had) != nil || json.Unmarshal(after, &has) != nil {
		return nil
	}
	for _, item := range had {
		if !slices.ContainsFunc(has, func(kept json.RawMessage) bool { return bytes.Equal(kept, item) }) {
			lost = append(lost, string(item))
		}
	}
	return lost
}

func recode[From, To any](from From, to *To) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, to)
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
