package pdf

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

var benchmarkFiles = flag.String("pdfs", "", "a glob of the files that BenchmarkLayout reads in place of its own")

func cpuTime(work func()) time.Duration {
	before := doctree.CPUTime()
	work()
	return doctree.CPUTime() - before
}

// BenchmarkLayout reports the CPU time of Markdown with layout as a multiple of that of plain text: in all, and for the worst file.
func BenchmarkLayout(b *testing.B) {
	page := ""
	for y := 700; y > 80; y -= 44 {
		page += show("F1", 9, 40, y, prose...) + show("F1", 9, 320, y, prose...)
	}
	files := []string{fileOf(slices.Repeat([]string{page}, 20)...)}
	if *benchmarkFiles != "" {
		paths, _ := filepath.Glob(*benchmarkFiles)
		files = nil
		for _, path := range paths {
			file, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			files = append(files, string(file))
		}
	}
	plainTimes, layoutTimes := make([]time.Duration, len(files)), make([]time.Duration, len(files))
	for b.Loop() {
		for i, file := range files {
			plainTimes[i] += cpuTime(func() { _, _ = shared.Read(doctree.File{Bytes: []byte(file), Plain: true}) })
			layoutTimes[i] += cpuTime(func() { convert(b, shared.Read, file) })
		}
	}
	var plain, layout, worst float64
	for i := range files {
		plain, layout = plain+plainTimes[i].Seconds(), layout+layoutTimes[i].Seconds()
		worst = max(worst, layoutTimes[i].Seconds()/plainTimes[i].Seconds())
	}
	b.ReportMetric(layout/plain, "layout/plain")
	b.ReportMetric(worst, "worst")
}
