package meta

import (
	"cmp"
	"encoding/json"
	"strings"

	"golang.org/x/net/html"
)

// maxLinkedData is how many bytes of JSON-LD are read from one page.
const maxLinkedData = 512 << 10

// linked is what a page's JSON-LD says of it.
type linked struct {
	headline, published, modified, inLanguage string
	authors                                   []author
	// names resolves an author that is given only by its @id.
	names                              map[string]string
	isArticle, isProduct, isDiscussion bool
	bytesRead                          int
}

// thing is a schema.org node.
type thing struct {
	ID            string       `json:"@id"`
	Type          many[string] `json:"@type"`
	Graph         []thing      `json:"@graph"`
	Name          string       `json:"name"`
	Headline      string       `json:"headline"`
	DatePublished string       `json:"datePublished"`
	DateCreated   string       `json:"dateCreated"`
	DateModified  string       `json:"dateModified"`
	InLanguage    string       `json:"inLanguage"`
	Author        many[author] `json:"author"`
	MainEntity    *thing       `json:"mainEntity"`
}

// many is one value or a list of them.
type many[T any] []T

// UnmarshalJSON keeps whatever has the right shape, as pages give every other shape too.
func (m *many[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		_ = json.Unmarshal(data, (*[]T)(m))
		return nil
	}
	*m = make([]T, 1)
	_ = json.Unmarshal(data, &(*m)[0])
	return nil
}

// author is a name, or a node with a name or an @id.
type author struct {
	ID   string `json:"@id"`
	Name string `json:"name"`
}

// UnmarshalJSON accepts both forms.
func (a *author) UnmarshalJSON(data []byte) error {
	type node author
	if data[0] == '"' {
		return json.Unmarshal(data, &a.Name)
	}
	_ = json.Unmarshal(data, (*node)(a))
	return nil
}

func (l *linked) read(script string) {
	l.isProduct = l.isProduct || strings.Contains(script, `"Product"`)
	if !strings.Contains(script, `"date`) && !strings.Contains(script, `"author"`) && !strings.Contains(script, `"headline"`) && !strings.Contains(script, `"Person"`) {
		return
	}
	if l.bytesRead += len(script); l.bytesRead > maxLinkedData {
		return
	}
	start := strings.IndexAny(script, "[{")
	end := strings.LastIndexAny(script, "]}")
	if start < 0 || end < start {
		return
	}
	data := []byte(script[start : end+1])
	for i, c := range data {
		data[i] = max(c, ' ') // templates leave raw line breaks in strings
	}
	var things many[thing]
	_ = things.UnmarshalJSON(data)
	for i := range things {
		l.add(&things[i])
	}
}

func (l *linked) add(t *thing) {
	kind := strings.Join(t.Type, " ")
	isDiscussion := strings.Contains(kind, "Discussion") || strings.Contains(kind, "QAPage")
	isArticle := strings.Contains(kind, "Article") || strings.Contains(kind, "BlogPosting")
	switch {
	case (isArticle || isDiscussion) && !l.isArticle && !l.isDiscussion:
		// The first article outranks the page that holds it.
		l.headline, l.published = cmp.Or(text(t.Headline), l.headline), cmp.Or(t.DatePublished, t.DateCreated, l.published)
		l.isArticle, l.isDiscussion = isArticle, isDiscussion
		if len(t.Author) > 0 {
			l.authors = t.Author
		}
	case strings.Contains(kind, "Review"), strings.Contains(kind, "Comment"), strings.Contains(kind, "Object"):
		return
	}
	l.headline, l.inLanguage = cmp.Or(l.headline, text(t.Headline)), cmp.Or(l.inLanguage, text(t.InLanguage))
	l.published, l.modified = cmp.Or(l.published, t.DatePublished, t.DateCreated), cmp.Or(l.modified, t.DateModified)
	if len(l.authors) == 0 {
		l.authors = t.Author
	}
	if t.ID != "" && t.Name != "" {
		if l.names == nil {
			l.names = make(map[string]string)
		}
		l.names[t.ID] = t.Name
	}
	for i := range t.Graph {
		l.add(&t.Graph[i])
	}
	if t.MainEntity != nil {
		l.add(t.MainEntity)
	}
}

func text(s string) string { return clean(strings.ReplaceAll(html.UnescapeString(s), "\x00", "")) }
