package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// graphic writes e if it refers to a chart or a SmartArt diagram, and reports whether it does.
func (a *archive) graphic(f *flow, e *element, r relations) bool {
	switch e.name {
	case "chart":
		addChart(f, a.xml(r.of(e).part).child("chart"))
	case "relIds":
		for point := range a.xml(r.byID[e.attr("dm")].part).child("ptLst").all("pt") {
			f.add(&paragraph{item: &listItem{}, spans: []span{{text: drawnText(point.child("t"))}}})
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

// addChart writes a chart's title, and the copy of its data that it holds: a column for each series.
// A series starts a new table if its categories or x values differ from those before it.
func addChart(f *flow, chart *element) {
	f.addText(cmp.Or(drawnText(chart.child("title")), chart.child("title").find("v").content()))
	names, columns := []string{""}, []map[int]string{{}}
	for series := range chart.search("ser") {
		labels := chartPoints(cmp.Or(series.child("cat"), series.child("xVal")))
		if disagree(labels, columns[0]) {
			addSeries(f, names, columns)
			names, columns = []string{""}, []map[int]string{{}}
		}
		maps.Copy(columns[0], labels)
		names = append(names, series.child("tx").find("v").content())
		columns = append(columns, chartPoints(cmp.Or(series.child("val"), series.child("yVal"))))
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
func chartPoints(e *element) map[int]string {
	points, isDate := map[int]string{}, strings.Contains(e.find("formatCode").content(), "yy")
	for point := range e.search("pt") {
		value, index := point.child("v").content(), point.number("idx", 0)
		if number, err := strconv.ParseFloat(value, 64); err == nil && isDate {
			value = serialDate(number)
		} else if err == nil && strings.Contains(value, ".") {
			value = withoutFloatNoise(number)
		}
		points[index] = strings.TrimSpace(value + " " + points[index])
	}
	return points
}

// withoutFloatNoise writes 4.4000000000000004 as 4.4.
func withoutFloatNoise(number float64) string { return strconv.FormatFloat(number, 'g', 15, 64) }
