package export

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// A path stays well within the limits of every file system.
const (
	maxFolders   = 8
	maxNameBytes = 60
)

// folder writes a Markdown file for each page into a hidden folder, and moves them into place at the end.
// It touches no file but those of its URLs.
type folder struct {
	root    *os.Root
	staging string
	stale   []string
}

func intoFolder(out string, fill func(*folder) error) (err error) {
	if _, missing := os.Stat(out); missing != nil {
		if err := os.MkdirAll(out, 0o777); err != nil {
			return cannotWrite(out, err)
		}
		defer func() {
			if err != nil {
				os.Remove(out)
			}
		}()
	}
	root, err := os.OpenRoot(out)
	if err != nil {
		return cannotWrite(out, err)
	}
	defer root.Close()
	f := &folder{root: root, staging: ".export-" + rand.Text()[:8]}
	if err := root.Mkdir(f.staging, 0o777); err != nil {
		return cannotWrite(out, err)
	}
	return errors.Join(fill(f), root.RemoveAll(f.staging))
}

func (f *folder) write(page operator.ExportedPage) error {
	name := path.Join(f.staging, fileName(page.URL))
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(frontMatter(page) + page.Markdown)
	return errors.Join(err, file.Close())
}

func (f *folder) delete(u jobs.URL) error {
	f.stale = append(f.stale, fileName(u))
	return nil
}

func (f *folder) finish() error {
	for _, name := range f.stale {
		if err := f.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return fs.WalkDir(f.root.FS(), f.staging, func(staged string, entry fs.DirEntry, err error) error {
		name, inside := strings.CutPrefix(staged, f.staging+"/")
		switch {
		case err != nil || !inside:
			return err
		case entry.IsDir():
			return f.root.MkdirAll(name, 0o777)
		default:
			return f.root.Rename(staged, name)
		}
	})
}

// fileName mirrors a URL's host and path for people, and ends in its hash. So it depends on
// no other URL, and differs from theirs even where a file system ignores case.
func fileName(u jobs.URL) string {
	segments := strings.Split(u.Path(), "/")
	last := len(segments) - 1
	names := []string{safeName(u.Authority(), "host")}
	for _, segment := range segments[1:min(last, 1+maxFolders)] {
		name := safeName(segment, "_")
		if strings.HasSuffix(name, ".md") { // only files end so
			name += "_"
		}
		names = append(names, name)
	}
	id := digestOf(string(u))
	stem := safeName(pageExtension.ReplaceAllString(segments[last], ""), "index")
	return path.Join(append(names, fmt.Sprintf("%s-%x.md", stem, id[:8]))...)
}

var (
	pageExtension = regexp.MustCompile(`\.(?:html?|md)$`)
	unsafeInName  = regexp.MustCompile(`[^\pL\pM\pN._-]+`)
)

func safeName(segment, ifEmpty string) string {
	if plain, err := url.PathUnescape(segment); err == nil {
		segment = plain
	}
	name := unsafeInName.ReplaceAllString(strings.ToLower(segment), "_")
	if name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], ""), ".-"); name == "" {
		return ifEmpty
	}
	return name
}

// unprintable are the characters that JSON may hold as they are, and YAML may not.
var unprintable = regexp.MustCompile(`[\x7f-\x9f\x{2028}\x{2029}\x{feff}\x{fffe}\x{ffff}]`)

// frontMatter writes each value as JSON, which YAML reads, so that no text of a page's can end its line.
func frontMatter(p operator.ExportedPage) string {
	var b strings.Builder
	values := json.NewEncoder(&b)
	values.SetEscapeHTML(false)
	for _, field := range []struct {
		name  string
		value any
		set   bool
	}{
		{"url", p.URL, true},
		{"final_url", p.FinalURL, p.FinalURL != p.URL},
		{"title", p.Title, p.Title != nil},
		{"author", p.Author, p.Author != nil},
		{"published_at", p.PublishedAt, p.PublishedAt != nil},
		{"lang", p.Lang, p.Lang != nil},
		{"tier", p.Tier, true},
		{"fetched_at", p.FetchedAt, true},
		{"changed_at", p.ChangedAt, true},
		{"sha256", p.SHA256, p.SHA256 != nil},
		{"markdown_sha256", p.MarkdownSHA256, true},
		{"signals", p.Signals, len(p.Signals) > len("{}")},
		{"meta", p.Meta, p.Meta != nil},
		{"partial_reason", p.PartialReason, p.PartialReason != nil},
		{"kept_share", p.KeptShare, p.KeptShare != nil},
		{"description", p.Description, p.Description != nil},
		{"canonical_url", p.CanonicalURL, p.CanonicalURL != nil},
		{"fields", p.Fields, p.Fields != nil},
		{"private", p.Private, p.Private},
	} {
		if field.set {
			b.WriteString(field.name + ": ")
			_ = values.Encode(field.value) // text, times in range, and JSON from Postgres
		}
	}
	escape := func(char string) string { return fmt.Sprintf(`\u%04x`, []rune(char)[0]) }
	return "---\n" + unprintable.ReplaceAllStringFunc(b.String(), escape) + "---\n\n"
}
