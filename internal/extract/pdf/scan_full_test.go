//go:build full

package pdf

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// scanOf returns the operators that show a picture of what the given ones draw, placed by a matrix.
func scanOf(t *testing.T, operators, matrix string) string {
	t.Helper()
	file, err := shared.pdfium.Open([]byte(fileOf(operators)))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	page := file.Page(1)
	defer page.Close()
	image, err := page.Render()
	if err != nil {
		t.Fatal(err)
	}
	header, pixels, _ := bytes.Cut(image.PGM, []byte("\n"))
	size := strings.Fields(string(header))
	return fmt.Sprintf("q %s cm BI /W %s /H %s /BPC 8 /CS /G /F [/AHx /Fl] ID %x> EI Q", matrix, size[1], size[2], testweb.Compress("deflate", string(pixels)))
}

func TestFullScansAreReadBetweenOtherPages(t *testing.T) {
	paper := show("F2", 22, 72, 640, "Water")
	for y := 600; y > 300; y -= 60 {
		paper += show("F1", 12, 72, y, prose...)
	}
	want := "Before.\n\n# Water" + strings.Repeat("\n\n"+flowing, 5) + "\n\nAfter."
	anchors := []fetch.Anchor{{Fragment: "page=1"}, {Offset: len("Before.\n\n"), Fragment: "page=2"}, {Offset: len(want) - len("After."), Fragment: "page=3"}}
	for name, matrix := range map[string]string{"upright": "612 0 0 792 0 0", "crooked": "612 10 -13 792 0 0", "upside down": "-612 0 0 -792 612 792"} {
		file := fileOf(show("F1", 12, 72, 500, "Before."), scanOf(t, paper, matrix), show("F1", 12, 72, 500, "After."))
		if document, got := convert(t, shared.ReadScans, file); got.Markdown != want || !slices.Equal(got.Anchors, anchors) || document.Partial != "" {
			t.Errorf("%s: partial = %q, and got %+v", name, document.Partial, got)
		}
	}
}

func TestFullScanWithNoTextSaysWhy(t *testing.T) {
	for languages, want := range map[string]string{"eng": "finds none", "eng+elvish": "apt-get install tesseract-ocr-elvish"} {
		_, err := shared.ReadScans(doctree.File{Bytes: []byte(fileOf(testweb.PDFImage(612, 792))), Scans: jobs.Scans{OCRLang: languages}})
		if failure, ok := errors.AsType[*jobs.Failure](err); !ok || failure.Reason != ReasonScanned || !strings.Contains(failure.Message, want) {
			t.Errorf("%s: got %v", languages, err)
		}
	}
}
