package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

func TestParagraphsEndAtSpaceIndentOrShortLine(t *testing.T) {
	two := flowing + "\n\n" + flowing
	want(t, two, newSheet().text(roman, 50, 200, prose...).text(roman, 50, 244, prose...))
	want(t, two, newSheet().text(roman, 50, 200, prose...).text(roman, 50, 236, prose...))
	want(t, prose[0]+" "+prose[1]+".\n\n"+flowing,
		newSheet().text(roman, 50, 200, prose[0], prose[1]+".").text(roman, 65, 224, prose[0]).text(roman, 50, 236, prose[1:]...))
	want(t, flowing, newSheet().text(roman, 50, 200, prose[0]).text(roman, 50, 224, prose[1]).text(roman, 50, 248, prose[2]))
}

func TestAnAddressKeepsItsLines(t *testing.T) {
	want(t, "The Miller  \nMill Lane 4  \nKings Lynn\n\n"+flowing, newSheet().text(roman, 50, 200, "The Miller", "Mill Lane 4", "Kings Lynn").text(roman, 50, 260, prose...))
}

func TestHyphensAreMended(t *testing.T) {
	for _, c := range [][3]string{
		{"The stones of every mill need regular sharp\x02", "ening by hand.", "The stones of every mill need regular sharpening by hand."},
		{"The stones of every mill need regular sharp\u00ad", "ening by hand.", "The stones of every mill need regular sharpening by hand."},
		{"A well-known mill is not the same as a well-", "known miller.", "A well-known mill is not the same as a well-known miller."},
		{"The oldest of the mills in this town is Anglo-", "Saxon.", "The oldest of the mills in this town is Anglo-Saxon."},
		{"The register of mills has an entry for each water-", "and windmill.", "The register of mills has an entry for each water- and windmill."},
	} {
		want(t, c[2], newSheet().text(roman, 50, 200, c[0], c[1]))
	}
}

func TestInlineFormats(t *testing.T) {
	s := newSheet().text(roman, 50, 200, "It grinds 10").then(small, 196, "3").then(roman, 200, " sacks of ").then(italic, 200, "rye").
		then(roman, 200, " with ").then(mono, 200, "grind()").then(roman, 200, ", ").then(bold, 200, "daily").then(roman, 200, ". See ")
	from := s.x
	s.then(roman, 200, "the log").Links = []Link{{Box{from, 190, s.x, 202}, "https://example.org/log"}}
	want(t, "It grinds 10³ sacks of *rye* with `grind()`, **daily**. See [the log](https://example.org/log)", s)
}

func TestOddGlyphsBecomeLetters(t *testing.T) {
	want(t, "The flour is fine 😀", newSheet().text(roman, 50, 200, "The ﬂour is ﬁne 😀"))
	want(t, "A café", newSheet().text(roman, 50, 200, "A caf´").text(roman, 74, 200, "e").redrawn(func(lines [][]Glyph) { lines[1] = lines[1][1:] }))
	want(t, flowing, newSheet().text(Font{Name: "Roman", Size: 36}, 30, 224, "T").text(roman, 50, 200, prose[0][1:], prose[1], prose[2]))
}

func TestHeadingsHaveLevels(t *testing.T) {
	s := newSheet().text(huge, 50, 170, "Mills").text(large, 50, 200, "1 Water").text(roman, 50, 220, prose...).
		text(bold, 50, 270, "1.1 Wheels").text(roman, 50, 286, prose...).text(bold, 50, 340, "1.1.1 Paddles").text(roman, 50, 356, prose...).
		text(bold, 50, 400, "Figure 1: A wheel").text(roman, 50, 420, prose...).text(bold, 50, 470, "Never stop the wheel.").
		text(large, 50, 500, "2 Wind").text(roman, 50, 520, prose...)
	want(t, strings.ReplaceAll("# Mills\n\n## 1 Water@### 1.1 Wheels@#### 1.1.1 Paddles@**Figure 1: A wheel**@**Never stop the wheel.**\n\n## 2 Wind\n\n", "@", "\n\n"+flowing+"\n\n")+flowing, s)
}

func TestBookmarksNameHeadingsThatHardlyStandOut(t *testing.T) {
	s := newSheet().text(large, 50, 200, "Water").text(roman, 50, 220, prose...).text(italic, 50, 270, "Wheels").text(roman, 50, 290, prose...)
	got := render(&Document{Bookmarks: []Bookmark{{"Water", 1, 1}, {"1.1 Wheels", 2, 1}}}, s).Markdown
	if got != "# Water\n\n"+flowing+"\n\n## Wheels\n\n"+flowing {
		t.Error(got)
	}
}

func TestContentsAreNeitherHeadingsNorATable(t *testing.T) {
	dots := strings.Repeat(" .", 20)
	want(t, "- Water … 1\n- Wind … 7\n- Steam … 9", newSheet().text(roman, 50, 200, "Water"+dots+" 1", "Wind"+dots+" 7", "Steam"+dots+
		" 9"))
}

func TestLists(t *testing.T) {
	s := newSheet().text(roman, 50, 200, "3. Open the sluice, and wait until the wheel has come").text(roman, 64, 212, "up to speed.").
		text(roman, 70, 224, "• slowly", "• fully").text(roman, 50, 248, "4. Grind.").text(roman, 50, 280, prose...)
	want(t, "3. Open the sluice, and wait until the wheel has come up to speed.\n   - slowly\n   - fully\n4. Grind.\n\n"+flowing, s)

	drawn := newSheet().text(roman, 62, 200, "Rye", "Wheat")
	drawn.Dots = []Box{{52, 195, 56, 199}, {52, 207, 56, 211}}
	want(t, "- Rye\n- Wheat", drawn)

	want(t, "The number of stones that the mill had in the end was 4. Two are left.",
		newSheet().text(roman, 50, 200, "The number of stones that the mill had in the end was", "4. Two are left."))
}

func TestCodeKeepsIndentsAndBlankLines(t *testing.T) {
	s := newSheet().text(roman, 50, 200, prose...).text(mono, 60, 250, "for sack in sacks:", "    grind(sack)    # slowly", "", "rest()")
	want(t, flowing+"\n\n```\nfor sack in sacks:\n    grind(sack)    # slowly\n\nrest()\n```", s)
	want(t, flowing, newSheet().text(mono, 50, 200, prose...))
}

func column(name string, lines int) []string {
	text := make([]string, lines)
	for i := range text {
		text[i] = fmt.Sprintf("and the %s column runs on in its line %c", name, 'a'+i)
	}
	return text
}

func TestColumnsAreReadInOrderHoweverTheyAreDrawn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, names := range [][]string{{"one", "two"}, {"one", "two", "end"}} {
		s, text := newSheet().text(huge, 10, 170, "A title that runs over all of the columns"), []string(nil)
		for i, name := range names {
			s.text(roman, 10+196*float64(i), 200, column(name, 12)...)
			text = append(text, column(name, 12)...)
		}
		s.text(large, 10, 380, "Below").text(roman, 10, 400, prose...)
		for _, reorder := range []func([][]Glyph){
			func([][]Glyph) {}, topToBottom, slices.Reverse[[][]Glyph],
			func(lines [][]Glyph) {
				random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			},
		} {
			want(t, "# A title that runs over all of the columns\n\n"+strings.Join(text, " ")+"\n\n## Below\n\n"+flowing, s.redrawn(reorder))
		}
	}
}

func TestALineThatRunsIntoTheNextColumnStaysInItsOwn(t *testing.T) {
	left, right := column("one", 20), column("two", 20)
	left[9] += " and far beyond it"
	got := render(&Document{}, newSheet().text(roman, 30, 200, left...).text(roman, 215, 200, right...)).Markdown
	if !slices.Equal(strings.Fields(got), strings.Fields(strings.Join(slices.Concat(left, right), " "))) {
		t.Error(got)
	}
}

func TestTurnedPagesReadTheSame(t *testing.T) {
	s := newSheet().text(large, 50, 200, "Water").text(roman, 50, 220, prose...)
	turn := func(b Box) Box { return Box{b.Top, -b.Right, b.Bottom, -b.Left} }
	for range 3 {
		s.Box = turn(s.Box)
		for i, g := range s.Glyphs {
			if g.Run != nil {
				s.Glyphs[i].Box, s.Glyphs[i].Run = turn(g.Box), &Run{Font: g.Run.Font, X: g.Run.Y, Y: -g.Run.X, Angle: g.Run.Angle + math.Pi/2, Mark: Unmarked}
			}
		}
		want(t, "# Water\n\n"+flowing, s)
	}
}

func TestRightToLeft(t *testing.T) {
	// Each is drawn from the left, as it looks.
	for looks, reads := range map[string]string{
		".םלוע םולש":                    "שלום עולם.",
		".הנשב 3.14 ךותמ Big Mill תנחט": "טחנת Big Mill מתוך 3.14 בשנה.",
		"םלוע (בוט) םולש":               "שלום (טוב) עולם",
		"םלוע )בוט( םולש":               "שלום (טוב) עולם",
		"םלוע )בוט ) םולש":              "שלום (טוב) עולם",
		"They say םלוע םולש to us all":  "They say שלום עולם to us all",
	} {
		want(t, reads, newSheet().text(roman, 50, 200, looks))
	}
	right, left := slices.Repeat([]string{"ןימי ןימי ןימי ןימי ןימי ןימי"}, 9), slices.Repeat([]string{"לאמש לאמש לאמש לאמש לאמש לאמש"}, 9)
	want(t, strings.Repeat("ימין ", 54)+strings.TrimSpace(strings.Repeat("שמאל ", 54)), newSheet().text(roman, 50, 200, left...).text(roman, 220, 200, right...))
}

func TestJapaneseGetsNoSpaces(t *testing.T) {
	const first, second = "水車小屋は川のほとりに立っていてその車輪は", "三百年まわっている。"
	want(t, first+second, newSheet().text(roman, 50, 200, first, second))

	vertical := newSheet()
	for i, l := range []string{first, second} {
		run := &Run{Font: roman, Mark: Unmarked}
		for j, r := range []rune(l) {
			x, y := 400-14*float64(i), 200+10*float64(j)
			vertical.Glyphs = append(vertical.Glyphs, Glyph{r, Box{x, y, x + 10, y + 10}, run})
		}
	}
	want(t, first+second, vertical)
}

func TestRunningHeadsAndPageNumbersGo(t *testing.T) {
	var sheets []*sheet
	var text []string
	for i, chapter := range []string{"Water", "Water", "Water", "Wind"} {
		text = append(text, fmt.Sprintf("Total: %d sacks.", 7*i*i))
		sheets = append(sheets, newSheet().text(roman, 50, 40, "On mills: "+chapter).text(roman, 50, 80, text[i]).text(roman, 280, 770, fmt.Sprintf("Sheet %d", i+11)))
	}
	want(t, strings.Join(text, "\n\n"), sheets...)
	want(t, flowing, newSheet().text(roman, 50, 80, prose...).text(roman, 280, 770, "Page 1 of 1"))
	want(t, "Rye.\n\n"+flowing, newSheet().text(roman, 50, 40, "On mills").text(roman, 50, 80, "Rye."), newSheet().text(roman, 50, 40, "On mills").text(roman, 50, 52, prose...))
}

func TestAChaptersHeadGoesThoughItsSectionChanges(t *testing.T) {
	var sheets []*sheet
	for _, section := range []string{"WHEEL", "AXLE", "SLUICE"} {
		sheets = append(sheets, newSheet().text(roman, 50, 40, "CHAPTER 2. WATER").text(roman, 400, 40, section).text(roman, 50, 200, prose...))
	}
	want(t, flowing+"\n\n"+flowing+"\n\n"+flowing, sheets...)
}

func TestARunningHeadGoesFromRightAboveATable(t *testing.T) {
	gridded := func(grain string) *sheet {
		s := newSheet().text(roman, 50, 40, "On mills").rows([]float64{54, 154}, 55, "Grain|Sacks").rows([]float64{54, 154}, 75, grain+"|4")
		for i := range 3 {
			at := float64(i)
			s.rule(50, 42+20*at, 250, 42.5+20*at).rule(50+100*at, 42, 50.5+100*at, 82)
		}
		return s
	}
	if got := render(&Document{}, gridded("Rye"), gridded("Oats")).Markdown; strings.Contains(got, "On mills") || !strings.Contains(got, "| Oats | 4 |") {
		t.Errorf("got:\n%s", got)
	}
}

func TestASpelledChapterNumberJoinsItsHeading(t *testing.T) {
	want(t, "# THREE Water\n\n"+flowing, newSheet().text(large, 400, 200, "THREE").text(huge, 400, 260, "Water").text(roman, 50, 320, prose...))
}

func TestACompoundKeepsItsHyphenAtALinesEnd(t *testing.T) {
	if got := (vocabulary{breaksWords: true}).mend("grain-to-", "flour"); got != "grain-to-" {
		t.Errorf("got %q", got)
	}
}

func TestAParagraphRunsOverPagesPastAFootnote(t *testing.T) {
	got := render(&Document{},
		newSheet().text(roman, 50, 600, prose[:2]...).text(small, 50, 700, "A footnote."), newSheet(),
		newSheet().text(roman, 50, 80, prose[2]), newSheet().text(large, 50, 80, "Wind").text(roman, 50, 100, prose...))
	text := flowing + "\n\nA footnote.\n\n# Wind\n\n" + flowing
	anchors := []fetch.Anchor{{Fragment: "page=1"}, {Offset: strings.Index(text, prose[2]), Fragment: "page=3"}, {Offset: strings.Index(text, "# Wind"), Fragment: "page=4"}}
	if got.Markdown != text || !slices.Equal(got.Anchors, anchors) {
		t.Errorf("got %+v", got)
	}
}

func TestPlainPagesKeepTheirLinesAndAnchors(t *testing.T) {
	var d Document
	d.AddPage(newSheet().text(roman, 50, 200, prose...).Drawing)
	d.AddText("# one\ntwo")
	if got := render(&d); got.Markdown != flowing+"\n\n\\# one  \ntwo" || last(got.Anchors) != (fetch.Anchor{Offset: len(flowing) + 2, Fragment: "page=2"}) {
		t.Errorf("got %+v", got)
	}
}

func TestSizesFromOCRMakeNoHeadings(t *testing.T) {
	s := newSheet().text(Font{Size: 16, Estimated: true}, 50, 170, "Water")
	for i, size := range []float64{10, 11.5, 9} {
		s.text(Font{Size: size, Estimated: true}, 50, 200+12*float64(i), prose[i])
	}
	want(t, "# Water\n\n"+flowing, s)
}

func tag(role string, children ...Tag) Tag {
	return Tag{Role: role, Mark: Unmarked, Children: children}
}

func TestTheStructureTreeDecides(t *testing.T) {
	s := newSheet()
	var marks []Tag
	for i, text := range []string{"Last", "Water", "1.", "Rye", "Name", "Use", "Wheel", "Turns"} {
		s.marked(Mark(i)).text(roman, 50+20*float64(i%2), 200+30*float64(i/2), text)
		marks = append(marks, Tag{Mark: Mark(i)})
	}
	s.marked(Artifact).text(roman, 50, 400, "Draft").marked(Unmarked).text(roman, 50, 500, "Untagged")
	s.Tags = []Tag{tag("Document", tag("H2", marks[1]), tag("L", tag("LI", tag("Lbl", marks[2]), tag("LBody", tag("P", marks[3])))),
		tag("Table", tag("TR", tag("TH", marks[4]), tag("TH", marks[5])), tag("TR", tag("TD", marks[6]), tag("TD", marks[7]))), tag("P", marks[0]))}
	want(t, "## Water\n\n1. Rye\n\n| Name | Use |\n| --- | --- |\n| Wheel | Turns |\n\nLast\n\nUntagged", s)
}

// scatter draws words, rules and tags where the bytes say.
func scatter(data []byte) (s *sheet, words []string) {
	s = newSheet()
	for i := 0; i+4 <= len(data); i += 4 {
		x, y, kind := 2*float64(data[i]), 170+1.7*float64(data[i+1]), int(data[i+2])
		switch word := fmt.Sprintf("w%dx", i); data[i+3] % 8 {
		case 0:
			s.rule(x, y, x+float64(kind), y)
			if kind%2 == 0 {
				s.Shades = append(s.Shades, Box{x, y, x + float64(kind), y + float64(data[i+3])/4})
			}
		case 1:
			s.rule(x, y, x, y+float64(kind))
		case 2:
			s.text(roman, x, y, []string{"•", "1.", "-", "םולש", "(", "水", "a-", ". . . . . .", "7", "´"}[kind%10])
		case 3:
			s.Tags = []Tag{tag([]string{"P", "LI", "Table", "TR", "TD", "H1", "H", "Lbl", "LBody"}[kind%9], append(s.Tags, Tag{Mark: s.mark})...)}
			s.mark++
		default:
			s.text([]Font{roman, roman, small, bold, mono, large}[kind%6], x, y, word)
			words = append(words, word)
		}
	}
	return s, words
}

func checkNoWordIsLost(t *testing.T, data []byte) {
	t.Helper()
	s, words := scatter(data)
	got := strings.NewReplacer("~~", "", "*", "", "`", "").Replace(render(&Document{}, s).Markdown) // a rule may strike half a word
	for _, word := range words {
		if !strings.Contains(got, word) && !s.hasRightToLeft() {
			t.Fatalf("%s is lost from %q:\n%s", word, data, got)
		}
	}
}

func (s *sheet) hasRightToLeft() bool {
	return slices.ContainsFunc(s.Glyphs, func(g Glyph) bool { return isRightToLeft(g.Rune) })
}

func TestNoWordIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		data, coarse := make([]byte, 4*random.IntN(80)), 1+random.IntN(40)
		for i := range data {
			if data[i] = byte(random.Int()); i%4 < 2 {
				data[i] -= data[i] % byte(coarse)
			}
		}
		checkNoWordIsLost(t, data)
	}
}

func FuzzLayout(f *testing.F) {
	f.Add([]byte("\x10\x10\x00\x04\x40\x10\x00\x04\x10\x18\x00\x04\x40\x18\x04\x04\x08\x08\x80\x00\x08\x08\x40\x01"))
	f.Fuzz(checkNoWordIsLost)
}
