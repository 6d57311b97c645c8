package cli

import (
	"reflect"
	"slices"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/fetchmill/fetchmill/internal/options"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestFlagsHaveTheNamesAndDefaultsOfOptions(t *testing.T) {
	var flags struct {
		Options   optionFlags    `embed:""`
		Crawling  crawlingFlags  `embed:""`
		SigningIn signingInFlags `embed:""`
		Steering  steeringFlags  `embed:""`
	}
	parser := kong.Must(&flags)
	if _, err := parser.Parse(nil); err != nil {
		t.Fatal(err)
	}
	defaults := flags.Options.options()
	defaults.Crawling = jobs.Crawling(flags.Crawling)
	if !reflect.DeepEqual(defaults, jobs.Defaults()) {
		t.Errorf("the flags' defaults are\n%+v, and the options'\n%+v", defaults, jobs.Defaults())
	}

	for _, key := range options.All() {
		if !slices.ContainsFunc(parser.Model.Flags, func(f *kong.Flag) bool { return f.Name == string(key) }) {
			t.Errorf("no flag is named after the option %s, so a batch could not be given another value for it", key)
		}
	}
}
