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

const grainTable = "| Grain | Use | Sacks |\n| --- | --- | --- |\n| Rye | Dark bread and some spirits | 4 |\n| Oats | Feed | 15 " +
	"|\n| Wheat | Cake | 6 |"

// grainSheet has rows whose tops are at 240, 252, 276 and 288, with nothing but their text to tell them apart.
func grainSheet() *sheet {
	return newSheet().rows(threeColumns, 249, "Grain|Use|Sacks", "Rye|Dark bread and/some spirits|4", "Oats|Feed|15", "Wheat|Cake|6")
}

func TestRulesBetweenColumnsOnlyLeaveTheRowsToTheText(t *testing.T) {
	s := grainSheet().rule(45, 240, 345, 240).rule(45, 252, 345, 252).rule(45, 300, 345, 300).rule(145, 240, 145, 300).rule(245, 240,
		245, 300)
	want(t, grainTable, s)
}

func TestShadesAreRowsAndRowsOutsideThemBelong(t *testing.T) {
	s := grainSheet().text(roman, 50, 330, prose...)
	for _, x := range threeColumns {
		s.Shades = append(s.Shades, Box{x - 5, 252, x + 95, 276}, Box{x - 5, 288, x + 95, 300})
	}
	want(t, grainTable+"\n\n"+flowing, s)
}

func TestATableToBeFilledInKeepsItsRows(t *testing.T) {
	s := newSheet().rows(threeColumns, 250, "Grain|Colour|Weight").text(roman, 50, 266, "Rye", "Oats", "Wheat")
	s.rule(45, 240, 345, 240).rule(45, 254, 345, 254).rule(45, 295, 345, 295)
	want(t, "| Grain | Colour | Weight |\n| --- | --- | --- |\n| Rye |  |  |\n| Oats |  |  |\n| Wheat |  |  |", s)
}

func TestProseBetweenRulesOfOneWidthPartsTwoTables(t *testing.T) {
	s := newSheet().text(roman, 50, 300, prose...)
	for _, top := range []float64{200, 350} {
		for i, row := range []string{"Grain|Sacks", "Rye|4", "Oats|5"} {
			y := top + 20*float64(i)
			s.rows(threeColumns, y+14, row).rule(45, y, 345, y).rule(45, y+20, 345, y+20)
		}
	}
	const table = "| Grain | Sacks |\n| --- | --- |\n| Rye | 4 |\n| Oats | 5 |"
	want(t, table+"\n\n"+flowing+"\n\n"+table, s)
}

func TestContentsWithoutDotsAreAListAndRisingValuesATable(t *testing.T) {
	entries := []string{"The river|3", "Its mills|12", "The last miller|40"}
	want(t, "- The river 3\n- Its mills 12\n- The last miller 40", newSheet().rows([]float64{50, 400}, 250, entries...))
	want(t, "| Book | Sold |\n| --- | --- |\n| The river | 3 |\n| Its mills | 12 |\n| The last miller | 40 |",
		newSheet().rows([]float64{50, 400}, 250, append([]string{"Book|Sold"}, entries...)...))
}

func TestLabelsBetweenTheLinesOfAChartAreNoTable(t *testing.T) {
	s := newSheet().rows(threeColumns, 215, "|62|").rows(threeColumns, 235, "30||51").rows(threeColumns, 255, "26|11|")
	for y := 200.0; y <= 260; y += 20 {
		s.rule(45, y, 345, y)
	}
	for x := 45.0; x <= 345; x += 100 {
		s.rule(x, 200, x, 260)
	}
	if got := render(&Document{}, s).Markdown; strings.Contains(got, "|") {
		t.Errorf("got:\n%s", got)
	}
}
