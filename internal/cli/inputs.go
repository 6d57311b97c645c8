package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/urllist"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	standardInput = "-"
	// reportedInvalid is how many invalid lines are named one by one.
	reportedInvalid = 100
)

// inputs are the URLs, files and sitemaps of one enqueue.
type inputs struct {
	names, sitemaps []string
	column          string
	invalid         int
}

// check reads every regular file through, so that one which cannot be read is refused before any of it is sent.
func (in *inputs) check() error {
	for _, name := range in.names {
		info, err := os.Stat(name)
		switch {
		case name == standardInput, isURL(name):
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%q is neither a file nor a URL; if it is a URL, begin it with https://", name)
		case err != nil:
			return err
		case info.IsDir():
			return fmt.Errorf("%s is a folder; give a file of URLs", name)
		case info.Mode().IsRegular():
			if err := in.read(name, func(string, urllist.Row) bool { return true }); err != nil {
				return err
			}
		}
	}
	return nil
}

// isURL tells example.org/a from the name of a file, also of one that is missing, such as urls.txt.
func isURL(name string) bool {
	if strings.Contains(name, "://") {
		return true
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return false
	}
	u, failure := jobs.ParseURL(name)
	if failure != nil {
		return failure.Rule != jobs.RuleInvalidURL
	}
	suffix, listed := publicsuffix.PublicSuffix(u.Host())
	_, notAddress := netip.ParseAddr(strings.Trim(u.Host(), "[]"))
	return listed || strings.Contains(suffix, ".") || notAddress == nil || suffix == "localhost" || u.Port() != 443
}

// entries yields every URL but the sitemaps, and reports the invalid ones, which become failed jobs.
func (in *inputs) entries(yield func(fetchmill.Entry, error) bool) {
	going := true
	pass := func(source string, row urllist.Row) bool {
		for _, text := range row.Notes {
			note("%s%s", source, text)
		}
		in.reportIfInvalid(source, row)
		going = yield(fetchmill.Entry{URL: row.Input, Meta: row.Meta}, nil)
		return going
	}
	for i, sitemap := range in.sitemaps {
		in.reportIfInvalid("", urllist.Row{Unit: "--sitemap", Number: i + 1, Entry: jobs.Entry{Input: sitemap}})
	}
	for i, name := range in.names {
		if name != standardInput && isURL(name) {
			pass("", urllist.Row{Unit: "argument", Number: i + 1, Entry: jobs.Entry{Input: name}})
		} else if err := in.read(name, pass); err != nil {
			yield(fetchmill.Entry{}, err)
			return
		}
		if !going {
			return
		}
	}
}

func (in *inputs) read(name string, each func(source string, row urllist.Row) bool) error {
	var list io.Reader
	if name == standardInput {
		piped := bufio.NewReader(os.Stdin)
		if _, err := piped.Peek(1); errors.Is(err, io.EOF) { // a known batch may well have nothing new
			return nil
		}
		name, list = "standard input", piped
	} else {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		list = file
	}
	source, isEmpty := name+", ", true
	for row, err := range urllist.Read(list, name, in.column) {
		if err != nil || !each(source, row) {
			return err
		}
		isEmpty = false
	}
	if isEmpty { // as a failed export leaves it
		return fmt.Errorf("%s has no URLs", name)
	}
	return nil
}

func (in *inputs) reportIfInvalid(source string, row urllist.Row) {
	_, failure := jobs.ParseURL(row.Input)
	if failure == nil {
		return
	}
	if in.invalid++; in.invalid <= reportedInvalid {
		note("%s%s %d: %.200q: %s", source, row.Unit, row.Number, jobs.HideUserinfo(row.Input), failure.Message)
	} else if in.invalid == reportedInvalid+1 {
		note("More lines are invalid. Each is in the view jobs, as blocked_url.")
	}
}

// remembered returns the names for the batch to keep, without any password in them.
func (in *inputs) remembered() (names []string) {
	for _, name := range slices.Concat(in.sitemaps, in.names) {
		if _, failure := jobs.ParseURL(name); failure == nil || failure.Rule != jobs.RuleUserinfo {
			names = append(names, name)
		}
	}
	return names
}
