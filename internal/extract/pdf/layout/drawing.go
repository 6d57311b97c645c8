package layout

// Box is a rectangle in points. Y grows downward.
type Box struct{ Left, Top, Right, Bottom float64 }

// Width is the box's horizontal extent.
func (b Box) Width() float64 { return b.Right - b.Left }

// Height is the box's vertical extent.
func (b Box) Height() float64 { return b.Bottom - b.Top }

// Union returns the smallest box that holds both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Top, o.Top), max(b.Right, o.Right), max(b.Bottom, o.Bottom)}
}

func (b Box) centerX() float64 { return (b.Left + b.Right) / 2 }
func (b Box) centerY() float64 { return (b.Top + b.Bottom) / 2 }

func (b Box) holdsCenterOf(o Box) bool {
	x, y := o.centerX(), o.centerY()
	return b.Left <= x && x <= b.Right && b.Top <= y && y <= b.Bottom
}

// touches reports whether the boxes are no further apart than slack.
func (b Box) touches(o Box, slack float64) bool {
	return b.Left-slack <= o.Right && o.Left-slack <= b.Right && b.Top-slack <= o.Bottom && o.Top-slack <= b.Bottom
}

// Drawing is what one page shows, as the file or OCR tells it.
type Drawing struct {
	Box
	// Glyphs are in the order in which they are drawn.
	Glyphs []Glyph
	// Rules are horizontal and vertical lines, and Dots are shapes of a bullet's size.
	Rules, Dots []Box
	// Shades are filled rectangles that may be the rows or cells of a table.
	Shades  []Box
	Links   []Link
	Entries []Entry
	// Tags are the page's part of the structure tree, if the file has one.
	Tags []Tag
}

// Glyph is one character. White space has neither a box nor a run.
type Glyph struct {
	Rune rune
	Box
	Run *Run
}

// Run is what the glyphs that are drawn together share.
type Run struct {
	Font Font
	// X and Y are a point on the baseline, and Angle is its direction in radians, counterclockwise.
	X, Y, Angle float64
	Mark        Mark
}

// Font is a typeface at a size in points.
type Font struct {
	Name               string
	Size               float64
	Bold, Italic, Mono bool
	// Estimated marks text from OCR, whose size varies from line to line and whose letters have no true widths.
	Estimated bool
}

// Mark is the number by which the structure tree refers to a piece of a page's content.
type Mark int32

// The marks of content outside the structure tree.
const (
	Unmarked Mark = -1
	// Artifact is what the author declares to be no content, such as a running head.
	Artifact Mark = -2
)

// Link is an area that leads to a URL.
type Link struct {
	Box
	URL string
}

// Entry is text that lies over a page: the value of a form's field, or a note.
type Entry struct {
	Box
	// Name is a field's, for where the page has no label.
	Name, Text string
	// IsComment says that the text is about the page, and not shown on it.
	IsComment bool
}

// Tag is an element of the structure tree or, if it has no role, the content with its mark.
type Tag struct {
	Role     string
	Mark     Mark
	Children []Tag
	// Columns and Rows are what a table's cell spans.
	Columns, Rows int
}

// Bookmark is an entry of the file's outline. Level and Page count from 1, and Page is 0 if it is unknown.
type Bookmark struct {
	Title       string
	Level, Page int
}
