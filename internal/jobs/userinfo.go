package jobs

import "regexp"

// userinfo ends at the last @ before the path, as it does for a URL parser.
var userinfo = regexp.MustCompile(`^([^/?#]*://)[^/?#]+@`)

// HideUserinfo returns refused input as it may be shown: without the user name, password or token before its host.
func HideUserinfo(input string) string { return userinfo.ReplaceAllString(input, "${1}***@") }
