package terms

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// claim is how surely a place defines a name. fetchmill.levels looks up each.
type claim int

const (
	asItem    claim = 1 + iota // it leads a list item or a table row, or is one of a few words in a heading
	asPart                     // it is the end of a dotted name, one of two words in a heading, or in a line of syntax
	asHeading                  // it is a heading in plain words
	asTerm                     // it is a defined term, a signature, or a heading in code
	asTarget                   // it is a term after which its anchor is named, since other pages link to it
	asTitle                    // it is the page's title
)

const (
	// maxName is the most bytes of a name, and maxLabel of the text in which names are sought.
	maxName, maxLabel = 128, 400
	// fewWords is the most that a label may have if each is to count as a name.
	fewWords = 4
)

// name is something that a page defines, spelt as fetchmill.terms_of spells what a query asks for.
type name struct {
	key   string
	claim claim
}

var (
	// leadingSpan is code or bold text at the start of a line, or a table cell with one word.
	leadingSpan = regexp.MustCompile("^(?:`[^`]+`|\\*\\*[^*\\[]+\\*\\*|[^ |\\[]+ \\|)")
	// sectionNumber is as in "19.4. Memory" or "e.1. Release".
	sectionNumber = regexp.MustCompile(`^(?:[a-z]\.)?[0-9][0-9.]*[\s\x{a0}]+`)
	// labelEnd starts what follows a name: its type, its value or its description.
	labelEnd = regexp.MustCompile(` [-–—|·] |: |=|→|->`)
	// parameters are in brackets, which may hold others of their kind. Those in <> are part of a name, as in branch.<name>.remote.
	parameters = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*(?:\)|$)|\[[^\[\]]*\]`)
	// call is a name with its parameters, after any words such as "class" or a type.
	call    = regexp.MustCompile(`([^\s()]+)\(`)
	link    = regexp.MustCompile(`!?\[([^\[\]]*)\]\([^()\s]*(?: "[^"]*")?(?:\)|$)`)
	markup  = strings.NewReplacer("*", "", "`", "", `\`, "", "#", "", "¶", "")
	joiners = strings.NewReplacer(".", "", "_", "", "-", "", " ", "")
	gaps    = strings.NewReplacer(":", ".", `\`, "")
)

// namesOn returns the names that a folded line of Markdown defines. Its passage may have a defined term.
func namesOn(line string, page jobs.URL, hasTerm bool) []name {
	text := strings.TrimSpace(line)
	for strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "> ") || strings.HasPrefix(text, "| ") {
		text = text[2:]
	}
	isItem := len(text) < len(strings.TrimSpace(line))
	switch {
	case text == "":
		return nil
	case text[0] == '#' && !strings.Contains(text, "`"):
		return namesIn(withoutReferences(text, page), asHeading)
	case text[0] == '#', hasTerm && isTitle(text, true):
		return namesIn(withoutReferences(text, page), asTerm)
	case !isItem && isTitle(text, false):
		return namesIn(text, asHeading)
	case !isItem && isSynopsis(text):
		names := namesIn(text, asHeading)
		for i := range names {
			names[i].claim = min(names[i].claim, asPart)
		}
		return names
	case isItem, text[0] == '*':
		return namesIn(leadingSpan.FindString(text[:min(len(text), maxName)]), asItem)
	default:
		return nil
	}
}

// isSynopsis reports whether a line of prose is no sentence but a few words of syntax, as in "PRAGMA schema.**cache_size;**".
func isSynopsis(line string) bool {
	return len(line) <= maxName && strings.Count(line, " ") <= fewWords && strings.ContainsAny(line, "_`*;") &&
		!strings.ContainsAny(line[len(line)-1:], ".,:") && !strings.Contains(line, "](")
}

// withoutReferences drops the links to other pages that are code, or all of a label. It is those pages that define them.
func withoutReferences(label string, page jobs.URL) string {
	if !strings.Contains(label, "](") {
		return label
	}
	return link.ReplaceAllStringFunc(label, func(found string) string {
		isOwn := strings.Contains(found, "](#") || strings.Contains(found, "]("+strings.ToLower(string(page)))
		if !isOwn && (strings.HasPrefix(found, "[`") || found == strings.Trim(label, "#* ")) {
			return ""
		}
		return found
	})
}

// withCapitals adds the names that a line has in capitals as just that, since DATABASES is not Databases.
func withCapitals(names []name, line string) []name {
	for _, n := range names {
		if capitals := strings.ToUpper(n.key); n.claim >= asHeading && capitals != n.key && strings.Contains(line, capitals) {
			names = append(names, name{capitals, n.claim})
		}
	}
	return names
}

// namesIn reads a label such as "class json.Decoder(strict=True)", "work_mem (integer)" or "-o FILE, --output=FILE".
func namesIn(label string, c claim) (found []name) {
	if label == "" {
		return nil
	}
	add := func(text string, c claim) {
		key := keyOf(text)
		if key == "" || len(key) > maxName || c < asItem {
			return
		}
		found = append(found, name{key, c})
		for rest := key; c >= asPart && strings.Contains(rest, ".") && !strings.Contains(rest, " "); {
			_, rest, _ = strings.Cut(rest, ".")
			found = append(found, name{keyOf(rest), asPart})
		}
	}
	label = strings.ToValidUTF8(label[:min(len(label), maxLabel)], "")
	label = strings.TrimSpace(markup.Replace(link.ReplaceAllString(label, "$1")))
	label = label[len(sectionNumber.FindString(label)):]
	if called := call.FindStringSubmatch(label); called != nil && c > asItem {
		add(called[1], max(c, asTerm))
	}
	label = parameters.ReplaceAllString(label, " ")
	add(label, c)
	if kind, rest, _ := strings.Cut(label, ": "); len(strings.Fields(kind+" "+rest)) == 2 {
		add(rest, c-1) // as in "Class: http.Agent"
	}
	for spelling := range strings.SplitSeq(labelEnd.Split(label+" ", 2)[0], ", ") {
		fields := strings.Fields(spelling)
		add(spelling, c)
		if len(fields) < 2 || len(fields) > fewWords {
			continue
		}
		for _, field := range fields {
			add(field, claimOfField(field, len(fields), c))
		}
	}
	return found
}

// claimOfField is that of one of a label's few words. An identifier in a term is what the term defines.
func claimOfField(field string, fields int, label claim) claim {
	switch {
	case label == asTerm && (field[0] == '-' || strings.ContainsAny(strings.Trim(field, ".:"), "_.:")):
		return asTerm
	case fields == 2:
		return min(label-1, asPart)
	default:
		return min(label-1, asItem)
	}
}

// anchored lets the fragment of their passage speak for the names of a term. It may give the full name,
// as pathlib.Path.glob does for "Path.glob(pattern)". The short name then yields to a page that defines just that.
func anchored(names []name, fragment string) []name {
	if len(names) == 0 || fragment == "" {
		return names
	}
	full := keyOf(fold(fragment))
	isFullName := false
	for i, n := range names {
		switch {
		case n.claim != asTerm:
		case strings.HasSuffix(full, "."+n.key):
			isFullName = true
		case strings.HasSuffix(joiners.Replace(full), joiners.Replace(n.key)):
			names[i].claim = asTarget
		}
	}
	if isFullName {
		return append(names, namesIn(full, asTarget)...)
	}
	return names
}

// keyOf spells a folded name as its words, with the marks that join them or else a space. _private differs from private.
func keyOf(text string) string {
	var key strings.Builder
	for gap, word := range words(text) {
		switch {
		case key.Len() > 0 && joins(gap):
			key.WriteString(gaps.Replace(gap))
		case strings.HasSuffix(gap, "_"):
			key.WriteString(" _")
		default:
			key.WriteByte(' ')
		}
		key.WriteString(word)
	}
	return strings.TrimPrefix(key.String(), " ")
}
