package layout

import (
	"strings"
	"testing"
)

var threeColumns = []float64{50, 150, 250}

const millTable = "| Mill | Stones | Note |\n| --- | --- | --- |\n| Upper | 4 | Still grinds on market days |\n| Lower |  | A ruin |\n| Old town | 12 | Museum |"

var millRows = []string{"Mill|Stones|Note", "Upper|4|Still grinds on/market days", "Lower||A ruin", "Old/town|12|Museum"}

func TestTableWithoutRules(t *testing.T) {
	s := newSheet().text(roman, 50, 200, prose...).rows(threeColumns, 250, millRows...).text(roman, 50, 340, prose...)
	want(t, flowing+"\n\n"+millTable+"\n\n"+flowing, s)
}

func TestTableDrawnLineByLine(t *testing.T) {
	s := newSheet().rows(threeColumns, 250, "|Spring|Autumn", "Rye|4|5", "Wheat|14|a few, but only/in dry years", "Oats|0|1")
	s.Glyphs = s.Glyphs[1:] // the empty corner
	want(t, "|  | Spring | Autumn |\n| --- | --- | --- |\n| Rye | 4 | 5 |\n| Wheat | 14 | a few, but only in dry years |\n| Oats | 0 | 1 |", s.redrawn(topToBottom))
}

func TestTableOfLongCellsIsNotTwoColumns(t *testing.T) {
	const long = "what the cell has to say runs on/for more than a single line of it"
	s := newSheet().rows([]float64{50, 250}, 250, "Before|After", long+"|"+long, long+"|"+long, long+"|"+long)
	row := strings.ReplaceAll("\n| "+long+" | "+long+" |", "/", " ")
	want(t, "| Before | After |\n| --- | --- |"+strings.Repeat(row, 3), s)
}

func TestRuledTableWithASpanningCell(t *testing.T) {
	s := newSheet().rows(threeColumns, 252, "Mill|Sacks|").rows(threeColumns, 272, "|Rye|Wheat").rows(threeColumns, 292, "Upper|4|Some/more")
	s.rule(45, 240, 345, 240).rule(145, 260, 345, 260).rule(45, 280, 345, 280).rule(45, 310, 345, 310)
	s.rule(45, 240, 45, 310).rule(145, 240, 145, 310).rule(245, 260, 245, 310).rule(345, 240, 345, 310)
	want(t, "| Mill | Sacks / Rye | Sacks / Wheat |\n| --- | --- | --- |\n| Upper | 4 | Some more |", s)
}

func TestAFrameIsNoTable(t *testing.T) {
	s := newSheet().text(roman, 50, 200, prose...).rule(45, 185, 345, 185).rule(45, 235, 345, 235).rule(45, 185, 45, 235).rule(345, 185, 345, 235)
	want(t, flowing, s)
}

func TestTableRunsOverPagesWithoutItsRepeatedHeading(t *testing.T) {
	want(t, millTable, newSheet().rows(threeColumns, 550, millRows[:2]...), newSheet().rows(threeColumns, 200, millRows[0], millRows[2], millRows[3]))
}
