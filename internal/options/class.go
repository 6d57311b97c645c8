// Package options knows what each option bears on, how far a server lets a request raise it, and how some are laid over others.
package options

import (
	"cmp"
	"slices"

	"github.com/fetchmill/fetchmill/jobs"
)

// Name is an option's key in JSON, and the name of its flag.
type Name string

// effect says what an option can change about a job's result.
type effect int

const (
	// onPace options say when and whether URLs are fetched, and what is kept beside a page.
	onPace effect = iota + 1
	// onAccess options say which responses a job may have. Jobs share a response only if they agree on them.
	onAccess
	// onRequest options may make an origin answer with another page.
	onRequest
	// onBrowser options choose the browser tier, or change what it sees.
	onBrowser
	// onReading options say what is made of a response.
	onReading
	// onIdentity options are credentials: what they bring is private.
	onIdentity
)

// ceiling reports whether a request's options keep within those of its server.
type ceiling func(asked, server *jobs.Options) bool

// reach says who may set an option, besides the command line and the Go client.
type reach int

const (
	// fetches and batches of /v1 may set it.
	fetches reach = iota + 1
	// batches of /v1 may.
	batches
	// serverOnly is never taken from a request.
	serverOnly
)

type class struct {
	effect  effect
	reach   reach
	ceiling ceiling
}

// classes has every option. A test fails for one that is missing here, or from a face that its reach names.
var classes = map[Name]class{
	"site-rpm":         {onPace, fetches, func(a, s *jobs.Options) bool { return withinLimit(a.SiteRPM, s.SiteRPM) }},
	"site-concurrency": {onPace, fetches, func(a, s *jobs.Options) bool { return a.SiteConcurrency <= s.SiteConcurrency }},
	"site-daily":       {onPace, fetches, func(a, s *jobs.Options) bool { return withinLimit(a.SiteDaily, s.SiteDaily) }},
	"ignore-robots":    {onAccess, serverOnly, func(a, s *jobs.Options) bool { return s.IgnoreRobots || !a.IgnoreRobots }},

	"max-age":            {onPace, fetches, free},
	"max-bytes":          {onAccess, fetches, func(a, s *jobs.Options) bool { return a.MaxBytes <= s.MaxBytes }},
	"max-document-bytes": {onAccess, fetches, func(a, s *jobs.Options) bool { return a.DocumentCap() <= s.DocumentCap() }},
	"timeout":            {onPace, fetches, free},
	"max-redirects":      {onPace, fetches, free},
	"retries":            {onPace, batches, free},
	"retry-wait":         {onPace, batches, free},
	"user-agent":         {onRequest, fetches, free},
	"contact":            {onAccess, fetches, free},
	"header":             {onIdentity, fetches, free},
	"proxy":              {onRequest, serverOnly, func(a, s *jobs.Options) bool { return a.Proxy == s.Proxy }},
	"locale":             {onRequest, fetches, free},
	"html-only":          {onReading, fetches, free},

	"extractor": {onReading, fetches, free},
	"selector":  {onReading, fetches, free},
	"comments":  {onReading, fetches, free},
	"drop":      {onReading, fetches, free},

	"field": {onReading, fetches, free},

	"ocr":      {onReading, fetches, free},
	"ocr-lang": {onReading, fetches, free},

	"no-index": {onPace, fetches, free},

	"render":          {onBrowser, fetches, func(a, s *jobs.Options) bool { return s.Render != jobs.RenderNever || a.Render == s.Render }},
	"viewport":        {onBrowser, serverOnly, free},
	"headed":          {onBrowser, serverOnly, free},
	"browser-profile": {onIdentity, serverOnly, func(a, s *jobs.Options) bool { return a.BrowserProfile == s.BrowserProfile }},
	"wait-for":        {onBrowser, fetches, free},

	"steps":      {onBrowser, fetches, free},
	"screenshot": {onBrowser, fetches, free},

	"allow-private": {onAccess, serverOnly, func(a, s *jobs.Options) bool { return isSubset(a.AllowPrivate, s.AllowPrivate) }},
	"allow-ports":   {onAccess, serverOnly, portsWithin},
	"deny-hosts":    {onAccess, serverOnly, func(a, s *jobs.Options) bool { return isSubset(s.DenyHosts, a.DenyHosts) }},
	"allow-host":    {onAccess, serverOnly, func(a, s *jobs.Options) bool { return isSubset(a.AllowHosts, s.AllowHosts) }},

	"cookies":      {onIdentity, batches, free},
	"sign-in":      {onIdentity, batches, func(a, s *jobs.Options) bool { return a.SignIn == nil || s.Render != jobs.RenderNever }},
	"signed-in-if": {onPace, batches, free},

	"crawl":         {onPace, batches, free},
	"depth":         {onPace, batches, free},
	"max-pages":     {onPace, batches, free},
	"scope":         {onPace, batches, free},
	"include":       {onPace, batches, free},
	"exclude":       {onPace, batches, free},
	"strip-params":  {onPace, batches, free},
	"include-regex": {onPace, batches, free},
	"exclude-regex": {onPace, batches, free},
	"include-url":   {onPace, batches, free},
	"exclude-url":   {onPace, batches, free},
	"follow-all":    {onPace, batches, free},
	"within":        {onPace, batches, free},
}

// OfFetch returns the options that a request for one page may set.
func OfFetch() []Name { return namesWhere(func(c class) bool { return c.reach == fetches }) }

// OfBatch returns the options that a request for a batch may set.
func OfBatch() []Name { return namesWhere(func(c class) bool { return c.reach != serverOnly }) }

func namesWhere(holds func(class) bool) []Name {
	return slices.DeleteFunc(All(), func(name Name) bool { return !holds(classes[name]) })
}

// CheckWithin returns a jobs.OptionError for the first option that allows more than a server's own do.
func CheckWithin(asked, server *jobs.Options) error {
	for _, name := range All() {
		if !classes[name].ceiling(asked, server) {
			return jobs.BadOption(string(name), "goes beyond what the server was started with")
		}
	}
	return nil
}

// free is the ceiling of an option that may have any value.
func free(_, _ *jobs.Options) bool { return true }

// withinLimit takes zero for no limit.
func withinLimit[T cmp.Ordered](asked, limit T) bool {
	var none T
	return limit == none || asked > none && asked <= limit
}

func portsWithin(asked, server *jobs.Options) bool {
	return isSubset(asked.AllowPorts, server.AllowPorts) || slices.Contains(server.AllowPorts, jobs.AnyPort)
}

func isSubset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}
