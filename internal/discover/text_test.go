package discover

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func readInFull(u jobs.URL, page *fetch.Page) *Text {
	text := Glance(u, page)
	text.ReadInFull()
	return text
}

func TestNovelty(t *testing.T) {
	const intro = "The mill grinds the grain of three villages. Its wheel turns by night.\n\n"
	for _, test := range []struct {
		name, before, after string
		want                Novelty
	}{
		{"a sentence", intro, intro + "The weir is new.", Novel},
		{"two words", "Apple: Apfel", "Pear: Birne", Novel},
		{"a height", "| High | 04:12 | 3.7 m |", "| High | 04:12 | 3.9 m |", Novel},
		{"a score", "Rovers 2, Town 4", "Rovers 3, Town 1", Novel},
		{"an image", "![Photo](/i/weir.jpg)", "![Photo](/i/mill.jpg)", Novel},
		{"Chinese", "水车转动。磨坊很老。", "水车转动。河水很冷。", Novel},
		{"targets", "The [mill](/a?s=1) grinds grain.", "The [mill](/b?s=2) grinds grain.", Copy},
		{"markup", "The **mill** grinds grain.", "the mill grinds grain", Echo},
		{"a part", intro, "Its wheel turns by night.", Rearranged},
		{"another order", "1. Blue mug\n2. Red mug", "1. Red mug\n2. Blue mug", Rearranged},
		{"an age", intro + "Edited 16 min. ago in 12ms", intro + "Edited 2 hours ago in 9ms", Echo},
		{"dates", "Monday 4 January 2027: no events\n2027-01-04", "Friday 5 March 2031: no events\n5.3.2031", Echo},
		{"Chinese dates", "2027年1月4日", "2031年3月5日", Echo},
		{"a month's grid", "| 1 | 2 | 3 |\n| 4 | 5 |", "| 1 |\n| 2 | 3 | 4 |\n| 31 |", Echo},
		{"a hash", "Tree at 0f4564a782", "Tree at 1869c204db", Echo},
		{"what the URL says", "No shoes on page 70. Go to 71", "No hats on page 80. Go to 81", Echo},
	} {
		seen := map[Print]bool{}
		for _, p := range readInFull(origin+"/shoes?page=70", &fetch.Page{Markdown: test.before}).Prints() {
			seen[p] = true
		}
		text := readInFull(origin+"/hats?page=80", &fetch.Page{Markdown: test.after})
		if got := text.Novelty(0, func(p Print) bool { return seen[p] }); got != test.want {
			t.Errorf("%s: the novelty is %d, want %d", test.name, got, test.want)
		}
	}
}

func FuzzReadText(f *testing.F) {
	f.Add("1. On 4.5.2031 at 04:12:00 ![a](b) [c](d 2031年5月 -1/2/3", "/a/2031-05/Talk:B?x=1&y")
	f.Fuzz(func(t *testing.T, markdown, ref string) {
		u, failure := root.Resolve(ref)
		if failure != nil {
			return
		}
		text := readInFull(u, &fetch.Page{Title: markdown, Markdown: markdown})
		if got := text.Novelty(0, func(Print) bool { return false }); got != Novel || Pattern(u) == "" {
			t.Errorf("a first page has the novelty %d, and the pattern %q", got, Pattern(u))
		}
	})
}
