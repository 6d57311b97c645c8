package datafile

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/internal/extract/tree"
	"github.com/fetchmill/fetchmill/jobs"
)

// lines is a text that a notebook may store as a list of its lines. Any other value is empty.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) != nil {
		list = make([]string, 1)
		_ = json.Unmarshal(data, &list[0])
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

// notebook is Jupyter's format 4. Format 3 has its cells in worksheets.
type notebook struct {
	Cells      []cell
	Worksheets []struct{ Cells []cell }
	Metadata   struct {
		Kernelspec   struct{ Language string }
		LanguageInfo struct{ Name string } `json:"language_info"`
	}
}

type cell struct {
	Type          string `json:"cell_type"`
	Source, Input lines
	Level         int
	Outputs       []output
}

type output struct {
	Text          lines
	Ename, Evalue lines
	Data          struct {
		Plain    lines `json:"text/plain"`
		Markdown lines `json:"text/markdown"`
		HTML     lines `json:"text/html"`
		TeX      lines `json:"text/latex"`
	}
}

var (
	notebookStart = regexp.MustCompile(`^\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"`)
	// embedded matches a picture in a cell's text, and the data of any other URL.
	embedded = regexp.MustCompile(`!\[([^\]]*)\]\((?:data|attachment):[^)]*\)|` +
		`data:[\w/+.=;-]*;base64,[\r\n]*[A-Za-z0-9+/][A-Za-z0-9+/=\r\n]*`)
	ansiCode    = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	overwritten = regexp.MustCompile(`(?m)^.*\r+([^\r\n])`)
	// objectName is how Python writes an object, for which an output may have a better form.
	objectName = regexp.MustCompile(`^\[?<[\w.]+( object| at 0x\w+| size .*|: .*)[^\n]*>\]?$`)
	// bareName is such a name with no value in it, which is all that Python says of a picture or a widget.
	bareName = regexp.MustCompile(`^\[?<(?:[\w.]+(?: object>| object at 0x| at 0x| size )|\w*Axes\w*:)`)
	// notANumber is what Python writes into JSON, which has no such values. A string cannot have a line end or a bare quote before it.
	notANumber   = regexp.MustCompile(`(\n\s*|[^\\]": *)-?(?:NaN|Infinity)\b`)
	languageName = regexp.MustCompile(`^[\w+#-]{1,20}$`)
)

// parseNotebook reads the cells one by one, so that it has those before the end of a file that is cut.
func parseNotebook(text string) (book notebook, err error) {
	data := []byte(text)
	if !json.Valid(data) {
		data = notANumber.ReplaceAll(data, []byte("${1}0"))
	}
	if err = json.Unmarshal(data, &book); err == nil {
		return book, nil
	}
	book = notebook{}
	_, rest, _ := strings.Cut(text, `"cells":`)
	decoder := json.NewDecoder(strings.NewReader(rest))
	for _, fault := decoder.Token(); fault == nil && decoder.More(); {
		var c cell
		if fault = decoder.Decode(&c); fault == nil {
			book.Cells = append(book.Cells, c)
		}
	}
	return book, err
}

func readNotebook(f File) (Page, bool) {
	has := func(key string) bool { return strings.Contains(f.Text, key) }
	if !notebookStart.MatchString(f.Text) || !has(`"cell_type"`) || !f.Cut && !has(`"nbformat"`) {
		return Page{}, false
	}
	book, err := parseNotebook(f.Text)
	if err != nil && !f.Cut {
		return Page{}, false
	}
	for _, sheet := range book.Worksheets {
		book.Cells = append(book.Cells, sheet.Cells...)
	}
	language := languageName.FindString(cmp.Or(book.Metadata.LanguageInfo.Name, book.Metadata.Kernelspec.Language))
	var blocks []string
	for _, c := range book.Cells {
		blocks = append(blocks, c.markdown(language))
		for _, o := range c.Outputs {
			blocks = append(blocks, o.markdown(f.URL))
		}
	}
	text := strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n")
	read, links := extract.FromMarkdown(jobs.CleanText(text), f.URL)
	return Page{read, links}, true
}

// withoutData leaves of a picture its description.
func withoutData(text lines) string {
	plain := string(text)
	if strings.Contains(plain, "data:") || strings.Contains(plain, "attachment:") {
		plain = embedded.ReplaceAllString(plain, "$1")
	}
	return strings.TrimRight(strings.TrimLeft(plain, "\r\n"), " \t\r\n")
}

func (c cell) markdown(language string) string {
	switch source := withoutData(c.Source + c.Input); {
	case source == "":
		return ""
	case c.Type == "markdown":
		return source
	case c.Type == "heading":
		return strings.Repeat("#", min(max(c.Level, 1), 6)) + " " + source
	case c.Type == "code":
		return fenced(source, language)
	default:
		return fenced(source, "")
	}
}

// markdown prefers a table to its plain form, which leaves columns out and wraps.
func (o output) markdown(url jobs.URL) string {
	text := withoutData(o.Text + o.Data.Plain)
	switch isName := text == "" || objectName.MatchString(text); {
	case o.Ename != "":
		text = string(o.Ename + ": " + o.Evalue)
	case o.Data.Markdown != "":
		return withoutData(o.Data.Markdown)
	case o.Data.HTML != "" && (isName || strings.Contains(string(o.Data.HTML), "<table")):
		if root, _, err := tree.Parse(withoutData(o.Data.HTML), 0); err == nil {
			return markdown.Render([]*html.Node{root}, nil, url).Markdown
		}
	case isName && (text == "" || o.Data.TeX != "" || bareName.MatchString(text)):
		return withoutData(o.Data.TeX)
	}
	if strings.ContainsAny(text, "\r\x1b") {
		text = lineEnds.Replace(overwritten.ReplaceAllString(ansiCode.ReplaceAllString(text, ""), "$1"))
	}
	return fenced(text, "text")
}
