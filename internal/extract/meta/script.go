package meta

import (
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

// telling lists the scripts that one language all but owns. Japanese comes before Chinese, whose characters it shares.
var telling = [...]struct {
	script *unicode.RangeTable
	lang   string
}{
	{unicode.Hiragana, "ja"}, {unicode.Hangul, "ko"}, {unicode.Han, "zh"}, {unicode.Thai, "th"}, {unicode.Greek, "el"},
	{unicode.Hebrew, "he"}, {unicode.Armenian, "hy"}, {unicode.Georgian, "ka"},
}

// languageOfScript judges by the longest block, and returns "" unless its script settles the matter.
func languageOfScript(page *blocks.Page) string {
	longest := 0
	for i := range page.Blocks {
		if page.Blocks[i].Words > page.Blocks[longest].Words {
			longest = i
		}
	}
	if len(page.Blocks) == 0 || 2*page.Blocks[longest].NonLatin < page.Blocks[longest].Characters {
		return ""
	}
	text := []rune(clean(page.Text(longest)))
	for _, t := range telling {
		count := 0
		for _, r := range text {
			if unicode.Is(t.script, r) {
				count++
			}
		}
		if 10*count > len(text) {
			return t.lang
		}
	}
	return ""
}
