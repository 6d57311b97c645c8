package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// say prints a line of results.
func say(format string, args ...any) { fmt.Println(printable(fmt.Sprintf(format, args...))) }

// note prints a line that is no result.
func note(format string, args ...any) {
	fmt.Fprintln(os.Stderr, printable(fmt.Sprintf(format, args...)))
}

// printable spells out what a terminal would obey, but for line breaks and tabs.
func printable(text string) string { return spellOut(text, "\n\t") }

// oneLine is printable for text that must stay within its line and column.
func oneLine(text string) string { return spellOut(text, "") }

func spellOut(text, except string) string {
	var out strings.Builder
	for _, r := range text {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		if (unicode.IsControl(r) || reorders) && !strings.ContainsRune(except, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func jsonEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func printJSON[T any](value T) error { return jsonEncoder(os.Stdout).Encode(value) }

// table prints aligned columns, once it is flushed.
type table struct{ *tabwriter.Writer }

func newTable() table { return table{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)} }

func (t table) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = oneLine(cell)
	}
	fmt.Fprintln(t, strings.TrimRight(strings.Join(cells, "\t"), "\t"))
}

func number[N ~int | ~int64](n N) string { return humanize.Comma(int64(n)) }

// count returns "1 job" or "2 jobs".
func count[N ~int | ~int64](n N, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return number(n) + " " + thing + "s"
}

// breakdown returns "http 7, browser 2", largest first.
func breakdown[Name ~string](counts map[Name]int64) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b Name) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = string(name) + " " + number(counts[name])
	}
	return strings.Join(parts, ", ")
}

// roughly returns a length of time with no more digits than people want.
func roughly(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds < 10:
		return fmt.Sprintf("%.1fs", seconds)
	case seconds < hour:
		return (time.Duration(seconds) * time.Second).String()
	case seconds < 2*day:
		return fmt.Sprintf("%dh%02dm", int(seconds)/hour, int(seconds)%hour/minute)
	default:
		return fmt.Sprintf("%.0f days", seconds/day)
	}
}

var shellSafe = regexp.MustCompile(`^[\w.:/@][\w.:/@=+-]*$`)

// shellWord quotes text for a command that the user may paste.
func shellWord(text string) string {
	if shellSafe.MatchString(text) {
		return text
	}
	if strings.Contains(text, "'") && !strings.ContainsAny(text, "\"$`\\!") {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// command returns a command line for the user to paste, on the same data folder.
func (a *app) command(args ...string) string {
	if a.dataDir != "" && os.Getenv(variableOf("data-dir")) != a.dataDir && a.isLocal() {
		args = append(args, "--data-dir", a.dataDir)
	}
	line := "fetchmill"
	for _, arg := range args {
		if !strings.HasPrefix(arg, "--") || !shellSafe.MatchString(arg[2:]) {
			arg = shellWord(arg)
		}
		line += " " + arg
	}
	return line
}
