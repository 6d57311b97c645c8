package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// format is how a stretch of text differs from plain.
type format struct {
	markup
	bold, italic, code bool
	// shift is atom.Sup, atom.Sub or 0.
	shift atom.Atom
}

func formatOf(w word, l line, isHeading bool) format {
	isText := !w.Mono && !isHeading
	f := format{markup: w.markup, bold: w.Bold && isText, italic: w.Italic && isText, code: w.Mono && w.url != w.text}
	switch raised := (l.base - w.base) / l.size; {
	case w.Size > 0.9*l.size || raised > 1 || raised < -1:
	case raised > 0.2:
		f.shift = atom.Sup
	case raised < -0.1:
		f.shift = atom.Sub
	}
	return f
}

// inlineWriter gathers the words of one format, and writes them as one node.
type inlineWriter struct {
	parent *html.Node
	format format
	text   strings.Builder
}

func (in *inlineWriter) flush() {
	if in.text.Len() == 0 {
		return
	}
	n, f := in.parent, in.format
	if link := (html.Attribute{Key: "href", Val: f.url}); f.url != "" {
		if n = in.parent.LastChild; n == nil || !slices.Contains(n.Attr, link) {
			n = doctree.Add(in.parent, atom.A, link.Key, link.Val)
		}
	}
	for _, wrapper := range [...]struct {
		name   atom.Atom
		wanted bool
	}{{atom.S, f.struck}, {f.shift, f.shift != 0}, {atom.Strong, f.bold}, {atom.Em, f.italic}, {atom.Code, f.code}} {
		if wrapper.wanted {
			n = doctree.Add(n, wrapper.name)
		}
	}
	doctree.AddText(n, in.text.String())
	in.text.Reset()
}

// text writes lines as running text, with a line break only before those in breaks.
func (w *treeWriter) text(parent *html.Node, lines []line, breaks []int, isHeading bool) {
	in := inlineWriter{parent: parent}
	spaced := false
	for i, l := range lines {
		if _, isBreak := slices.BinarySearch(breaks, i); isBreak {
			in.flush()
			doctree.Add(parent, atom.Br)
		}
		words := l.reading()
		for j, word := range words {
			if j > 0 {
				spaced = word.spaced
			}
			if spaced {
				in.text.WriteByte(' ')
			}
			// A word that a page has cut stays whole, on the page where it began.
			turnsPage := l.page.number > w.page && (spaced || i == 0 || isUnspaced(firstRune(word.text)))
			if f := formatOf(word, l, isHeading); f != in.format || turnsPage {
				in.flush()
				in.format = f
				w.anchor(parent, l.page.number)
			}
			text := word.text
			if j == len(words)-1 && i+1 < len(lines) {
				text, spaced = w.lineEnd(words, lines[i+1].reading()[0])
			}
			in.text.WriteString(strings.ReplaceAll(text, string(softHyphen), ""))
		}
	}
	in.flush()
}

// lineEnd returns the text of a line's last word, and whether a space belongs between it and the next.
func (w *treeWriter) lineEnd(words []word, next word) (text string, spaced bool) {
	end := last(words)
	whole := end.text
	for i := len(words) - 1; i > 0 && !words[i].spaced; i-- {
		whole = words[i-1].text + whole
	}
	switch {
	case endsInHyphen(whole) && slices.Contains(conjunctions, next.text) && !w.words[normalWord(whole)+next.text]:
		return end.text, true
	case endsInHyphen(whole) && end.Mono:
		return end.text, false
	case endsInHyphen(whole):
		return strings.TrimPrefix(w.mend(whole, next.text), whole[:len(whole)-len(end.text)]), false
	case isUnspaced(lastRune(whole)) && isUnspaced(firstRune(next.text)), lastRune(whole) == '—' && whole != "—":
		return end.text, false
	default:
		isURL := strings.Contains(whole, "://") || strings.HasPrefix(whole, "www.") || strings.HasPrefix(whole, "http")
		isCutURL := end.url != "" && end.url == next.url && strings.Contains(end.url, whole+next.text) && isURL ||
			isURL && strings.ContainsRune("/:_=?&", lastRune(whole)) && strings.ContainsAny(strings.TrimRight(next.text, ".,"), "/._=")
		return end.text, !isCutURL
	}
}

// conjunctions follow a hyphen that stands for the rest of a word: "pre- and post-war".
var conjunctions = []string{"and", "or", "und", "oder", "bzw."}
