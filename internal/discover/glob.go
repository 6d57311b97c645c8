package discover

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// compileGlobs returns one expression for all the globs, which matches in linear time, or nil for none.
func compileGlobs(option string, globs []string) (*regexp.Regexp, error) {
	if len(globs) == 0 {
		return nil, nil //nolint:nilnil // no globs, no filter
	}
	expressions := make([]string, len(globs))
	for i, glob := range globs {
		var err error
		if expressions[i], err = translate(strings.TrimSpace(glob)); err != nil {
			return nil, jobs.BadOption(option, "%q: %v", glob, err)
		}
	}
	return regexp.Compile(`(?s)^(?:` + strings.Join(expressions, "|") + `)$`)
}

// globToken is a wildcard, an escaped character, a class, or any one character.
var globToken = regexp.MustCompile(`(?s)/\*\*+$|\*\*+/|\*+|\\.|\[[^\]]+\]|.`)

// translate turns a glob into a regular expression. One that does not start at / matches at any depth.
func translate(glob string) (string, error) {
	if glob == "" || strings.Contains(glob, "://") {
		return "", errors.New("a glob matches a URL's path alone, as /docs/** does")
	}
	var b strings.Builder
	if glob[0] != '/' {
		b.WriteString(`(?:.*/)?`)
	}
	braces := 0
	for _, token := range globToken.FindAllString(glob, -1) {
		switch {
		case strings.HasPrefix(token, "/*"):
			b.WriteString(`(?:/.*)?`)
		case strings.HasSuffix(token, "*/"):
			b.WriteString(`(?:.*/)?`)
		case strings.HasPrefix(token, "**"):
			b.WriteString(`.*`)
		case token == "*":
			b.WriteString(`[^/]*`)
		case token == "?":
			b.WriteString(`[^/]`)
		case token == "{":
			braces++
			b.WriteString(`(?:`)
		case token == "," && braces > 0:
			b.WriteString(`|`)
		case token == "}" && braces > 0:
			braces--
			b.WriteString(`)`)
		case token == "[":
			return "", errors.New("a [ is not closed")
		case strings.HasPrefix(token, "[!"), strings.HasPrefix(token, "[^"):
			b.WriteString(`[^/-/` + token[2:]) // a range, so that a leading - stays itself
		case token[0] == '[':
			b.WriteString(token)
		default:
			b.WriteString(regexp.QuoteMeta(strings.TrimPrefix(token, `\`)))
		}
	}
	if braces > 0 {
		return "", errors.New("a { is not closed")
	}
	if _, err := regexp.Compile(b.String()); err != nil {
		return "", fmt.Errorf("not a glob: %w", err)
	}
	return b.String(), nil
}
