package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// In a pattern, these stand for a segment of the path.
const (
	anyNumber = "{n}"
	anyDate   = "{date}"
	anyHash   = "{hash}"
	anyName   = "*"
	// hashedTree is one state of a whole tree, whose names are those of every other state.
	hashedTree = anyHash + "/**"
)

var (
	// verbNames are parameters whose value says what kind of page this is, and not which.
	verbNames = wordSet(`do action act op cmd task mode view tab format type option module mod route r controller func style display a`)
	// namespace is the Talk: of Talk:Flour.
	namespace = regexp.MustCompile(`^([\pL_ ]{2,30}):\pL`)
)

// Pattern names the kind of URL that u is, as in example.org/issues/{n}/*?page&sort.
func Pattern(u jobs.URL) string {
	if isPlain(u, "") {
		folder, _ := path.Split(strings.TrimSuffix(u.Path(), "/"))
		return u.Authority() + pathShape(folder, "") + anyName
	}
	return u.Authority() + pathShape(u.Path(), "") + queryShape(paramsOf(u))
}

// pathShape puts signs for the segments of a path that vary. A page's own name is one of them.
func pathShape(p, ownName string) string {
	segments := strings.Split(p, "/")
	varies := false
	for i, segment := range segments {
		sign := signOf(segment)
		isLast := i == len(segments)-1 || i == len(segments)-2 && segments[i+1] == ""
		switch {
		case segment == "":
		case sign == anyHash && !isLast:
			return strings.Join(append(segments[:i], hashedTree), "/")
		case sign != "":
			segments[i], varies = sign, true
		case scriptExtensions[path.Ext(segment)]:
		case varies, segment == ownName, isLast && strings.ContainsAny(segment, "-_%."):
			segments[i] = anyName
		}
	}
	return strings.Join(segments, "/")
}

// signOf returns what stands for a segment that is a number, a date, a hash or in a namespace, and "" for a name.
func signOf(segment string) string {
	if strings.Contains(segment, ":") || strings.Contains(segment, "%3A") {
		if prefix := namespaceOf(segment); prefix != "" {
			return prefix + anyName
		}
	}
	stem := strings.TrimSuffix(segment, path.Ext(segment))
	if !strings.ContainsAny(stem, "0123456789") {
		return ""
	}
	label := strings.TrimRight(stem, "0123456789")
	switch {
	case readWord(stem).isDate() || readWord(segment).isDate() || stem == segment && readWord(stem).isYear():
		return anyDate
	case label == "":
		return anyNumber
	case isHash(stem):
		return anyHash
	case stem == segment && label != stem && strings.HasSuffix(label, "-") && !strings.ContainsAny(label, "0123456789"):
		return anyName + "-" + anyNumber // post-12
	default:
		return ""
	}
}

func namespaceOf(name string) string {
	if match := namespace.FindStringSubmatch(unescape(name)); match != nil {
		return match[1] + ":"
	}
	return ""
}

// isPlain reports whether a URL has only names in its path below a folder, and no query, as the pages of a manual do.
func isPlain(u jobs.URL, folder string) bool {
	if strings.Contains(string(u), "?") {
		return false
	}
	for segment := range strings.SplitSeq(strings.TrimPrefix(u.Path(), folder), "/") {
		if signOf(segment) != "" {
			return false
		}
	}
	return true
}

// paramsOf returns the parameters that have a value or need none, sorted by name.
func paramsOf(u jobs.URL) []string {
	query := queryOf(u)
	if query == "" {
		return nil
	}
	params := slices.DeleteFunc(strings.Split(query, "&"), func(param string) bool {
		return param == "" || strings.IndexByte(param, '=') == len(param)-1
	})
	slices.SortStableFunc(params, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return params
}

func nameOf(param string) string {
	name, _, _ := strings.Cut(param, "=")
	return name
}

// valueOf returns a parameter's value as a path would spell it.
func valueOf(param string) string {
	_, value, _ := strings.Cut(param, "=")
	return unescape(strings.ReplaceAll(value, "+", "_"))
}

func queryShape(params []string) string {
	if len(params) == 0 {
		return ""
	}
	shapes := make([]string, len(params))
	for i, param := range params {
		shapes[i] = paramShape(param)
	}
	return "?" + strings.Join(slices.Compact(shapes), "&")
}

func paramShape(param string) string {
	const maxVerb = 24
	name, value, hasValue := strings.Cut(param, "=")
	switch prefix := namespaceOf(value); {
	case !hasValue || strings.Contains(name, "/"): // as in index.php?/topic/7/
		return pathShape(name, "")
	case verbNames[strings.ToLower(name)] && len(value) <= maxVerb && !strings.ContainsAny(value, "0123456789"):
		return param
	case prefix != "":
		return name + "=" + prefix + anyName
	default:
		return strings.TrimRight(name, "0123456789")
	}
}
