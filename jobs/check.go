package jobs

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"
)

const (
	// maxBodyCap keeps a body within what one Postgres value holds.
	maxBodyCap = 512 << 20
	// minRPM is one fetch a day.
	minRPM   = 1.0 / (24 * 60)
	maxCount = 1 << 30
)

// Check returns an OptionError for the first option whose value is invalid.
func (o *Options) Check() error {
	for _, bound := range []struct {
		holds           bool
		option, problem string
	}{
		{o.SiteRPM == 0 || o.SiteRPM >= minRPM && !math.IsInf(o.SiteRPM, 0), "site-rpm", "must be 0, or at least one fetch a day"},
		{o.SiteConcurrency >= 1 && o.SiteConcurrency <= maxCount, "site-concurrency", "must be from 1 to 2^30"},
		{o.SiteDaily >= 0 && o.SiteDaily <= maxCount, "site-daily", "must be from 0 to 2^30"},
		{o.MaxAge >= 0, "max-age", "must not be negative"},
		{o.MaxBytes >= 1 && o.MaxBytes <= maxBodyCap, "max-bytes", "must be from 1 to 512MiB"},
		{o.MaxDocumentBytes >= 0 && o.MaxDocumentBytes <= maxBodyCap, "max-document-bytes", "must be at most 512MiB"},
		{o.Timeout > 0, "timeout", "must be above 0"},
		{o.MaxRedirects >= 0 && o.MaxRedirects <= 100, "max-redirects", "must be from 0 to 100"},
		{o.Retries >= 0 && o.Retries <= 1000, "retries", "must be from 0 to 1000"},
		{o.RetryWait >= 0 && o.RetryWait <= 24*time.Hour, "retry-wait", "must be from 0 to 24h"},
		{o.Depth == nil || *o.Depth >= 0, "depth", "must not be negative"},
		{o.MaxPages >= 0 && o.MaxPages <= maxCount, "max-pages", "must be from 0 to 2^30"},
		{httpguts.ValidHeaderFieldValue(o.UserAgent), "user-agent", "must hold no control character"},
		{httpguts.ValidHeaderFieldValue(o.Contact), "contact", "must hold no control character"},
		{o.BrowserProfile == "" || o.Render != RenderNever, "browser-profile", "needs the browser, but rendering is turned off"},
		{o.WaitFor >= 0 && o.WaitFor <= time.Minute, "wait-for", "must be from 0 to 1m"},
		{o.WaitFor == 0 || o.Render != RenderNever, "wait-for", "needs the browser, but rendering is turned off"},
		{o.Viewport.valid(), "viewport", "must have sides from 1 to 8192"},
		{!slices.ContainsFunc(o.AllowPrivate, func(c CIDR) bool { return !c.IsValid() }), "allow-private", "takes address ranges such as 10.0.0.0/8"},
		{!slices.ContainsFunc(o.AllowHosts, func(h HostPort) bool { return h.UnmarshalText([]byte(h)) != nil }), "allow-host", "takes a host and port such as localhost:3000"},
	} {
		if !bound.holds {
			return &OptionError{bound.option, bound.problem}
		}
	}
	for _, h := range o.Headers {
		if err := h.check(); err != nil {
			return err
		}
	}
	if _, err := o.FieldRules(); err != nil {
		return err
	}
	return cmp.Or(
		o.SigningIn.check(), o.Steering.check(o.Render),
		checkChoice("extractor", o.Extractor, ExtractAuto, ExtractTrafilatura, ExtractFull),
		checkChoice("ocr", o.OCR, OCRAuto, OCRNever),
		checkChoice("render", o.Render, RenderAuto, RenderNever, RenderAlways),
		checkChoice("scope", o.Scope, ScopeBelow, ScopePath, ScopeHost, ScopeSite),
		checkSelector("selector", o.Selector), checkSelector("drop", o.Drop), checkLocale(o.Locale), checkProxy(o.Proxy))
}

func checkChoice[T ~string](option string, value T, choices ...T) error {
	if !slices.Contains(choices, value) {
		return BadOption(option, "%q is none of %v", value, choices)
	}
	return nil
}

func checkSelector(option, selector string) error {
	if _, err := cascadia.ParseGroup(selector); selector != "" && err != nil {
		return BadOption(option, "%q is not a CSS selector: %v", selector, err)
	}
	return nil
}

func checkLocale(locale string) error {
	if _, err := language.Parse(locale); locale != "" && err != nil {
		return BadOption("locale", "%q is not a language tag such as de-DE", locale)
	}
	return nil
}

// checkProxy never repeats the URL, which may hold a password.
func checkProxy(proxy string) error {
	if proxy == "" {
		return nil
	}
	u, err := url.Parse(proxy)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, u.Scheme) {
		return BadOption("proxy", "takes a URL such as http://proxy.example:3128 or socks5://proxy.example:1080")
	}
	return nil
}

// CheckFilter returns an OptionError unless value is empty, which takes all, or one of the choices.
func CheckFilter[T ~string](option string, value T, choices ...T) error {
	if value == "" {
		return nil
	}
	return checkChoice(option, value, choices...)
}
