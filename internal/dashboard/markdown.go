package dashboard

import (
	"html"
	"html/template"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/fetchmill/fetchmill/internal/jobs"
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

// render turns Markdown from the web into HTML that runs and loads nothing.
func render(markdown string, base jobs.URL) (template.HTML, error) {
	var out strings.Builder
	err := goldmark.New(
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(safeRenderer{base}, 0))),
	).Convert([]byte(markdown), &out)
	return template.HTML(out.String()), err
}

// safeRenderer shows HTML as text and an image as a link, and links only to the web.
type safeRenderer struct{ base jobs.URL }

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

func (r safeRenderer) link(destination []byte) (start, end string) {
	u, failure := r.base.Resolve(string(util.URLEscape(destination, true)))
	if failure != nil || u.Scheme() != "http" && u.Scheme() != "https" {
		return "", ""
	}
	return `<a rel="noreferrer" href="` + html.EscapeString(string(u)) + `">`, "</a>"
}
