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

` + "`fetchmill VERB --help` explains each flag, with examples. `make docs`" + ` writes this page from the flags.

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

// settingsReference lists the verbs with their own flags, and then describes, once, the flags that most of the manual refers to.
func settingsReference(program *kong.Node) string {
	var page strings.Builder
	page.WriteString(settingsIntro + "\n## Verbs\n\n| Verb | Does | Its own flags, with their defaults |\n|---|---|---|\n")
	verbs := map[string][]setting{}
	for _, verb := range program.Leaves(true) {
		verbs[verb.Name] = settingsOf(verb)
	}
	var batch, fetch, worker []setting
	for _, s := range verbs["enqueue"] {
		switch {
		case s.group == "Local mode's worker":
			worker = append(worker, s)
		case slices.Contains(verbs["api"], s):
			fetch = append(fetch, s)
		default:
			batch = append(batch, s)
		}
	}
	for _, verb := range program.Leaves(true) {
		usage := strings.TrimPrefix(verb.FullPath(), "fetchmill ")
		for _, argument := range verb.Positional {
			usage += " " + argument.Summary()
		}
		flags := "See below."
		if verb.Name != "enqueue" {
			flags = ownFlags(verbs[verb.Name], slices.Concat(fetch, worker))
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", usage, verb.Help, flags)
	}
	writeSettings(&page, "Batch flags", "For `enqueue`.", batch)
	writeSettings(&page, "Fetch flags", "For `enqueue`, `worker`, `mcp` and `api`.", fetch)
	writeSettings(&page, "Worker flags", "For `worker`, and for the `enqueue`, `mcp` or `api` that starts local mode's.", worker)
	writeSettings(&page, "Server flags", "For every verb.", settingsOf(program))
	return page.String()
}

// setting is a flag as the page shows it.
type setting struct {
	name, placeholder, byDefault, help, group string
}

var placeholders = map[string]string{"Duration": "DURATION", "ByteSize": "SIZE", "Viewport": "WxH"}

var defaultInHelp = regexp.MustCompile(` \(default: (.*)\)`)

func settingsOf(verb *kong.Node) (settings []setting) {
	for _, f := range verb.Flags {
		if f.Hidden || f.Name == "help" {
			continue
		}
		s := setting{name: "--" + f.Name, byDefault: f.Default, help: f.Help}
		if !f.IsBool() {
			s.placeholder = " " + cmp.Or(f.PlaceHolder, strings.ReplaceAll(f.Enum, ",", "|"), placeholders[f.Target.Type().Name()], "N")
		}
		if said := defaultInHelp.FindStringSubmatch(f.Help); said != nil {
			s.help = strings.Replace(f.Help, said[0], "", 1)
			s.byDefault = said[1]
		}
		if f.Group != nil {
			s.group = f.Group.Title
		}
		settings = append(settings, s)
	}
	return settings
}

// ownFlags names a verb's flags. A verb that takes the fetch flags has only its others named.
func ownFlags(settings, shared []setting) string {
	fetches := slices.ContainsFunc(settings, func(s setting) bool { return s.name == "--proxy" })
	var names []string
	for _, s := range settings {
		switch {
		case fetches && slices.ContainsFunc(shared, func(other setting) bool { return other.help == s.help }):
		case s.byDefault == "":
			names = append(names, "`"+s.name+"`")
		default:
			names = append(names, fmt.Sprintf("`%s` (%s)", s.name, s.byDefault))
		}
	}
	return strings.Join(names, ", ")
}

func writeSettings(page *strings.Builder, heading, takers string, settings []setting) {
	code, text := strings.NewReplacer("|", `\|`), strings.NewReplacer("|", `\|`, "*", `\*`)
	fmt.Fprintf(page, "\n## %s\n\n%s\n\n| Flag | Default | Meaning |\n|---|---|---|\n", heading, takers)
	for _, s := range settings {
		fmt.Fprintf(page, "| `%s` | %s | %s |\n", code.Replace(s.name+s.placeholder), s.byDefault, text.Replace(s.help))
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

var (
	anyCode     = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	linkTarget  = regexp.MustCompile(`\]\(([^):]+)\)`)
	headingLine = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestLinksInTheManualResolve(t *testing.T) {
	read := func(path string) string {
		page, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(page)
	}
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md", "../../CONTRIBUTING.md", "../../CHANGELOG.md") {
		for _, link := range linkTarget.FindAllStringSubmatch(anyCode.ReplaceAllString(read(page), ""), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := filepath.Join(filepath.Dir(page), cmp.Or(file, filepath.Base(page)))
			hasAnchor := func(heading []string) bool {
				return anchor == strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			} else if anchor != "" && !slices.ContainsFunc(headingLine.FindAllStringSubmatch(read(target), -1), hasAnchor) {
				t.Errorf("%s links to %s, which has no such heading", page, link[1])
			}
		}
	}
}
