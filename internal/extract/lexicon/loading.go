package lexicon

import (
	"encoding/json"
	"regexp"
	"sync"
)

var (
	// loading words are a notice by themselves. Those in busy are one only before an ellipsis.
	loading = list(`loading, please wait, one moment, just a moment, fetching, initialising, initializing, redirecting, laden, lädt
		wird geladen, geladen, bitte warten, chargement en cours, chargement, veuillez patienter, cargando, carregando, caricamento, laddar
		ładowanie, yükleniyor, загрузка, 読み込み中, ロード中, 加载中, 正在加载中, 正在加载, 載入中, 로딩 중, 로딩중, 불러오는 중`)
	busy = list(`connecting, starting, preparing, lade`)
)

// Patterns are regular expressions in the syntax that Go shares with JavaScript. They ignore case.
type Patterns struct {
	// Notice matches a whole text that says "Loading…", and Waiting any text that starts as one does.
	Notice  string `json:"notice"`
	Waiting string `json:"waiting"`
	// Spinner matches the class of a sign of loading.
	Spinner string `json:"spinner"`
}

// JSON returns the patterns as an object for a script.
func (p Patterns) JSON() string {
	object, _ := json.Marshal(p) // of strings
	return string(object)
}

// Loading returns the signs that a page is still loading.
func Loading() Patterns {
	const start, ellipsis, end = `^[^\p{L}]*(?:still |now )?`, `(?:\.\.|…)`, `(?:[^\p{L}]|please wait)*$`
	longer := Stems{either(loading) + `.{0,40}`, either(busy) + `(?: [\p{L}' ]{1,30})?`, `[\p{L} ]{1,30} (?:wird|werden) geladen`}
	return Patterns{
		Notice:  start + `(?:` + either(loading) + `|` + either(longer) + ellipsis + `)` + end,
		Waiting: start + either(loading),
		Spinner: `(?:^|[\s_-])(?:spinner|skeleton|loader|loading|shimmer)`,
	}
}

var notice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + Loading().Notice) })

// IsLoadingNotice reports whether text says only that something is loading.
func IsLoadingNotice(text string) bool {
	return (loading.In(text) || busy.In(text)) && notice().MatchString(text)
}
