// Package office reads Word, PowerPoint, Excel, OpenDocument and EPUB files into the tree that HTML gives.
// A reader sees nothing but the file's bytes: it makes no request, opens no file, and runs no macro or formula.
package office

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/jobs"
)

// The reasons for which a file has no content.
const (
	ReasonLegacy    jobs.Reason = "legacy_office"
	ReasonEncrypted jobs.Reason = "encrypted_document"
	ReasonBroken    jobs.Reason = "broken_document"
	ReasonTooHeavy  jobs.Reason = "document_too_heavy"
	// ReasonArchive is a zip file that is no document.
	ReasonArchive jobs.Reason = "archive"
)

const (
	// maxUnpacked bounds the bytes of all the parts that are read.
	maxUnpacked = 256 << 20
	// maxElements bounds the XML elements of all parts, and maxDepth their nesting.
	maxElements, maxDepth = 8_000_000, 256
	// maxCells bounds the positions in a workbook's tables, and maxCellText the bytes in them.
	maxCells, maxCellText = 5_000_000, 128 << 20
	// maxRowWidths bounds the sum of the widths of a workbook's rows, since a list of URLs fills in every cell left of a row's last.
	maxRowWidths = 100_000_000
	// maxChapter bounds the bytes of one file in an EPUB, which is copied several times before it is a tree.
	maxChapter = 32 << 20
)

func broken(format string, args ...any) *jobs.Failure {
	return doctree.Unreadable(ReasonBroken, "the document is damaged or cut short: "+format, args...)
}

func tooHeavy(format string, args ...any) *jobs.Failure {
	return doctree.Unreadable(ReasonTooHeavy, "the document is too heavy: "+format, args...)
}

func encrypted() *jobs.Failure {
	return doctree.Unreadable(ReasonEncrypted, "the document is encrypted, and needs a password or a licence")
}

// The first bytes of each container. A compound file holds a DOC, XLS or PPT, or a newer file that is encrypted.
const zipMagic, compoundMagic, rtfMagic = "PK\x03\x04", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", `{\rtf`

func startsWith(file []byte, magic string) bool { return bytes.HasPrefix(file, []byte(magic)) }

// Claims reports whether a file, which may be cut short, is for Read. It unpacks nothing.
// The media type counts only if the bytes are no zip file: then they are a damaged document.
func Claims(file []byte, mediaType string) bool {
	if startsWith(file, zipMagic) {
		return namesDocumentPart(file)
	}
	return startsWith(file, compoundMagic) || startsWith(file, rtfMagic) || readers[mediaType] != nil
}

// namesDocumentPart searches the names of a zip file's entries, which are not compressed, for one that only a document has.
func namesDocumentPart(file []byte) bool {
	const nameOffset, searched = 30 - len(zipMagic), 32
	for entry := range bytes.SplitSeq(file, []byte(zipMagic)) {
		name := entry[min(nameOffset, len(entry)):min(nameOffset+searched, len(entry))]
		key := strings.TrimLeft(strings.ToLower(strings.ReplaceAll(string(name), `\`, "/")), "/")
		if slices.ContainsFunc(documentParts, func(part string) bool { return strings.HasPrefix(key, part) }) {
			return true
		}
	}
	return false
}

var documentParts = []string{"[content_types].xml", "_rels/.rels", "docprops/", "word/", "ppt/", "xl/", "mimetype",
	"meta-inf/container.xml"}

// Unsupported returns the failure of a file whose start shows that it cannot be read, or else nil.
func Unsupported(file []byte) *jobs.Failure {
	const encryptedStream = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"
	switch {
	case startsWith(file, rtfMagic):
		return doctree.Unreadable(ReasonLegacy, "the document is RTF, which is not read; save it as DOCX")
	case !startsWith(file, compoundMagic):
		return nil
	case bytes.Contains(file, []byte(encryptedStream)):
		return encrypted()
	default:
		return doctree.Unreadable(ReasonLegacy, "the document is in an old binary Office format, such as DOC, XLS or PPT, which is not read; save it as DOCX, XLSX or PPTX")
	}
}

// The media types of the formats.
const (
	docxType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	pptxType = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	odtType  = "application/vnd.oasis.opendocument.text"
	odpType  = "application/vnd.oasis.opendocument.presentation"
	odsType  = "application/vnd.oasis.opendocument.spreadsheet"
	epubType = "application/epub+zip"
)

// readers report their failures to the archive.
var readers = map[string]func(*archive) doctree.Document{
	docxType: readDOCX, pptxType: readPPTX, xlsxType: readXLSX, odtType: readODF, odpType: readODF, odsType: readODS, epubType: readEPUB,
}

// Read returns a file's content. Its bytes alone decide its format. The error is a *jobs.Failure.
func Read(file doctree.File) (doctree.Document, error) {
	a, mediaType := open(file.Bytes)
	var document doctree.Document
	if a.failure == nil {
		document = readers[mediaType](a)
		a.checkParts()
	}
	if a.failure != nil {
		return doctree.Document{}, a.failure
	}
	document.MediaType, document.Partial = mediaType, a.partial
	return document, nil
}

// identify returns the media type of one of the readers, or "". Templates and files with macros count as their plain kin.
func identify(a *archive) string {
	if main := a.mainPart(); main != "" && !strings.HasSuffix(main, ".bin") { // XLSB is no XML
		root := a.rootName(main)
		return map[string]string{"document": docxType, "presentation": pptxType, "workbook": xlsxType}[root]
	}
	if a.has(epubContainer) {
		return epubType
	}
	declared := strings.TrimSuffix(strings.TrimSpace(string(a.bytes("mimetype"))), "-template")
	if slices.Contains([]string{odtType, odpType, odsType, epubType}, declared) {
		return declared
	}
	return ""
}

// titleOr returns the title of the metadata, or the fallback if that is empty or a program's default.
func titleOr(title, fallback string) string {
	switch strings.ToLower(strings.TrimSpace(title)) {
	case "powerpoint presentation", "powerpoint-präsentation", "présentation powerpoint", "word document", "slide 1", "untitled", "unknown":
		title = ""
	}
	return cmp.Or(strings.TrimSpace(title), fallback)
}
