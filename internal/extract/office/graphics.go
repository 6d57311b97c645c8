package office

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/office/numfmt"
)

// graphic writes e if it refers to a chart, a SmartArt diagram or an embedded file, and reports whether it does.
func (a *archive) graphic(f *flow, e *element, r relations) bool {
	switch e.name {
	case "chart":
		space := a.xml(r.of(e).part)
		f.addText(cmp.Or(drawnText(space.child("chart", "title")), space.child("chart", "title").find("v").content()))
		addChart(f, seriesOf(space))
		for title := range space.child("chart", "plotArea").search("title") { // those of the axes have the units
			f.addText(drawnText(title))
		}
	case "relIds":
		for point := range a.xml(r.byID[e.attr("dm")].part).child("ptLst").all("pt") {
			f.add(&paragraph{item: &listItem{}, spans: []span{{text: drawnText(point.child("t"))}}})
		}
	case "oleObj", "OLEObject", "oleObject", "objectEmbed":
		if part := r.of(e).part; part != "" {
			a.embeddedFile(f, part)
		}
	default:
		return false
	}
	return true
}

// drawnText returns the paragraphs of a title or a label on one line.
func drawnText(e *element) string {
	var text strings.Builder
	for p := range e.search("p") {
		for t := range p.search("t") {
			text.WriteString(t.content())
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

// series has its labels and values by their index.
type series struct {
	name           string
	labels, values map[int]string
}

// seriesOf returns the copy of its data that a chart holds. The kinds since Office 2016 keep that apart from their series.
func seriesOf(space *element) (all []series) {
	for e := range space.child("chart").search("ser") {
		labels, values := cmp.Or(e.child("cat"), e.child("xVal")), cmp.Or(e.child("val"), e.child("yVal"))
		all = append(all, series{e.child("tx").find("v").content(), chartPoints(labels), chartPoints(values)})
	}
	data := map[string]*element{}
	for e := range space.child("chartData").all("data") {
		data[e.attr("id")] = e
	}
	for e := range space.child("chart").search("series") {
		if own := data[e.child("dataId").val()]; own != nil {
			labels, values := own.child("strDim"), own.child("numDim")
			all = append(all, series{e.child("tx").find("v").content(), chartPoints(labels), chartPoints(values)})
		}
	}
	return all
}

// addChart writes a column for each series. One starts a new table if its labels differ from those before it.
func addChart(f *flow, all []series) {
	names, columns := []string{""}, []map[int]string{{}}
	for _, s := range all {
		if disagree(s.labels, columns[0]) {
			addSeries(f, names, columns)
			names, columns = []string{""}, []map[int]string{{}}
		}
		maps.Copy(columns[0], s.labels)
		names, columns = append(names, s.name), append(columns, s.values)
	}
	addSeries(f, names, columns)
}

func disagree(a, b map[int]string) bool {
	for index, label := range a {
		if other, has := b[index]; has && other != label {
			return true
		}
	}
	return false
}

// addSeries writes a table whose first column has the labels that the others share.
func addSeries(f *flow, names []string, columns []map[int]string) {
	rows := map[int]string{}
	for _, values := range columns[1:] {
		maps.Copy(rows, values)
	}
	if len(rows) == 0 {
		return
	}
	t := newTable()
	t.addRow(true)
	for _, name := range names {
		t.addCell(1, 1).addText(name)
	}
	for _, index := range slices.Sorted(maps.Keys(rows)) {
		t.addRow(false)
		for _, column := range columns {
			t.addCell(1, 1).addText(column[index])
		}
	}
	f.addTable(t)
}

// chartPoints returns the values of a series or its categories by their index. Categories in several levels are joined.
// A number has all its digits, a date is ISO 8601, and a time is as the chart shows it.
func chartPoints(e *element) map[int]string {
	format := numfmt.Parse(cmp.Or(e.find("formatCode").content(), e.child("lvl").attr("formatCode")))
	if format.IsDate() {
		format = shortDate
	} else if !format.IsTime() {
		format = numfmt.Format{}
	}
	isText := e.find("strCache") != nil || e.find("strLit") != nil || e.find("multiLvlStrCache") != nil || e != nil && e.name == "strDim"
	points := map[int]string{}
	for point := range e.search("pt") {
		value, index := cmp.Or(point.child("v"), point).content(), point.number("idx", 0)
		if !isText {
			value = format.Number(value, false)
		}
		points[index] = strings.TrimSpace(value + " " + points[index])
	}
	return points
}

var shortDate = numfmt.Parse("yyyy-mm-dd")
