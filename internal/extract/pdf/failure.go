package pdf

import (
	"errors"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/pdfium"
	"github.com/fetchmill/fetchmill/jobs"
)

// The reasons for which a PDF has no content.
const (
	ReasonEncrypted jobs.Reason = "encrypted_pdf"
	ReasonScanned   jobs.Reason = "scanned_pdf"
	ReasonBroken    jobs.Reason = "broken_pdf"
	ReasonXFA       jobs.Reason = "xfa_form"
	// ReasonTooHeavy is a file that needs more time or memory than it may have.
	ReasonTooHeavy jobs.Reason = "pdf_too_heavy"
)

var explanations = map[jobs.Reason]string{
	ReasonEncrypted: "the PDF is encrypted, and needs a password",
	ReasonScanned:   "the PDF holds no text; if it is a scan, it needs OCR",
	ReasonBroken:    "the PDF is damaged, or is no PDF",
	ReasonXFA:       "the PDF is an XFA form, which only Adobe's programs draw; print it to a new PDF there",
	ReasonTooHeavy:  "the PDF is too heavy: reading it needs more than 30 s of CPU or 320 MiB, or yields more than 32 MiB of text",
}

func unreadable(reason jobs.Reason) *jobs.Failure {
	return doctree.Unreadable(reason, "%s", explanations[reason])
}

// TooHeavy is the failure of a file that is past a limit.
func TooHeavy() *jobs.Failure { return unreadable(ReasonTooHeavy) }

// Scanned is the failure of a file with no text, with the cause for which OCR gave none either.
func Scanned(cause error) *jobs.Failure {
	return doctree.Unreadable(ReasonScanned, "the PDF holds no text, and OCR gave none: %v", cause)
}

func failureOf(err error) *jobs.Failure {
	switch {
	case errors.Is(err, pdfium.ErrStopped):
		return TooHeavy()
	case errors.Is(err, pdfium.ErrEncrypted):
		return unreadable(ReasonEncrypted)
	default:
		return unreadable(ReasonBroken)
	}
}
