package office

import (
	"archive/zip"
	"bytes"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/jobs"
)

// archive is a document's zip file. It keeps the first failure, and after that finds every part empty,
// so that a reader need not check each step.
type archive struct {
	// parts are keyed by partKey.
	parts map[string]*zip.File
	// unpacked and elements count towards maxUnpacked and maxElements, and cells and cellText towards maxCells and maxCellText.
	unpacked                  uint64
	elements, cells, cellText int
	// rowWidths counts towards maxRowWidths.
	rowWidths int
	failure   *jobs.Failure
	partial   jobs.PartialReason
	// related are the parts that those read so far refer to, and settled the keys of all that were read or left out.
	related []relation
	settled map[string]bool
	// nodes is the size of the HTML so far, as package tree counts it.
	nodes int
	// isEmbedded says that the file stands in another, and that those in it are not read.
	isEmbedded bool
}

// open returns the archive with its media type, which has a reader unless the archive has failed.
func open(file []byte) (a *archive, mediaType string) {
	a = &archive{parts: map[string]*zip.File{}, settled: map[string]bool{}, failure: Unsupported(file)}
	if a.failure != nil {
		return a, ""
	}
	zipped, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		a.fail(broken("it is no whole zip file"))
		return a, ""
	}
	for _, entry := range zipped.File {
		a.parts[partKey(entry.Name)] = entry
	}
	if mediaType = identify(a); mediaType == "" {
		a.fail(doctree.Unreadable(ReasonArchive, "the file is a zip archive, but no DOCX, PPTX, XLSX, ODT, ODS, ODP or EPUB file"))
	}
	return a, mediaType
}

// partKey makes the spellings of a part's name equal.
func partKey(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// resolve returns the name of the part that another refers to.
func resolve(from, reference string) string {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if strings.HasPrefix(reference, "/") {
		return reference
	}
	return path.Join(path.Dir(from), reference)
}

func (a *archive) fail(failure *jobs.Failure) {
	if a.failure == nil {
		a.failure = failure
	}
}

func (a *archive) has(name string) bool { return a.parts[partKey(name)] != nil }

// require fails the archive if it lacks a part.
func (a *archive) require(name string) {
	if !a.has(name) {
		a.fail(broken("it has no part %.100q", name))
	}
}

// expect reports whether a slide or a chapter is there, and marks the document as partial if it is not.
func (a *archive) expect(name string) bool {
	if !a.has(name) {
		a.markUnread()
	}
	return a.has(name)
}

// charge counts a part's size before it is unpacked. Package zip refuses a part that is larger than it declares.
func (a *archive) charge(part *zip.File) {
	if a.unpacked += min(part.UncompressedSize64, maxUnpacked+1); a.unpacked > maxUnpacked {
		a.fail(tooHeavy("it unpacks to more than %d MiB", maxUnpacked>>20))
	}
}

// read gives a part's bytes to use, if the part is there.
func (a *archive) read(name string, use func(io.Reader) error) {
	const encryptedFlag = 1
	part := a.parts[partKey(name)]
	if part == nil {
		return
	}
	a.settled[partKey(name)] = true
	if part.Flags&encryptedFlag != 0 {
		a.fail(encrypted())
	}
	if a.charge(part); a.failure != nil {
		return
	}
	r, err := part.Open()
	if err == nil {
		defer r.Close()
		err = use(r)
	}
	if err != nil {
		a.fail(broken("in %.100q: %.200s", name, jobs.CleanText(err.Error())))
	}
}

func (a *archive) bytes(name string) (data []byte) {
	a.read(name, func(r io.Reader) (err error) {
		data = make([]byte, a.parts[partKey(name)].UncompressedSize64)
		if _, err = io.ReadFull(r, data); err == nil {
			_, err = io.Copy(io.Discard, r) // the checksum is compared at the end
		}
		return err
	})
	return data
}
