package documents

import (
	"context"
	"errors"
	"runtime"

	"github.com/fetchmill/fetchmill/internal/extract/pdf"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/ocr"
	"github.com/fetchmill/fetchmill/jobs"
)

// BatchScans is how many files of batches should be in OCR at once. There is room for one more, so that a call need not wait for them.
var BatchScans = max(1, runtime.GOMAXPROCS(0)/2)

// scanEngine reads a PDF anew, with Tesseract. That takes seconds a page, in which other PDFs must not wait.
var scanEngine = &engine{
	name: "scan", slots: BatchScans + 1, limits: limits{CPU: pdf.MaxScanCPU}, tooHeavy: pdf.TooHeavy(), inherits: ocr.Variables,
	start: func(cacheDir string) (readFunc, error) {
		pdfium, err := pdf.Start(cacheDir)
		return pdfium.ReadScans, err
	},
}

// withScans takes what a file gave without OCR. If that lacks scanned pages, it has them read.
func (c *Converter) withScans(ctx context.Context, request Request, without Converted, err error) (Converted, error) {
	failure, failed := errors.AsType[*jobs.Failure](err)
	hasScans := without.Partial == jobs.PartialPagesWithoutText || failed && failure.Reason == pdf.ReasonScanned
	if !hasScans || request.Plain {
		return without, err
	}
	var obstacle error
	if request.Scans.OCR == jobs.OCRAuto {
		_, obstacle = ocr.Find(ctx, request.Scans.OCRLang)
	} else {
		obstacle = errors.New("it is turned off by --ocr never")
	}
	switch {
	case ctx.Err() != nil:
		return Converted{}, ctx.Err()
	case obstacle != nil && failed:
		return Converted{}, pdf.Scanned(obstacle)
	case obstacle != nil:
		return without, nil
	}
	if request.BeforeOCR != nil {
		if err := request.BeforeOCR(); err != nil {
			return Converted{}, err
		}
	}
	with, err := c.pools[scanEngine].convert(ctx, request)
	if _, failedToo := errors.AsType[*jobs.Failure](err); failedToo && !failed {
		return without, nil
	}
	return with, err
}
