package pdf

import (
	"strings"
	"time"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// The reasons for which a PDF has no content.
const (
	ReasonEncrypted jobs.Reason = "encrypted_pdf"
	ReasonScanned   jobs.Reason = "scanned_pdf"
	ReasonBroken    jobs.Reason = "broken_pdf"
	// ReasonTooHeavy is a file that needs more time or memory than it may have.
	ReasonTooHeavy jobs.Reason = "pdf_too_heavy"
)

var explanations = map[jobs.Reason]string{
	ReasonEncrypted: "the PDF is encrypted, and needs a password",
	ReasonScanned:   "the PDF holds no text; if it is a scan, it needs OCR",
	ReasonBroken:    "the PDF is damaged, or is no PDF",
	ReasonTooHeavy:  "the PDF is too heavy: reading it needs more than 30 s or 320 MiB, or yields more than 32 MiB of text",
}

func unreadable(reason jobs.Reason) *jobs.Failure {
	return doctree.Unreadable(reason, "%s", explanations[reason])
}

// TooHeavy is the failure of a file that is past a limit.
func TooHeavy() *jobs.Failure { return unreadable(ReasonTooHeavy) }

// Document is the text of a PDF. Title, Author and Created are zero if it does not tell.
type Document struct {
	Title, Author string
	Created       time.Time
	// Pages has one text for each page, line by line. Some may be empty, but not all.
	Pages []string
}

// cleanText drops control characters, and the marks that PDFium leaves where it joined a hyphenated word.
func cleanText(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0xFFFE || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// parseDate reads D:YYYYMMDDHHmmSS+HH'mm', which may end after any part.
func parseDate(date string) time.Time {
	date = strings.ReplaceAll(strings.TrimPrefix(date, "D:"), "'", "")
	date, _, _ = strings.Cut(date, "Z")
	const layout = "20060102150405-0700"
	parsed, _ := time.Parse(layout[:min(len(date), len(layout))], date)
	if parsed = parsed.UTC(); parsed.Year() <= 1 || parsed.Year() > 9999 {
		return time.Time{}
	}
	return parsed
}
