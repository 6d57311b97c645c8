package layout

import (
	"strings"
	"testing"
)

func TestARuleThroughTextStrikesItOut(t *testing.T) {
	dues := func() *sheet { return newSheet().text(roman, 50, 200, "Dues are 4050 a year") }
	want(t, "Dues are ~~40~~50 a year", dues().rule(93, 197, 103, 197))
	want(t, "Dues are 4050 a year", dues().rule(93, 201, 103, 201)) // an underline
	want(t, "Dues are 4050 a year", dues().rule(20, 197, 500, 197)) // a line of a chart
}

func TestLineNumbersGoAndOtherNumbersStay(t *testing.T) {
	want(t, flowing, newSheet().text(roman, 20, 200, "17", "18", "19").text(roman, 50, 200, prose...))
	want(t, flowing, newSheet().text(roman, 50, 200, prose...).text(roman, 400, 200, "1", "2", "3"))
	want(t, flowing+"\n\nThe end.", newSheet().text(roman, 20, 200, "17", "18", "19").text(roman, 50, 200, prose...),
		newSheet().text(roman, 20, 200, "20").text(roman, 50, 200, "The end."))
	const step = "Open the sluice, and wait for the wheel to turn."
	got := render(&Document{}, newSheet().text(roman, 20, 200, "1", "2", "3").text(roman, 50, 200, step, step, step)).Markdown
	if !strings.Contains(got, "2") {
		t.Errorf("the numbers of steps are lost from %q", got)
	}
}

func TestTheFacingPageOfASpreadIsLeftOut(t *testing.T) {
	const long = "a line that runs over the edge of the page"
	want(t, long, newSheet().text(roman, 500, 200, long).text(roman, 650, 300, prose...))
}

func TestWhatOnlyLooksLikeAHeading(t *testing.T) {
	want(t, "**The mills**\n\n"+flowing, newSheet().text(bold, 50, 40, "The mills").text(roman, 50, 100, prose...))
	want(t, "# The mills\n\n"+flowing, newSheet().text(bold, 50, 80, "The mills").text(roman, 50, 100, prose...))
	want(t, "**Our valley**\n\n# Water\n\n"+flowing,
		newSheet().text(large, 50, 170, "Our valley").text(huge, 50, 200, "Water").text(roman, 50, 230, prose...))
}
