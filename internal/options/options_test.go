package options

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// changed returns the defaults with one option set to another value.
func changed(t *testing.T, field reflect.StructField) jobs.Options {
	t.Helper()
	o := jobs.Defaults()
	alter(t, valueOf(&o, field))
	return o
}

func alter(t *testing.T, value reflect.Value) {
	switch {
	case value.Type() == reflect.TypeFor[jobs.CIDR]():
		if err := value.Addr().Interface().(*jobs.CIDR).UnmarshalText([]byte("10.0.0.0/8")); err != nil {
			t.Fatal(err)
		}
	case value.Kind() == reflect.Bool:
		value.SetBool(!value.Bool())
	case value.Kind() == reflect.String:
		value.SetString(value.String() + "x")
	case value.CanInt():
		value.SetInt(value.Int() + 1)
	case value.CanUint():
		value.SetUint(value.Uint() + 1)
	case value.CanFloat():
		value.SetFloat(value.Float() + 1)
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		alter(t, value.Index(0))
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
	case value.Kind() == reflect.Struct:
		alter(t, value.Field(0))
	default:
		t.Fatalf("cannot make another %s", value.Type())
	}
}

func TestEveryOptionIsClassed(t *testing.T) {
	for _, name := range All() {
		if c := classes[name]; c.effect == 0 || c.reach == 0 || c.ceiling == nil {
			t.Errorf("%s needs its effect, reach and ceiling in classes", name)
		}
	}
	if len(classes) != len(All()) {
		t.Errorf("there are %d classes for %d options", len(classes), len(All()))
	}
}

func TestEachOptionHasTheEffectOfItsClass(t *testing.T) {
	defaults := jobs.Defaults()
	for _, field := range fields {
		o, name := changed(t, field), nameOf(field)
		effect := classes[name].effect
		if o.Private() != (effect == onIdentity) {
			t.Errorf("%s: Private is %t", name, o.Private())
		}
		shares := ReuseScope(&o, fetch.Call{}) == ReuseScope(&defaults, fetch.Call{})
		if want := effect == onPace || effect == onReading && !o.NeedsHTML(); shares != want {
			t.Errorf("%s: shares responses with the defaults: %t", name, shares)
		}
		way := WayOf(&o, fetch.Call{})
		if (way.Request != 0) != (effect == onRequest) || (way.Browser != 0) != (effect == onBrowser) {
			t.Errorf("%s: the way is %+v", name, way)
		}
	}
}

func TestCeilings(t *testing.T) {
	server := jobs.Defaults()
	server.SiteDaily, server.DenyHosts, server.Render = 100, []string{"example.org"}, jobs.RenderNever
	for option, raise := range map[string]func(*jobs.Options){
		"":           func(o *jobs.Options) { o.SiteRPM, o.SiteDaily, o.Locale = 1, 1, "de" },
		"site-rpm":   func(o *jobs.Options) { o.SiteRPM = 0 },
		"site-daily": func(o *jobs.Options) { o.SiteDaily = 101 },
		"render":     func(o *jobs.Options) { o.Render = jobs.RenderAuto },
		"deny-hosts": func(o *jobs.Options) { o.DenyHosts = nil },
	} {
		asked := server
		raise(&asked)
		refused := ""
		if refusal, ok := errors.AsType[*jobs.OptionError](CheckWithin(&asked, &server)); ok {
			refused = refusal.Option
		}
		if refused != option {
			t.Errorf("refused %q, want %q", refused, option)
		}
	}
}

type minutes int

func (m *minutes) Option() time.Duration { return time.Duration(*m) * time.Minute }

func TestPatchChangesOnlyWhatItNames(t *testing.T) {
	base := jobs.Defaults()
	base.Selector, base.Drop, base.Exclude = "main", "nav", []string{"/a", "/b"}
	want := base
	want.Drop, want.Exclude, want.Depth, want.MaxAge = "", []string{"/b"}, new(2), time.Hour

	request := struct {
		Selector, Drop *string
		Exclude        *[]string
		Depth          *int
		MaxAge         *minutes
	}{Drop: new(""), Exclude: &[]string{"/b"}, Depth: new(2), MaxAge: new(minutes(60))}
	flags := want
	flags.Selector = "never named"
	for _, patch := range []Patch{Of(&request), Pick(flags, "drop", "exclude", "depth", "max-age", "json")} {
		if got := patch.Over(base); !reflect.DeepEqual(got, want) {
			t.Errorf("got\n%+v, want\n%+v", got, want)
		}
		if lost := patch.Losses(base); len(lost) != 1 || lost[0].Option != "exclude" || !slices.Equal(lost[0].Items, []string{`"/a"`}) {
			t.Errorf("lost %v", lost)
		}
	}
}

func TestLostStepsDoNotShowWhatTheyWrite(t *testing.T) {
	base := jobs.Defaults()
	base.Steps = []jobs.Step{{Type: jobs.StepWrite, Selector: "input", Text: "hunter2"}}
	if lost := Pick(jobs.Defaults(), "steps").Losses(base); len(lost) != 1 || !slices.Equal(lost[0].Items, []string{`write "input"`}) {
		t.Errorf("lost %v", lost)
	}
}
