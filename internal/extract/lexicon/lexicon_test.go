package lexicon_test

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

func TestWordsAndTheirNearMisses(t *testing.T) {
	for name, c := range map[string]struct {
		match   func(string) bool
		yes, no []string
	}{
		"loading": {
			lexicon.IsLoadingNotice,
			[]string{"Loading", "Loading 40%", "Loading your orders…", "Loading... please wait", "Daten werden geladen…", "正在加载数据…",
				"Connecting..."},
			[]string{"Loading the ship", "Starting", "Unloading…", "Ladenhüter"},
		},
		"accepts": {lexicon.Accepts, []string{"Yes, I agree", "OK", "Alle akzeptieren", "すべて同意する"}, []string{"Reject", "Okra",
			"Do not accept"}},
		"answers":  {lexicon.Answers, []string{"Reject all", "ok", "Tout accepter"}, []string{"Book", "Read on"}},
		"tracking": {lexicon.Tracking.In, []string{"We use Cookies"}, []string{"We bake"}},
		"widget": {lexicon.NamesWidget, []string{"top-ad", "shareBar", "user-reviews"}, []string{"header", "previews", "platform",
			"correspondence"}},
		"gadget": {lexicon.NamesGadget, []string{"disqus_thread", "storeMap"}, []string{"search-results", "app"}},
		"frame":  {lexicon.NamesFrame, []string{"site-footer"}, []string{"card-footer"}},
	} {
		for want, texts := range map[bool][]string{true: c.yes, false: c.no} {
			for _, text := range texts {
				if c.match(text) != want {
					t.Errorf("%s: %q gives %v", name, text, !want)
				}
			}
		}
	}
}
