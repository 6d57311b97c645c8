package discover

import (
	"fmt"
	"regexp"
	"strings"
)

// signs turns a pattern, with its other characters quoted, into an expression.
var signs = strings.NewReplacer(
	regexp.QuoteMeta(hashedTree), `[^/?]*\d[^/?]*/[^?]*`,
	regexp.QuoteMeta(anyNumber), `\d+(\.\w+)?`,
	regexp.QuoteMeta(anyDate), `[^/?]*\d[^/?]*`,
	regexp.QuoteMeta(anyHash), `[^/?]*\d[^/?]*`,
	":"+regexp.QuoteMeta(anyName), `(:|%3A)[^?&]*`,
	regexp.QuoteMeta(anyName), `[^/?]*`,
)

// Expression returns a regular expression for the URLs of a Pattern, as --exclude-url takes it.
// It is a close fit and no exact one: a name may also be a number, and a URL with an empty parameter is missed.
func Expression(pattern string) string {
	place, query, hasQuery := strings.Cut(pattern, "?")
	expression := "^https?://" + signs.Replace(regexp.QuoteMeta(place))
	if !hasQuery {
		return expression + "/?$"
	}
	params := strings.Split(query, "&")
	for i, param := range params {
		if params[i] = signs.Replace(regexp.QuoteMeta(param)); !strings.Contains(param, "=") {
			params[i] += `\d*(=[^&]*)?`
		}
	}
	return fmt.Sprintf(`%s\?((%s)(&|$)){%d,}$`, expression, strings.Join(params, "|"), len(params))
}
