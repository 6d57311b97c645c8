package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/documents"
	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// slowTesseract reads "Recognized" on any page, once the file that it is formatted with exists.
const slowTesseract = `#!/bin/sh
[ "$1" = --list-langs ] && printf 'Languages:\neng\n' && exit
cat >/dev/null
while [ ! -e '%s' ] && [ -e "$0" ]; do sleep 0.05; done
echo '<div class="ocr_page" title="bbox 0 0 2550 3300"><span title="bbox 300 1500 600 1550; baseline 0 0; x_size 46">
<span class="ocrx_word" title="bbox 300 1500 600 1550; x_wconf 95">Recognized</span></span></div>'
`

func TestScansWaitForOCRInALaneOfTheirOwn(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	release := filepath.Join(dir, "release")
	check(t, os.WriteFile(filepath.Join(dir, "tesseract"), fmt.Appendf(nil, slowTesseract, release), 0o700))
	f := newFleet(t)
	f.Env = append(f.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	f.worker("--concurrency", "2")

	image, text := testweb.PDFStream("", testweb.PDFImage(612, 792)), testweb.PDFStream("", "BT /F1 12 Tf 72 400 Td (Typed.) Tj ET")
	scanned := pageSite(t, testweb.Serve("application/pdf", testweb.PDFOf("", image)).ServeHTTP)
	mixed := []string{string(testweb.NewSite(t).Handle("/mixed", testweb.Serve("application/pdf", testweb.PDFOf("", text, image))))}
	scans := pageURLs(scanned, "scan", documents.BatchScans+3)
	f.submit("scans", scans)
	f.awaitReason("scans", reports.WaitOCR)

	// Every slot for OCR is taken, and other PDFs still pass.
	f.enqueue("mixed", mixed, "--ocr", "never")
	f.want("Typed.\n\n*No text could be read on page 2.* pages_without_text", `SELECT markdown || ' ' || partial_reason FROM pages WHERE url = $1`, mixed[0])
	f.enqueue("elvish", pageURLs(scanned, "elvish", 1), "--ocr-lang", "elvish")
	f.want("1", `SELECT count(*) FROM jobs j WHERE j::text ~ 'scanned_pdf' AND j::text ~ 'apt-get install tesseract-ocr-elvish'`)

	check(t, os.WriteFile(release, nil, 0o600))
	f.awaitDone("scans", len(scans))
	f.want(fmt.Sprint(len(scans)), `SELECT count(*) FROM pages WHERE markdown = 'Recognized' AND NOT partial`)
	wantRequests(t, scanned, len(scans)+1)

	// A better reading of the same bytes is no change.
	f.enqueue("mixed", mixed, "--refresh", "--ocr", "auto")
	f.want("true", `SELECT markdown = E'Typed.\n\nRecognized' AND NOT partial FROM pages WHERE url = $1`, mixed[0])
	f.want("same", `SELECT change FROM jobs WHERE url = $1`, mixed[0])
}
