package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/fetch"
)

// roleMarks says whether a link is made to be pressed or to be read.
func roleMarks(link *html.Node) (marks fetch.LinkMarks) {
	for _, attr := range link.Attr {
		switch {
		case attr.Key == "href":
		case attr.Key == "class":
			if strings.Contains(attr.Val, "btn") || strings.Contains(attr.Val, "button") || strings.Contains(attr.Val, "danger") {
				marks |= fetch.LinkControl
			}
		case attr.Key == "role" && attr.Val == "button":
			marks |= fetch.LinkControl
		case submits(attr):
			marks |= fetch.LinkSubmits
		}
	}
	switch {
	case isInToolbar(link):
		marks |= fetch.LinkControl
	case namesCode(link), isInSentence(link):
		marks |= fetch.LinkReference
	}
	return marks
}

// submits knows the attributes with which a script makes a link ask for confirmation, or send another method than GET.
func submits(attr html.Attribute) bool {
	switch {
	case strings.HasSuffix(attr.Key, "method"):
		return isUnsafeMethod(attr.Val)
	case strings.Contains(attr.Key, "confirm"):
		return attr.Val != "false"
	case strings.Contains(attr.Key, "click"):
		return strings.Contains(strings.ToLower(attr.Val), "confirm")
	default:
		_, method, found := strings.Cut(attr.Key, "hx-")
		return found && isUnsafeMethod(method)
	}
}

func isUnsafeMethod(method string) bool {
	switch strings.ToLower(method) {
	case "post", "put", "patch", "delete":
		return true
	default:
		return false
	}
}

// isInToolbar looks as far up as a list of links reaches.
func isInToolbar(link *html.Node) bool {
	const levels = 2
	for n, level := link.Parent, 0; n != nil && level < levels; n, level = n.Parent, level+1 {
		for _, attr := range n.Attr {
			if (attr.Key == "class" || attr.Key == "role") && (strings.Contains(attr.Val, "actions") || strings.Contains(attr.Val, "toolbar")) {
				return true
			}
		}
	}
	return false
}

func namesCode(link *html.Node) bool {
	isCode := func(n *html.Node) bool { return n != nil && (n.DataAtom == atom.Code || n.DataAtom == atom.Pre) }
	return isCode(link.Parent) || isCode(link.FirstChild)
}

// isInSentence reports whether a paragraph's words run up to the link, as they do not to one behind a bar or a dash.
func isInSentence(link *html.Node) bool {
	before := link.PrevSibling
	if before == nil || before.Type != html.TextNode || !dom.Is(atom.P)(link.Parent) {
		return false
	}
	text := strings.TrimRight(before.Data, " \n\t")
	return text != "" && 'a' <= text[len(text)-1] && text[len(text)-1] <= 'z'
}
