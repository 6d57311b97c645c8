package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/jobs"
)

var (
	// commandParams say what a script is to do, and routeParams hold its path.
	commandParams = wordSet("action act a do op operation cmd command task func function method mode event sa")
	routeParams   = wordSet("r route q")
	// settingParams choose a look, which a site may save for its user.
	settingParams = wordSet("theme skin style whitespace")

	// manualFolders hold pages about things, at any depth. The entries of namingFolders are named by whoever writes there.
	manualFolders = wordSet(`docs doc documentation manual manuals handbook reference ref api guide guides help tutorial tutorials
		howto faq kb learn man commands cli sql functions methods developer developers glossary`)
	namingFolders = wordSet("wiki blog tag tags category categories topics t author authors user users u people glossary tree blob")

	staticExtensions = wordSet(".html .htm .xhtml .md .txt .rst .pdf .doc .docx .xls .xlsx .ppt .pptx .odt .ods .odp .epub .csv")
	scriptExtensions = wordSet(".php .asp .aspx .jsp .jspa .do .action .cgi .pl .cfm")

	adminName = regexp.MustCompile(`(?i)^(?:\w{1,4}[-_])?admin(?:istrator|istration|cp)?$`)
	recordID  = regexp.MustCompile(`^(?:\d+|[0-9a-fA-F-]{16,}|[A-Z]+-\d+)$`)
	yearName  = regexp.MustCompile(`^(?:19|20)\d\d$`)
)

// address is a URL, read for what it says of acting.
type address struct {
	url jobs.URL
	// segments lack the extension of a script.
	segments []string
	// inManual says that it lies in a manual, and isStatic that it is a file with no query.
	inManual, isStatic bool
}

func addressOf(u jobs.URL) address {
	target := unescape(u.Path())
	if _, route, found := strings.Cut(string(u), "#"); found {
		target, _, _ = strings.Cut(target+"/"+strings.TrimPrefix(route, "!"), "?")
	}
	route := findParam(u, func(name, value string) bool { return routeParams[name] && strings.Contains(unescape(value), "/") })
	if _, value, found := strings.Cut(route, "="); found {
		target += "/" + unescape(value)
	}
	a := address{url: u, isStatic: staticExtensions[strings.ToLower(path.Ext(target))] && queryOf(u) == ""}
	subdomain, _, _ := strings.Cut(u.Host(), ".")
	a.inManual = manualFolders[subdomain]
	for segment := range strings.FieldsFuncSeq(target, func(r rune) bool { return r == '/' }) {
		if extension := path.Ext(segment); scriptExtensions[strings.ToLower(extension)] {
			segment = strings.TrimSuffix(segment, extension)
		}
		a.segments = append(a.segments, segment)
		a.inManual = a.inManual || manualFolders[strings.ToLower(segment)]
	}
	return a
}

// commands reports whether the address acts, whatever a link says of it: ?action=delete, ?approve=5, /posts/5/publish.
func (a address) commands() bool {
	return a.queryCommands() || a.pathCommands()
}

func (a address) queryCommands() bool {
	return findParam(a.url, func(name, value string) bool {
		words := wordsOf(unescape(name))
		if len(words) == 1 && commandParams[words[0]] {
			return hasVerb(wordsOf(unescape(value)), weakVerb) || adminName.MatchString(value)
		}
		named := forceOf(words)
		return named == strongVerb || named == weakVerb && len(words) > 1
	}) != ""
}

// pathCommands finds a verb right after a record's id. In a manual, that number may be a version, or an article's before its title.
func (a address) pathCommands() bool {
	for i := 1; i < len(a.segments); i++ {
		if !recordID.MatchString(a.segments[i-1]) || a.followsDate(i) {
			continue
		}
		words := wordsOf(a.segments[i])
		isVersion := i == 1 || manualFolders[strings.ToLower(a.segments[i-2])]
		if forceOf(words) != noVerb && (!a.inManual || len(words) == 1 && !isVersion) {
			return true
		}
	}
	return false
}

// followsDate reports whether a segment stands where the title of a post does.
func (a address) followsDate(i int) bool {
	return i > 1 && len(a.segments[i-1]) <= 2 && slices.ContainsFunc(a.segments[:i-1], yearName.MatchString)
}

// verbSegment returns the place of the strongest segment that is a verb and no more than its objects.
func (a address) verbSegment() (at int, found force) {
	for i, segment := range a.segments {
		if own := forceOf(wordsOf(segment)); own != noVerb && own >= found && !a.isName(i) && !a.followsDate(i) {
			at, found = i, own
		}
	}
	return at, found
}

// isName reports whether a segment is the name of a wiki's page, a tag, a person or the like.
// A title begins with a capital where the route before it does not.
func (a address) isName(i int) bool {
	if i < len(a.segments)-1 || queryOf(a.url) != "" {
		return false
	}
	if i == 0 {
		return isCapitalized(a.segments[i])
	}
	return namingFolders[strings.ToLower(a.segments[i-1])] || isCapitalized(a.segments[i]) && !isCapitalized(a.segments[i-1])
}

func isCapitalized(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(first)
}

// hasID reports whether the address picks a record.
func (a address) hasID() bool {
	return slices.ContainsFunc(a.segments, recordID.MatchString) ||
		findParam(a.url, func(_, value string) bool { return recordID.MatchString(value) }) != ""
}

// adminArea returns the path of the site's administration, if the address lies in it. Merely to open its pages makes drafts and locks.
func (a address) adminArea() string {
	const deepest = 2
	if a.inManual || a.isStatic {
		return ""
	}
	for i, segment := range a.segments[:min(len(a.segments), deepest)] {
		if adminName.MatchString(segment) && (i == 0 || !namingFolders[strings.ToLower(a.segments[i-1])]) {
			return path.Join(a.segments[:i+1]...)
		}
	}
	return ""
}

func (a address) savesSetting() bool {
	return findParam(a.url, func(name, value string) bool { return settingParams[name] && value != "" }) != ""
}
