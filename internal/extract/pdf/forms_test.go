package pdf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// annotated returns a file of one page, with annotations and more entries in its catalog.
func annotated(operators, catalog string, annotations ...string) string {
	var references, objects string
	for i, annotation := range annotations {
		references += fmt.Sprintf("%d 0 R ", 90+i)
		objects += fmt.Sprintf("\n%d 0 obj << /Type /Annot %s >> endobj", 90+i, annotation)
	}
	return strings.NewReplacer(
		"/Type /Catalog", "/Type /Catalog "+strings.ReplaceAll(catalog, "FIELDS", references),
		"/Type /Page ", "/Type /Page /Annots ["+references+"] ", "\nxref", objects+"\nxref",
	).Replace(fileOf(operators))
}

const acroForm = "/AcroForm << /Fields [FIELDS] >>"

var fields = []string{
	"/Subtype /Widget /FT /Tx /T (a) /V (1,234) /Rect [105 695 200 710]",
	"/Subtype /Widget /FT /Ch /Ff 131072 /T (b) /Opt [[(r) (Rye)] [(o) (Oats)]] /V (o) /Rect [105 655 200 670]",
	"/Subtype /Widget /FT /Btn /T (c) /V /Yes /AS /Yes /AP << /N << /Yes 5 0 R >> >> /Rect [72 618 82 628]",
	"/Subtype /Widget /FT /Tx /T (d) /TU (Miller) /V (Ada) /Rect [72 400 200 415]",
	"/Subtype /Widget /FT /Tx /T (e) /V (Unseen) /F 2 /Rect [72 300 200 315]",
	"/Subtype /Widget /FT /Tx /T (f) /V (Secret) /Ff 8192 /Rect [72 200 200 215]",
	"/Subtype /Text /Contents (Count again) /Rect [400 700 420 720]",
}

var labels = show("F1", 10, 72, 700, "Sacks: __________") + show("F1", 10, 72, 660, "Grain:") + show("F1", 10, 86, 620, "Paid")

func TestAFilledFormHasItsValuesBesideTheirLabels(t *testing.T) {
	file := annotated(labels, acroForm, fields...)
	wantMarkdown(t, file, "Sacks: 1,234\n\nGrain: Oats\n\n- ☒ Paid\n\nMiller: Ada\n\nNote: Count again")
	if got, err := shared.Read(plain(file)); err != nil || !strings.HasSuffix(got.Plain,
		"a: 1,234\nb: Oats\nc: ☒\nMiller: Ada\nNote: Count again") {
		t.Errorf("got %q, %v", got.Plain, err)
	}
}

func TestAnAnnotationStrikesTextOut(t *testing.T) {
	strike := "/Subtype /StrikeOut /Rect [72 697 92 709] /QuadPoints [72 709 92 709 72 697 92 697]"
	wantMarkdown(t, annotated(show("F1", 10, 72, 700, "Free passage"), "", strike), "~~Free~~ passage")
}

func TestSymbolsAreNoLatinLetters(t *testing.T) {
	file := fileOf("BT /F1 10 Tf 72 700 Td (5 ) Tj /F3 10 Tf (m) Tj /F1 10 Tf (g) Tj ET")
	wantMarkdown(t, strings.Replace(file, "/Type1 /BaseFont /Courier", "/TrueType /BaseFont /SymbolMT /Encoding /WinAnsiEncoding", 1),
		"5 μg")
}

func TestWhatAFileHoldsBesideItsPagesIsReported(t *testing.T) {
	notice := show("F1", 10, 72, 700, "Please wait...")
	wantReason(t, shared, annotated(notice, "/NeedsRendering true /AcroForm << /Fields [] /XFA 5 0 R >>"), ReasonXFA)
	attached := annotated(notice, "/Names << /EmbeddedFiles << /Names [(a.xlsx) << /F (a.xlsx) /EF << /F 5 0 R >> >>] >> >>")
	if document, _ := convert(t, shared.Read, attached); document.Partial != jobs.PartialUnreadParts {
		t.Errorf("with an attachment, partial = %q", document.Partial)
	}
	scan := testweb.PDFImage(612, 792)
	wantMarkdown(t, fileOf(scan, notice, scan, scan), "Please wait...\n\n*No text could be read on pages 1, 3–4.*")
}

func FuzzAnnotation(f *testing.F) {
	for _, field := range fields {
		f.Add(field)
	}
	f.Fuzz(func(t *testing.T, annotation string) {
		wantAnOutcome(t, annotated(labels, acroForm, annotation, fields[0]))
	})
}
