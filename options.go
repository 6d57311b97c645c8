package fetchmill

import (
	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/jobs"
)

// DefaultOptions returns the options that "fetchmill enqueue" has with no flags.
func DefaultOptions() Options { return jobs.Defaults() }

// checkOptions accepts nil.
func checkOptions(options *Options) error {
	if options == nil {
		return nil
	}
	if err := options.Check(); err != nil {
		return err
	}
	_, err := discover.NewRules(options.Crawling)
	return err
}
