package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var update = flag.Bool("update", false, "write docs/settings.md")

const settingsIntro = `# Settings

This page is generated from the flags by ` + "`make docs`" + `.

Every flag is also a variable: ` + "`--site-rpm` is `FETCHMILL_SITE_RPM`" + `. The flag wins, and an empty variable is not set.
Results go to standard output; progress and logs go to standard error.

| Exit code | Meaning |
|---|---|
| 0 | The command did its job, even if some URLs failed. |
| 1 | It could not. |
| 2 | Wrong usage. |
| 3 | More of the batch failed than ` + "`--max-failures`" + ` allows. |
| 4 | A run was stopped or held, to protect the corpus. The message says why, and what to do. |
`

func TestSettingsReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/settings.md"
	want := settingsReference(grammar(t).Model.Node)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/settings.md is not what the flags say (%v): run `make docs`", err)
	}
}

func grammar(t *testing.T) *kong.Kong {
	t.Helper()
	parser, err := newParser(new(root))
	if err != nil {
		t.Fatal(err)
	}
	return parser
}

// settingsReference has a section for each verb. A flag that an earlier verb has described is only named.
func settingsReference(program *kong.Node) string {
	var page strings.Builder
	page.WriteString(settingsIntro + "\n## Every command\n")
	describedBy := map[string]string{}
	writeFlags(&page, program, describedBy)
	for _, verb := range program.Leaves(true) {
		usage := verb.FullPath()
		for _, argument := range verb.Positional {
			usage += " " + argument.Summary()
		}
		fmt.Fprintf(&page, "\n## %s\n\n`%s`\n\n%s\n", strings.TrimPrefix(verb.FullPath(), "fetchmill "), usage, verb.Help)
		writeFlags(&page, verb, describedBy)
	}
	return page.String()
}

var placeholders = map[string]string{"Duration": "DURATION", "ByteSize": "SIZE", "Viewport": "WxH"}

var defaultInHelp = regexp.MustCompile(` \(default: (.*)\)`)

func writeFlags(page *strings.Builder, verb *kong.Node, describedBy map[string]string) {
	cell := strings.NewReplacer("|", `\|`, "*", `\*`)
	var rows []string
	for _, argument := range verb.Positional {
		rows = append(rows, fmt.Sprintf("| `<%s>` | | %s |", argument.Name, cell.Replace(argument.Help)))
	}
	var sharers []string
	shared := map[string][]string{}
	for _, f := range verb.Flags {
		name, value, help := "--"+f.Name, f.Default, f.Help
		if !f.IsBool() {
			name += " " + cmp.Or(f.PlaceHolder, strings.ReplaceAll(f.Enum, ",", `\|`), placeholders[f.Target.Type().Name()], "N")
		}
		if said := defaultInHelp.FindStringSubmatch(help); said != nil {
			value, help = said[1], strings.Replace(help, said[0], "", 1)
		}
		row := fmt.Sprintf("| `%s` | %s | %s |", name, value, cell.Replace(help))
		switch first, described := describedBy[row]; {
		case f.Hidden || f.Name == "help":
		case described && f.Group != nil && f.Group.Key != verb.Group.Key:
			if shared[first] = append(shared[first], "`--"+f.Name+"`"); !slices.Contains(sharers, first) {
				sharers = append(sharers, first)
			}
		default:
			rows, describedBy[row] = append(rows, row), verb.Name
		}
	}
	if len(rows) > 0 {
		fmt.Fprintf(page, "\n| Setting | Default | Meaning |\n|---|---|---|\n%s\n", strings.Join(rows, "\n"))
	}
	for _, first := range sharers {
		fmt.Fprintf(page, "\nAs for [%s](#%[1]s): %s.\n", first, strings.Join(shared[first], ", "))
	}
}

var (
	commandLine = regexp.MustCompile(`(?m)^\s*(?:\$ )?(?:bin/)?fetchmill ((?:[^\n\\]|\\.)+)$`)
	shellToken  = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	codeBlock   = regexp.MustCompile("(?s)```(?:sh|console)\n.*?```")
)

// No example, in the docs or in --help, may name a verb or a flag that does not exist.
func TestExamplesParse(t *testing.T) {
	program := grammar(t).Model.Node
	examples := program.Help
	for _, verb := range program.Leaves(true) {
		examples += "\n" + verb.Detail + "\n" + verb.Parent.Detail
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append(pages, "../../README.md") {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		examples += "\n" + strings.Join(codeBlock.FindAllString(strings.ReplaceAll(string(page), "\\\n", " "), -1), "\n")
	}
	lines := commandLine.FindAllStringSubmatch(examples, -1)
	if len(lines) < len(program.Children) {
		t.Fatalf("found only %d examples", len(lines))
	}
	for _, line := range lines {
		var args []string
		for _, token := range shellToken.FindAllString(line[1], -1) {
			if strings.ContainsAny(token[:1], "|<>#&") {
				break
			}
			args = append(args, strings.Trim(token, `"'`))
		}
		parsed, err := kong.Trace(grammar(t), args)
		if err = cmp.Or(err, parsed.Error); err != nil {
			t.Errorf("fetchmill %s: %v", line[1], err)
		}
	}
}
