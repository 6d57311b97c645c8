package ocr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

// hocrOf returns a page with one line, whose baseline is at 350 and whose first word has the given box.
func hocrOf(first, box string, confidence int) string {
	return fmt.Sprintf(`<div class="ocr_page" title="bbox 0 0 2550 3300"><span title="bbox 300 310 600 350; baseline 0 0; x_size 46">
		<span class="ocrx_word" title="bbox %s; x_wconf %d">%s</span>
		<span class="ocrx_word" title="bbox 400 310 600 350; x_wconf %[2]d">Rye</span></span></div>`, box, confidence, first)
}

func TestParseHOCR(t *testing.T) {
	for name, test := range map[string]struct{ hocr, want string }{
		"a letter":              {hocrOf("e", "300 328 320 350", 90), "e Rye "},
		"a bullet":              {hocrOf("e", "300 324 316 340", 90), "• Rye "},
		"noise in a photograph": {hocrOf("e", "300 328 320 350", 20), ""},
	} {
		drawing, err := parseHOCR([]byte(test.hocr), 300)
		var got strings.Builder
		for _, g := range drawing.Glyphs {
			got.WriteRune(g.Rune)
		}
		if err != nil || got.String() != test.want || drawing.Box != (layout.Box{Right: 612, Bottom: 792}) {
			t.Errorf("%s: got %q in %v, %v", name, &got, drawing.Box, err)
		}
	}
}
