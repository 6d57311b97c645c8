package cli

import (
	"os"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

// completeOptions reads each --header @FILE, and checks what a user gave.
func (a *app) completeOptions(given *jobs.Options) error {
	var headers []jobs.Header
	for _, header := range given.Headers {
		path, isFile := strings.CutPrefix(string(header), "@")
		if !isFile {
			headers = append(headers, header)
			continue
		}
		inFile, err := readHeaders(path)
		if err != nil {
			return err
		}
		headers = append(headers, inFile...)
	}
	given.Headers = headers
	*given = options.Pick(*given, a.given...).Over(*given) // to name a flag can mean more than its value does
	return given.Check()
}

// overlay returns a batch's options with the flags that were given. It warns of the values that a repeatable flag loses so.
func (a *app) overlay(batch, flags jobs.Options) jobs.Options {
	patch := options.Pick(flags, a.given...)
	for _, loss := range patch.Losses(batch) {
		note("--%s replaces the batch's list, which had %s. To keep that, give it again.", loss.Option, strings.Join(loss.Items, ", "))
	}
	return patch.Over(batch)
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
	for _, flag := range []string{
		"allow-private", "allow-ports", "allow-host", "browser-profile", "concurrency", "browser-tabs", "browser-path", "lease", "listen",
		"sign-key", "sign-agent",
	} {
		if !a.isLocal() && a.gave(flag) && os.Getenv(variableOf(flag)) == "" { // a variable may be meant for all processes
			note("--%s has no effect here: in cluster mode, give it to the workers.", flag)
		}
	}
}

func variableOf(flag string) string {
	return variablesPrefix + "_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}
