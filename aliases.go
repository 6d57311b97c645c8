package fetchmill

import "github.com/fetchmill/fetchmill/jobs"

// These types are defined, and described, in package [jobs].
//
//nolint:revive // a second description would drift from the first
type (
	BatchError    = jobs.BatchError
	Browsing      = jobs.Browsing
	Budget        = jobs.Budget
	ByteSize      = jobs.ByteSize
	CIDR          = jobs.CIDR
	Change        = jobs.Change
	Cookie        = jobs.Cookie
	Crawling      = jobs.Crawling
	ErrorCode     = jobs.Code
	Extraction    = jobs.Extraction
	Extractor     = jobs.Extractor
	Fetching      = jobs.Fetching
	Field         = jobs.Field
	Guard         = jobs.Guard
	Header        = jobs.Header
	HostPort      = jobs.HostPort
	Indexing      = jobs.Indexing
	JobState      = jobs.State
	OCRMode       = jobs.OCRMode
	OptionError   = jobs.OptionError
	Options       = jobs.Options
	Page          = jobs.Page
	PartialReason = jobs.PartialReason
	Port          = jobs.Port
	RenderMode    = jobs.RenderMode
	Scans         = jobs.Scans
	Scope         = jobs.Scope
	Scraping      = jobs.Scraping
	Screenshot    = jobs.Screenshot
	SignIn        = jobs.SignIn
	SigningIn     = jobs.SigningIn
	Site          = jobs.Site
	Source        = jobs.Source
	Steering      = jobs.Steering
	Step          = jobs.Step
	StepType      = jobs.StepType
	Tier          = jobs.Tier
	URL           = jobs.URL
	VersionID     = jobs.VersionID
	Viewport      = jobs.Viewport
)

// So are their values.
const (
	AnyPort = jobs.AnyPort

	SourceEnqueue = jobs.SourceEnqueue
	SourceMCP     = jobs.SourceMCP
	SourceScrape  = jobs.SourceScrape
	SourceNATS    = jobs.SourceNATS
	SourceCalls   = jobs.SourceCalls

	CodeBlockedURL             = jobs.BlockedURL
	CodeUpstreamRefused        = jobs.UpstreamRefused
	CodeUpstreamDown           = jobs.UpstreamDown
	CodeUpstreamStatus         = jobs.UpstreamStatus
	CodeUnsupportedContentType = jobs.UnsupportedContentType
	CodeNoContent              = jobs.NoContent
	CodeBrowserUnavailable     = jobs.BrowserUnavailable
	CodeTooLarge               = jobs.TooLarge
	CodeBudgetExhausted        = jobs.BudgetExhausted
	CodeInvalidArgument        = jobs.InvalidArgument
	CodeInternalError          = jobs.InternalError

	JobQueued    = jobs.Queued
	JobRunning   = jobs.Running
	JobDone      = jobs.Done
	JobFailed    = jobs.Failed
	JobCancelled = jobs.Cancelled

	ChangeNew     = jobs.New
	ChangeChanged = jobs.Changed
	ChangeSame    = jobs.Same
	ChangeGone    = jobs.Gone

	ExtractAuto        = jobs.ExtractAuto
	ExtractTrafilatura = jobs.ExtractTrafilatura
	ExtractFull        = jobs.ExtractFull
	OCRAuto            = jobs.OCRAuto
	OCRNever           = jobs.OCRNever
	RenderAuto         = jobs.RenderAuto
	RenderNever        = jobs.RenderNever
	RenderAlways       = jobs.RenderAlways
	ScopeBelow         = jobs.ScopeBelow
	ScopePath          = jobs.ScopePath
	ScopeHost          = jobs.ScopeHost
	ScopeSite          = jobs.ScopeSite

	TierMarkdown = jobs.TierMarkdown
	TierHTTP     = jobs.TierHTTP
	TierBrowser  = jobs.TierBrowser

	PartialStillChanging    = jobs.PartialStillChanging
	PartialMoreOnScroll     = jobs.PartialMoreOnScroll
	PartialStillLoading     = jobs.PartialStillLoading
	PartialMoreInTabs       = jobs.PartialMoreInTabs
	PartialMoreBehindButton = jobs.PartialMoreBehindButton
	PartialDataFailed       = jobs.PartialDataFailed
	PartialFrameFailed      = jobs.PartialFrameFailed
	PartialNeedsBrowser     = jobs.PartialNeedsBrowser
	PartialCut              = jobs.PartialCut
	PartialPagesWithoutText = jobs.PartialPagesWithoutText
	PartialUnreadParts      = jobs.PartialUnreadParts

	StepWait   = jobs.StepWait
	StepClick  = jobs.StepClick
	StepWrite  = jobs.StepWrite
	StepPress  = jobs.StepPress
	StepScroll = jobs.StepScroll

	ScreenshotViewport = jobs.ScreenshotViewport
	ScreenshotPage     = jobs.ScreenshotPage
)
