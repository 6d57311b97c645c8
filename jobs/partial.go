package jobs

import "cmp"

// PartialReason says why a page is known to lack something. It is the partial_reason column of the views.
type PartialReason string

// The reasons why a page is partial.
const (
	// PartialStillChanging says that the browser's wait ran out while the page was still changing.
	PartialStillChanging PartialReason = "still_changing"
	// PartialMoreOnScroll says that scrolling still brought more when the browser's time ran out, or needed a request that acts.
	PartialMoreOnScroll PartialReason = "more_on_scroll"
	// PartialStillLoading says that part of the page still showed "Loading…" when the browser left it.
	PartialStillLoading PartialReason = "still_loading"
	// PartialMoreInTabs says that some tabs or collapsed sections load on a click, and the browser did not read them all.
	PartialMoreInTabs PartialReason = "more_in_tabs"
	// PartialMoreBehindButton says that a "Load more" button or a pager had more when a limit was reached.
	PartialMoreBehindButton PartialReason = "more_behind_button"
	// PartialDataFailed says that a request for some of the page's own data failed.
	PartialDataFailed PartialReason = "data_failed"
	// PartialFrameFailed says that a large frame of the page could not be loaded, or that it has more frames than are read.
	PartialFrameFailed PartialReason = "frame_failed"
	// PartialNeedsBrowser says that a script fills part of the page, and no browser ran it.
	PartialNeedsBrowser PartialReason = "needs_browser"
	// PartialCut says that the body or the text was cut at a size limit.
	PartialCut PartialReason = "cut"
	// PartialPagesWithoutText says that some of a PDF's pages are images that OCR did not read.
	PartialPagesWithoutText PartialReason = "pages_without_text"
	// PartialUnreadParts says that a document names a slide, sheet or chapter that it lacks, or includes a file that is not read.
	PartialUnreadParts PartialReason = "unread_parts"
)

// Unfinished reports whether the fetch was cut short or ran out of time, so that another might bring the whole page.
func (reason PartialReason) Unfinished() bool {
	return reason != "" && reason != PartialNeedsBrowser && reason != PartialPagesWithoutText && reason != PartialUnreadParts
}

// ExplainPartial says for people what a partial page lacks.
func ExplainPartial(reason PartialReason) string {
	return cmp.Or(map[PartialReason]string{
		PartialStillChanging:    "it was still changing when the browser's time ran out",
		PartialMoreOnScroll:     "scrolling would have brought more than the browser read",
		PartialStillLoading:     "part of it still said that it was loading when the browser left it",
		PartialMoreInTabs:       "some of its tabs or sections load on a click, and the browser did not read them all",
		PartialMoreBehindButton: `a "Load more" button or a pager had more than the browser read`,
		PartialDataFailed:       "a request for some of its data failed",
		PartialFrameFailed:      "one of its large frames could not be read",
		PartialNeedsBrowser:     "a script fills part of it, and no browser ran that script",
		PartialCut:              "it was cut at a size limit, or the origin broke off",
		PartialPagesWithoutText: "some of its pages are images that were not read",
		PartialUnreadParts:      "it names a slide, sheet or chapter that it lacks, or includes a file that is not read",
	}[reason], "it has more than was stored")
}
