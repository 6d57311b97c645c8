package jobs

import (
	"errors"
	"fmt"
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

// Check names the first option whose value makes no sense.
func (o *Options) Check() error {
	for _, bound := range []struct {
		holds   bool
		message string
	}{
		{o.SiteRPM == 0 || o.SiteRPM >= minRPM, "--site-rpm must be 0, or at least one fetch a day"},
		{o.SiteConcurrency >= 1 && o.SiteConcurrency <= maxCount, "--site-concurrency must be from 1 to 2^30"},
		{o.SiteDaily >= 0 && o.SiteDaily <= maxCount, "--site-daily must be from 0 to 2^30"},
		{o.MaxAge >= 0, "--max-age must not be negative"},
		{o.MaxBytes >= 1 && o.MaxBytes <= maxBodyCap, "--max-bytes must be from 1 to 512MiB"},
		{o.Timeout > 0, "--timeout must be above 0"},
		{o.MaxRedirects >= 0 && o.MaxRedirects <= 100, "--max-redirects must be from 0 to 100"},
		{o.Retries >= 0 && o.Retries <= 1000, "--retries must be from 0 to 1000"},
		{o.RetryWait >= 0 && o.RetryWait <= 24*time.Hour, "--retry-wait must be from 0 to 24h"},
		{o.Depth == nil || *o.Depth >= 0, "--depth must not be negative"},
		{o.MaxPages >= 0 && o.MaxPages <= maxCount, "--max-pages must be from 0 to 2^30"},
		{httpguts.ValidHeaderFieldValue(o.Agent()), "--user-agent and --contact must hold no control character"},
		{o.BrowserProfile == "" || o.Render != RenderNever, "--browser-profile needs the browser, which --render never forbids"},
	} {
		if !bound.holds {
			return errors.New(bound.message)
		}
	}
	for _, h := range o.Headers {
		if err := h.check(); err != nil {
			return err
		}
	}
	return errors.Join(checkSelector(o.Selector), checkLocale(o.Locale), checkProxy(o.Proxy))
}

func checkSelector(selector string) error {
	if _, err := cascadia.ParseGroup(selector); selector != "" && err != nil {
		return fmt.Errorf("--selector %q is not a CSS selector: %w", selector, err)
	}
	return nil
}

func checkLocale(locale string) error {
	if _, err := language.Parse(locale); locale != "" && err != nil {
		return fmt.Errorf("--locale %q is not a language tag such as de-DE", locale)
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
		return errors.New("--proxy takes a URL such as http://proxy.example:3128 or socks5://proxy.example:1080")
	}
	return nil
}
