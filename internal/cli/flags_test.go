package cli

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

func TestFlagsHaveTheNamesAndDefaultsOfOptions(t *testing.T) {
	var flags struct {
		Options  optionFlags   `embed:""`
		Crawling crawlingFlags `embed:""`
	}
	parser := kong.Must(&flags)
	if _, err := parser.Parse(nil); err != nil {
		t.Fatal(err)
	}
	options := flags.Options.options()
	options.Crawling = jobs.Crawling(flags.Crawling)
	if !reflect.DeepEqual(options, jobs.Defaults()) {
		t.Errorf("the flags' defaults are\n%+v, and the options'\n%+v", options, jobs.Defaults())
	}

	var stored map[string]json.RawMessage
	if err := recode(options, &stored); err != nil {
		t.Fatal(err)
	}
	for key := range stored {
		if !slices.ContainsFunc(parser.Model.Flags, func(f *kong.Flag) bool { return f.Name == key }) {
			t.Errorf("no flag is named after the option %s, so a batch could not be given another value for it", key)
		}
	}
}
