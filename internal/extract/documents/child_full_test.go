//go:build full

package documents

import (
	"encoding/gob"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/office"
	"github.com/fetchmill/fetchmill/internal/extract/pdf"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// inflating returns a small file whose pages each inflate to so many MiB of the operators.
func inflating(operators string, mebibytes, pages int) string {
	packed := testweb.Compress("deflate", strings.Repeat(operators, mebibytes<<20/len(operators)))
	streams := make([]string, pages)
	for i := range streams {
		streams[i] = testweb.PDFStream("/Filter /FlateDecode", packed)
	}
	return testweb.PDFOf("", streams...)
}

// slowFile keeps PDFium busy for many minutes, in little memory.
func slowFile() string { return inflating("q Q ", 8, 1000) }

func TestFullSlowFileIsKilled(t *testing.T) {
	converter := NewConverter("")
	defer converter.Close()
	wantWorking(t, converter)
	busy := converter.pools[pdfEngine].idle[0]
	converter.pools[pdfEngine].limits.CPU = 300 * time.Millisecond
	wantReason(t, converter, slowFile(), pdf.ReasonTooHeavy)
	<-busy.gone
	converter.pools[pdfEngine].limits = pdfEngine.limits
	wantWorking(t, converter)
}

// startChild plays the parent, and returns once the child is ready and has been sent the file.
func startChild(t *testing.T, file string) (cmd *exec.Cmd, lifeline *os.File, answers *gob.Decoder) {
	t.Helper()
	wantWorking(t, shared) // fills the cache of compiled code
	request := requestFor(file)
	stdin, lifeline, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	cmd = exec.CommandContext(t.Context(), os.Args[0], childFlag, engineFor[request.Kind].name, shared.pools[pdfEngine].cacheDir)
	cmd.Stdin = stdin
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers = gob.NewDecoder(stdout)
	if err := answers.Decode(new(answer)); err != nil {
		t.Fatal(err)
	}
	parent := &child{pipe: lifeline, in: gob.NewEncoder(lifeline)}
	if err := parent.send(question{Request: request, Limits: engineFor[request.Kind].limits}); err != nil {
		t.Fatal(err)
	}
	return cmd, lifeline, answers
}

// A stopped child is one that gets none of the CPU.
func TestFullABusyMachineFailsNoFile(t *testing.T) {
	converter := NewConverter("")
	defer converter.Close()
	wantWorking(t, converter)
	const limit = 500 * time.Millisecond
	converter.pools[pdfEngine].limits.CPU = limit
	process := converter.pools[pdfEngine].idle[0].process
	if err := process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(3*limit, func() { _ = process.Signal(syscall.SIGCONT) })
	wantWorking(t, converter)
}

// All that a child sees of its parent's kill -9 is that its input closes.
func TestFullBusyChildEndsWithItsParent(t *testing.T) {
	cmd, lifeline, _ := startChild(t, slowFile())
	time.Sleep(time.Second) // well into the file; an earlier end would pass too
	lifeline.Close()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	testenv.Eventually(t, "the child ends", func() bool { return len(ended) > 0 })
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestFullMemoryIsCapped(t *testing.T) {
	cmd, lifeline, answers := startChild(t, inflating("BT /F1 9 Tf (a) Tj ET\n", 64, 1))
	var reply answer
	if err := answers.Decode(&reply); err != nil || reply.Failure == nil || reply.Failure.Reason != pdf.ReasonTooHeavy {
		t.Errorf("got %v, %v", reply.Failure, err)
	}
	lifeline.Close()
	wantPeakBelow(t, cmd, 500)
}

func TestFullMemoryOfOfficeReadersIsCapped(t *testing.T) {
	cmd, lifeline, answers := startChild(t, testweb.DOCX(`<p>`+strings.Repeat(`<r><t>a</t></r>`, 3_900_000)+`</p>`).Zip())
	defer lifeline.Close()
	if err := answers.Decode(new(answer)); err == nil {
		t.Fatal("the child has not ended itself")
	}
	wantPeakBelow(t, cmd, 560) // the cap is polled, so the child overshoots it a little
}

func wantPeakBelow(t *testing.T, cmd *exec.Cmd, megabytes int64) {
	t.Helper()
	_ = cmd.Wait()
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	if t.Logf("the child peaked at %d MB", peak/1e6); peak > megabytes*1e6 {
		t.Errorf("that is over %d MB", megabytes)
	}
}

func TestFullHeavyOfficeFilesGetTheirReason(t *testing.T) {
	mebibytes := func(n int, unit string) string { return strings.Repeat(unit, n<<20/len(unit)) }
	for name, parts := range map[string]testweb.Parts{
		"a zip bomb":      testweb.DOCX(mebibytes(257, "        ")),
		"empty elements":  testweb.DOCX(mebibytes(40, "<p/>")),
		"too much text":   testweb.ODF("text", "", mebibytes(40, "<p>"+strings.Repeat("grain ", 999)+"</p>")),
		"a giant chapter": testweb.EPUB(mebibytes(100, "<p>a</p>")),
	} {
		t.Run(name, func(t *testing.T) {
			wantReason(t, shared, parts.Zip(), office.ReasonTooHeavy)
		})
	}
}

func TestFullLongSheetsConvert(t *testing.T) {
	const rows = 100_000
	row := "Rye" + strings.Repeat("|<c><v>4</v></c>", 9)
	got, err := shared.Convert(t.Context(), requestFor(testweb.XLSX(testweb.SheetData(slices.Repeat([]string{row}, rows)...)).Zip()))
	if err != nil || strings.Count(got.Markdown, "\n| Rye | 4 |") != rows || strings.Count(got.Markdown, "\n| --- |") != 1 {
		t.Errorf("got %d bytes, %v", len(got.Markdown), err)
	}
	empty := testweb.XLSX(`<sheetData>` + strings.Repeat(`<row><c s="0"/></row>`, 1_000_000) + `<row><c><v>4</v></c></row></sheetData>`)
	if got, err := shared.Convert(t.Context(), requestFor(empty.Zip())); err != nil || got.Markdown != "## Sheet1\n\n4" {
		t.Errorf("got %.100q, %v", got.Markdown, err)
	}
}
