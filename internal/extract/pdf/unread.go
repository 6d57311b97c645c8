package pdf

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// noteUnread ends the text with the numbers of the pages that it lacks, if any.
func noteUnread(body *html.Node, pages []int) {
	if len(pages) == 0 {
		return
	}
	note := "No text could be read on page "
	if len(pages) > 1 {
		note = "No text could be read on pages "
	}
	doctree.AddText(doctree.Add(doctree.Add(body, atom.P), atom.Em), note+rangesOf(pages)+".")
}

// rangesOf writes rising numbers as "1, 4–6".
func rangesOf(numbers []int) string {
	var ranges []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		text := strconv.Itoa(numbers[0])
		if n > 1 {
			text += "–" + strconv.Itoa(numbers[n-1])
		}
		ranges, numbers = append(ranges, text), numbers[n:]
	}
	return strings.Join(ranges, ", ")
}
