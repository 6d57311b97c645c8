package browser

import (
	"crypto/rand"
	"embed"
	"fmt"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/lexicon"
)

// sourceMark is the attribute in which sources.js leaves the text behind an element.
const sourceMark = "data-fetchmill-source"

var (
	//go:embed *.js
	scriptFiles embed.FS

	// channel names the events by which the probe and the page's side talk, which no page can guess.
	channel = rand.Text()
	// pageScript runs among the page's own scripts, and probeScript in a world of its own.
	pageScript  = fmt.Sprintf("(%s)(%q); (%s)(%q, %q)", script("timers"), channel, script("sources"), channel, sourceMark)
	probeScript = fmt.Sprintf("globalThis.probe = (%s)(%q, {source: %q, block: %q}, {...%s, ...%s}, %s)",
		script("probe"), channel, sourceMark, blockMark, lexicon.Loading().JSON(), lexicon.Application().JSON(),
		scriptsByName("controls", "reveal", "rows", "more", "tidy", "steps"))
)

// script returns a file that holds one function.
func script(name string) string {
	source, err := scriptFiles.ReadFile(name + ".js")
	if err != nil {
		panic(err)
	}
	return string(source)
}

func scriptsByName(names ...string) string {
	entries := make([]string, len(names))
	for i, name := range names {
		entries[i] = name + ":" + script(name)
	}
	return "{" + strings.Join(entries, ",") + "}"
}
