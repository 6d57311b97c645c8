package discover

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// filter is all of a batch's --include flags, or all of its --exclude flags. A part that is not given is nil.
type filter struct{ path, url *regexp.Regexp }

func newFilter(option string, globs, onPath, onURL []string) (f filter, err error) {
	if f.path, err = compileGlobs(option, globs); err != nil {
		return f, err
	}
	if f.path != nil && len(onPath) > 0 {
		onPath = append([]string{f.path.String()}, onPath...)
	}
	if len(onPath) > 0 {
		if f.path, err = compileAny(option+"-regex", onPath); err != nil {
			return f, err
		}
	}
	if len(onURL) > 0 {
		f.url, err = compileAny(option+"-url", onURL)
	}
	return f, err
}

// compileAny returns what matches any of the regular expressions.
func compileAny(option string, expressions []string) (*regexp.Regexp, error) {
	for _, expression := range expressions {
		if _, err := regexp.Compile(expression); err != nil {
			return nil, jobs.BadOption(option, "%.200q is no regular expression in RE2's syntax, which lacks lookaround: %.200v", expression, err)
		}
	}
	combined, err := regexp.Compile("(?:" + strings.Join(expressions, ")|(?:") + ")")
	if err != nil {
		return nil, jobs.BadOption(option, "cannot be combined: %.200v", err)
	}
	return combined, nil
}

// matches tries u as it is sent and as it is read.
func (f filter) matches(u jobs.URL) bool {
	matches := func(re *regexp.Regexp, sent string) bool {
		return re.MatchString(sent) || strings.Contains(sent, "%") && re.MatchString(unescape(sent))
	}
	return f.path != nil && matches(f.path, u.Path()) || f.url != nil && matches(f.url, string(u))
}

var beyondPath = regexp.MustCompile(`\\\?|\[[^\]]*\?[^\]]*\]|&|\w=|\)=|://`)

// LooksBeyondPath reports whether a regular expression seems to be meant for the query or the host.
func LooksBeyondPath(expression string) bool { return beyondPath.MatchString(expression) }
