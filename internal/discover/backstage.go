package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Behind a site's pages lie their histories, diffs and edit forms, and the site's reports. Each has some text of its own,
// so novelty cannot tell them. It takes two signs: the link looks like one to such a page, and the page says noindex.
// Either alone is true of real pages too.

var (
	// toolCommands are values of action and do.
	toolCommands = wordSet("edit diff revisions blame annotate")
	// toolWords, as commands or as names of parameters, need more signs. A product has its info too, and a data sheet its revision.
	toolWords = wordSet("history info raw source print diff rev revision version oldid")
)

// IsBackstage reports whether a page that the lead has brought is one of the site's tools. A feed has no place to say noindex.
func (l Lead) IsBackstage(page *fetch.Page) bool {
	return l.MayBeBackstage() && (page.Signals.NoIndex || !page.FromHTML && strings.HasSuffix(page.ContentType, "xml"))
}

// backstageLead returns the lead of a link that looks like one to a site's tools, or zero.
// A site has only so many tools that take no argument, and its index of all pages is one of them.
func (l *Link) backstageLead() Lead {
	if l.isPlain() || l.From.Novelty == Novel && l.isStep() {
		return 0
	}
	host, subject := l.URL.Authority(), subjectOf(l.URL)
	switch word := l.toolWord(); {
	case word != "" && l.From.Novelty == Novel: // a form may be the only way to a category that nobody has described
		return newLead(LeadTool, host+" "+word+namespaceOf(subject)) | mayBeBackstage
	case word != "":
		return newLead(LeadTool, host+" "+word) | mayBeBackstage
	case subject == "" || !l.From.tools().namespaces[namespaceOf(subject)]:
		return 0
	case l.isStep():
		return newLead(LeadStep, Pattern(l.URL)) | mayBeBackstage
	case strings.Contains(subject, "/") || len(paramsOf(l.URL)) > 1:
		return newLead(LeadTool, host) | mayBeBackstage
	default:
		return newLead(LeadPlain, host) | mayBeBackstage
	}
}

// toolWord returns the word by which the link's query asks for a tool of some page, or "".
func (l *Link) toolWord() (word string) {
	params := paramsOf(l.URL)
	if len(params) == 1 && !l.From.isNamedBy(l.URL.Path()) {
		return ""
	}
	for _, param := range params {
		switch {
		case isToolCommand(param):
			return wordOf(param)
		case hasToolWord(param) && word == "":
			word = wordOf(param)
		}
	}
	if word == "" || l.From.Novelty == Backstage {
		return word
	}
	changes := l.changes()
	onlyAdds := l.URL.Path() == l.From.URL.Path() && len(params) == len(paramsOf(l.From.URL))+len(changes) &&
		!slices.ContainsFunc(changes, func(param string) bool { return !hasToolWord(param) })
	if (onlyAdds || l.isAboutPage()) && len(l.group().texts) < shortList || l.From.tools().paths[l.URL.Path()] {
		return word
	}
	return ""
}

// isToolCommand takes action=edit, and diff=12.
func isToolCommand(param string) bool {
	word := wordOf(param)
	return toolCommands[word] && word != nameOf(param) || word == "diff" && isNumber(valueOf(param))
}

func hasToolWord(param string) bool { return toolWords[wordOf(param)] }

// wordOf returns the value of a command, and the name of any other parameter.
func wordOf(param string) string {
	name, value, _ := strings.Cut(param, "=")
	if name == "action" || name == "do" {
		return value
	}
	return name
}

// subjectOf returns the name in a namespace that a URL's path ends with or its query begins with, as Tools:Backlinks/Flour, or "".
func subjectOf(u jobs.URL) string {
	for rest := u.Path(); rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		if namespaceOf(rest) != "" {
			return unescape(rest)
		}
	}
	if first, _, _ := strings.Cut(queryOf(u), "&"); namespaceOf(valueOf(first)) != "" {
		return valueOf(first)
	}
	return ""
}

// toolSigns is what a page's links show of its site's tools.
type toolSigns struct {
	// namespaces hold tools: a link passes the page to a name in them.
	namespaces map[string]bool
	// paths name the pages to which a link gives a tool's command.
	paths map[string]bool
}

func (p *Page) tools() *toolSigns {
	if p.signs != nil {
		return p.signs
	}
	p.signs = &toolSigns{namespaces: map[string]bool{}, paths: map[string]bool{}}
	for _, link := range p.links {
		if subject := subjectOf(link.URL); subject != "" && link.passesPageTo(subject) {
			p.signs.namespaces[namespaceOf(subject)] = true
		}
		if target := link.URL.Path(); slices.ContainsFunc(paramsOf(link.URL), isToolCommand) && p.isNamedBy(target) {
			p.signs.paths[target] = true
		}
	}
	// A page's own namespace holds tools only if the page is one, and not just the history of a page there.
	own := paramsOf(p.URL)
	isAboutAnother := slices.ContainsFunc(own, isToolCommand) || slices.ContainsFunc(own, hasToolWord)
	p.signs.namespaces[namespaceOf(subjectOf(p.URL))] = p.Novelty == Backstage && !isAboutAnother
	return p.signs
}

// passesPageTo reports whether the link has its page's name as an argument, as /Tools:Backlinks/Flour and ?id=Tools:Login&back=Flour do.
func (l *Link) passesPageTo(subject string) bool {
	own := unescape(l.From.URL.Path())
	tool, argument, _ := strings.Cut(subject, "/")
	if folder, inPath := strings.CutSuffix(unescape(l.URL.Path()), subject); inPath {
		return own == folder+argument && argument != ""
	}
	arguments := []string{argument}
	for _, param := range l.changes() {
		arguments = append(arguments, valueOf(param))
	}
	return slices.ContainsFunc(arguments, func(name string) bool {
		isOwn := func(param string) bool { return valueOf(param) == name }
		return name != tool && !isNumber(name) && name != "" &&
			(strings.HasSuffix(own, "/"+name) || slices.ContainsFunc(paramsOf(l.From.URL), isOwn))
	})
}

// isNamedBy reports whether a path names a page. A script's path names none, and nor does the start's folder, which a script may serve.
func (p *Page) isNamedBy(target string) bool {
	return target != p.folder && !scriptExtensions[path.Ext(target)]
}
