package dashboard

import (
	"context"
	"html"
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// renderable refuses a line that no prose has, since parsing one can take the square of its length.
func renderable(markdown string) bool {
	const longestLine = 10_000
	for line := range strings.Lines(markdown) {
		if len(line) > longestLine {
			return false
		}
	}
	return true
}

// anchorPrefix keeps the ids of a fetched page apart from the dashboard's own.
const anchorPrefix = "at-"

// pageLink leads to a stored page, and to a fragment in it unless that is empty.
func pageLink(u jobs.URL, fragment string) string {
	return address("/page", "url", string(u), "anchor", fragment) + anchorLink(fragment)
}

// fragmentOf returns the fragment of an address of u, unless that is a route and so part of u.
func fragmentOf(u jobs.URL, address string) string {
	if strings.Contains(string(u), "#") {
		return ""
	}
	_, fragment, _ := strings.Cut(address, "#")
	return fragment
}

func anchorLink(fragment string) string {
	if fragment == "" {
		return ""
	}
	return "#" + anchorPrefix + fragment
}

// render turns Markdown from the web into HTML that runs and loads nothing, and whose links stay in the corpus where they can.
// within returns the link to a fragment of the page itself.
func (s *Server) render(ctx context.Context, shown excerpt, page operator.Page, within func(string) string) (template.HTML, error) {
	safe := safeRenderer{shown: shown, page: page, within: within, stored: map[jobs.URL]bool{}}
	tables := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	converter := goldmark.New(
		goldmark.WithExtensions(tables, extension.Strikethrough),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(safe, 0))))
	source := []byte(shown.text)
	document := converter.Parser().Parse(text.NewReader(source))
	stored, err := s.Client.Store.Corpus.StoredAmong(ctx, safe.prepare(document, source))
	if err != nil {
		return "", err
	}
	for _, u := range stored {
		safe.stored[u] = true
	}
	var out strings.Builder
	err = converter.Renderer().Render(&out, source, document)
	return template.HTML(out.String()), err
}

// safeRenderer shows HTML as text and an image as a link, and links only to stored pages and to the web.
type safeRenderer struct {
	shown  excerpt
	page   operator.Page
	within func(fragment string) string
	stored map[jobs.URL]bool
}

// prepare puts the page's anchors into its document, and returns the URLs that it links to.
func (r safeRenderer) prepare(document ast.Node, source []byte) (targets []jobs.URL) {
	anchors := r.shown.anchors
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		r.markIfLeftOut(node)
		switch n := node.(type) {
		case *ast.Link:
			targets = append(targets, r.resolve(n.Destination))
		case *ast.AutoLink:
			targets = append(targets, r.resolve(n.URL(source)))
		case *extast.Table:
			n.SetAttributeString("tabindex", "0") // so that a keyboard can scroll a wide one
		case *ast.Heading, *ast.Paragraph, *ast.TextBlock:
			for lines := n.Lines(); len(anchors) > 0 && lines.Len() > 0 && anchors[0].Offset < lines.At(lines.Len()-1).Stop; anchors = anchors[1:] {
				n.InsertBefore(n, n.FirstChild(), rawNode(`<span id="`+anchorPrefix+html.EscapeString(anchors[0].Fragment)+`"></span>`))
			}
		}
		return ast.WalkContinue, nil
	})
	slices.Sort(targets)
	return slices.Compact(targets)
}

// rawNode is written as it is.
func rawNode(markup string) ast.Node {
	node := ast.NewString([]byte(markup))
	node.SetCode(true)
	return node
}

// markIfLeftOut judges a block by its first line.
func (r safeRenderer) markIfLeftOut(node ast.Node) {
	if len(r.shown.leftOut) == 0 || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
		return
	}
	line := strings.LastIndexByte(r.shown.text[:node.Lines().At(0).Start], '\n') + 1
	if _, isLeftOut := slices.BinarySearch(r.shown.leftOut, line); !isLeftOut {
		return
	}
	const start, end = `<del class="left-out">`, "</del>"
	if parent := node.Parent(); node.IsRaw() {
		parent.InsertBefore(parent, node, rawNode(start))
		parent.InsertAfter(parent, node, rawNode(end))
	} else {
		node.InsertBefore(node, node.FirstChild(), rawNode(start))
		node.AppendChild(node, rawNode(end))
	}
}

func (r safeRenderer) RegisterFuncs(funcs renderer.NodeRendererFuncRegisterer) {
	for _, kind := range []ast.NodeKind{ast.KindLink, ast.KindImage, ast.KindAutoLink, ast.KindRawHTML, ast.KindHTMLBlock} {
		funcs.Register(kind, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			start, end := r.around(node, source)
			if !entering {
				start = end
			}
			_, err := w.WriteString(start)
			return ast.WalkContinue, err
		})
	}
}

// around returns the HTML before and after a node's children.
func (r safeRenderer) around(node ast.Node, source []byte) (start, end string) {
	switch n := node.(type) {
	case *ast.Link:
		return r.link(n.Destination)
	case *ast.AutoLink:
		if n.AutoLinkType == ast.AutoLinkURL {
			start, end = r.link(n.URL(source))
		}
		return start + html.EscapeString(string(n.Label(source))), end
	case *ast.Image:
		if n.Parent().Kind() != ast.KindLink {
			start, end = r.link(n.Destination)
		}
		return start + `<span class="image">`, "</span>" + end
	case *ast.RawHTML:
		tag := string(n.Segments.Value(source))
		if tag == "<br>" { // a table cell's line break
			return tag, ""
		}
		return html.EscapeString(tag), ""
	case *ast.HTMLBlock:
		if n.HasClosure() {
			end = html.EscapeString(string(n.ClosureLine.Value(source)))
		}
		return "<pre>" + html.EscapeString(string(n.Lines().Value(source))), end + "</pre>"
	default:
		return "", ""
	}
}

// resolve returns nothing unless the destination is on the web.
func (r safeRenderer) resolve(destination []byte) jobs.URL {
	u, _ := r.page.FinalURL.Resolve(string(util.URLEscape(destination, true)))
	return u
}

func (r safeRenderer) link(destination []byte) (start, end string) {
	u := r.resolve(destination)
	fragment := fragmentOf(u, string(util.URLEscape(destination, true)))
	switch {
	case u == "":
		return "", ""
	case fragment != "" && (u == r.page.URL || u == r.page.FinalURL):
		return `<a href="` + html.EscapeString(r.within(fragment)) + `">`, "</a>"
	case r.stored[u]:
		return `<a href="` + html.EscapeString(pageLink(u, fragment)) + `">`, "</a>"
	case fragment != "":
		u += jobs.URL("#" + fragment)
	}
	return `<a class="origin" rel="noreferrer" href="` + html.EscapeString(string(u)) + `">`, "</a>"
}
