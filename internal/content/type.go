// Package content says what a response body is, and turns text into UTF-8.
package content

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// Kind says how a body is read.
type Kind string

// The kinds of body.
const (
	HTML     Kind = "html"
	Markdown Kind = "markdown"
	// PlainText is any other text: JSON, XML, YAML, CSV and scripts too.
	PlainText Kind = "text"
	PDF       Kind = "pdf"
	// Archive includes Office files.
	Archive Kind = "archive"
	// Media is an image, audio, video, a font or an executable, which no tool accepts.
	Media Kind = "media"
	// Binary is anything else.
	Binary Kind = "binary"
)

// Family is the content_family of fetch_url.
type Family string

// The families.
const (
	FamilyText    Family = "text"
	FamilyPDF     Family = "pdf"
	FamilyArchive Family = "archive"
	FamilyBinary  Family = "binary"
)

// Type is what a body is.
type Type struct {
	Kind Kind
	// MediaType is in lower case, without parameters.
	MediaType string
}

// Family returns the family that the type belongs to.
func (t Type) Family() Family {
	switch t.Kind {
	case HTML, Markdown, PlainText:
		return FamilyText
	case PDF:
		return FamilyPDF
	case Archive:
		return FamilyArchive
	default:
		return FamilyBinary
	}
}

// A Content-Type is read loosely, since origins repeat it and forget its semicolon.
var (
	mediaTypePattern = regexp.MustCompile(`(?:^|,)[\s"']*([a-z0-9.+_-]+/[a-z0-9.+_-]+)`)
	charsetPattern   = regexp.MustCompile(`(?i)charset\s*=\s*["']?\s*([^\s"';,]+)`)
)

// Declared returns the type that a Content-Type header claims. Of several, the last counts, as in browsers.
func Declared(contentType string) Type {
	var mediaType string
	for _, match := range mediaTypePattern.FindAllStringSubmatch(strings.ToLower(contentType), -1) {
		mediaType = match[1]
	}
	return Type{kindOf(mediaType), mediaType}
}

// IsXML reports whether the media type is that of XML, as a feed's is.
func (t Type) IsXML() bool {
	return strings.HasSuffix(t.MediaType, "/xml") || strings.HasSuffix(t.MediaType, "+xml")
}

// HasMarkdownName reports whether plain text at u is Markdown, by the name of its file.
func HasMarkdownName(u jobs.URL) bool {
	name := strings.ToLower(path.Base(u.Path()))
	return slices.Contains([]string{".md", ".mdx", ".markdown"}, path.Ext(name)) || name == "llms.txt" || name == "llms-full.txt"
}

func kindOf(mediaType string) Kind {
	top, sub, _ := strings.Cut(mediaType, "/")
	sub = strings.TrimPrefix(sub, "x-")
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(sub, prefix) }
	switch {
	case top == "image", top == "audio", top == "video", top == "font", slices.ContainsFunc(mediaPrefixes, hasPrefix):
		return Media
	case sub == "html", sub == "xhtml+xml", sub == "vnd.wap.xhtml+xml":
		return HTML
	case sub == "markdown", sub == "web-markdown":
		return Markdown
	case sub == "pdf":
		return PDF
	case top == "text", slices.Contains(textSubtypes, sub[strings.LastIndexByte(sub, '+')+1:]):
		return PlainText
	case strings.HasSuffix(sub, "+zip"), slices.Contains(archiveSubtypes, sub), slices.ContainsFunc(officePrefixes, hasPrefix):
		return Archive
	default:
		return Binary
	}
}

// Subtypes of application/, without x-.
var (
	mediaPrefixes = strings.Fields(`font vnd.ms-fontobject vnd.ms-opentype ogg mp4 shockwave-flash vnd.rn-realmedia
		msdownload msdos-program dosexec ms-installer msi vnd.microsoft.portable-executable executable pie-executable
		elf sharedlib mach-binary wasm java-applet vnd.android.package-archive`)
	textSubtypes = strings.Fields(`json ndjson jsonl json-seq xml xml-dtd yaml toml csv javascript ecmascript typescript
		sql graphql sh shellscript tex latex bibtex subrip www-form-urlencoded`)
	archiveSubtypes = strings.Fields(`zip zip-compressed gzip gunzip tar gtar compressed-tar bzip bzip2 xz zstd lzip
		7z-compressed rar rar-compressed vnd.rar java-archive ole-storage`)
	officePrefixes = strings.Fields(`msword vnd.ms-word vnd.ms-excel vnd.ms-powerpoint vnd.openxmlformats vnd.oasis.opendocument`)
)
