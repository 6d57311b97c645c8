package jobs

import (
	"regexp"
	"strings"
)

var (
	// userinfo ends at the last @ before the path, as it does for a URL parser.
	// Or it has what is no port after a colon, which is a password with a character that ends a host.
	userinfo = regexp.MustCompile(`^([^/?#]*://)(?:[^/?#]+|[^/?#:\[]+:\d*[^\d/?#\s]\S*)@`)
	// bareUserinfo is that of a URL that was typed without its scheme.
	bareUserinfo = regexp.MustCompile(`^[^/?#:\s]+:[^/?#\s]+@`)
)

// HideUserinfo returns refused input as it may be shown: without the user name, password or token before its host.
func HideUserinfo(input string) string {
	if strings.HasPrefix(strings.ToLower(input), "mailto:") {
		return input
	}
	return bareUserinfo.ReplaceAllString(userinfo.ReplaceAllString(input, "${1}***@"), "***@")
}
