package fetchmill_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

const module = "github.com/fetchmill/fetchmill"

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Env, command.Stderr = append(os.Environ(), "GOPROXY=off", "GOWORK=off"), &complaint
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args, err, &complaint)
	}
	return strings.TrimSpace(string(output))
}

func TestLinksNeitherExtractorNorBrowser(t *testing.T) {
	heavy := regexp.MustCompile(`/internal/(extract|tiers|worker|cli|local|operator)\b|go-rod|trafilatura|pdfium|wazero|nats-server|alecthomas/kong`)
	for dependency := range strings.FieldsSeq(goTool(t, "list", "-deps", module)) {
		if heavy.MatchString(dependency) {
			t.Errorf("the package links %s", dependency)
		}
	}
}

// The program is the one in docs/go.md.
func TestProgramInAnotherModuleBuilds(t *testing.T) {
	root, dir := testenv.Root(t), t.TempDir()
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(root, name)))) }
	// It takes our requirements, since only the modules that we have downloaded can be found offline.
	goMod := strings.Replace(read("go.mod"), "module "+module, "module example.org/user", 1) +
		"\nrequire " + module + " v0.0.0\nreplace " + module + " => " + root + "\n"
	program := regexp.MustCompile("(?s)```go\n(package main\n.*?)```").FindStringSubmatch(read("docs/go.md"))[1]
	for name, text := range map[string]string{"go.mod": goMod, "go.sum": read("go.sum"), "main.go": program} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	goTool(t, "build", "-C", dir, "-o", "program", ".")
}

// A type from an internal package may show in a field or a signature only if this package has an alias for it, and none from the store may.
func TestEveryTypeHasAPublicName(t *testing.T) {
	lookup := func(path string) (io.ReadCloser, error) {
		return os.Open(goTool(t, "list", "-export", "-f", "{{.Export}}", path))
	}
	scope := must(importer.ForCompiler(token.NewFileSet(), "gc", lookup).Import(module)).Scope()
	public, seen := map[types.Type]bool{}, map[types.Type]bool{}
	for _, name := range scope.Names() {
		if object, ok := scope.Lookup(name).(*types.TypeName); ok && object.Exported() {
			public[types.Unalias(object.Type())] = true
		}
	}
	var walk func(types.Type)
	walk = func(typ types.Type) {
		if typ = types.Unalias(typ); seen[typ] {
			return
		}
		seen[typ] = true
		switch typ := typ.(type) {
		case *types.Named:
			for argument := range typ.TypeArgs().Types() {
				walk(argument)
			}
			if !strings.HasPrefix(typ.String(), module) {
				return
			}
			if !public[typ] || strings.Contains(typ.String(), "/internal/store") {
				t.Errorf("the package's surface has the type %s", typ)
			}
			walk(typ.Underlying())
			for method := range typ.Methods() {
				if method.Exported() && method.Pkg().Path() == module {
					walk(method.Type())
				}
			}
		case *types.Struct:
			for field := range typ.Fields() {
				if field.Exported() || field.Embedded() {
					walk(field.Type())
				}
			}
		case *types.Signature:
			walk(typ.Params())
			walk(typ.Results())
		case *types.Tuple:
			for variable := range typ.Variables() {
				walk(variable.Type())
			}
		case *types.Map:
			walk(typ.Key())
			walk(typ.Elem())
		case interface{ Elem() types.Type }:
			walk(typ.Elem())
		}
	}
	for _, name := range scope.Names() {
		if token.IsExported(name) {
			walk(scope.Lookup(name).Type())
		}
	}
	if len(seen) < 2*len(public) {
		t.Errorf("walked only %d types", len(seen))
	}
}

// Options is an alias, so go doc shows its comment and not its fields.
func TestEveryOptionIsDocumented(t *testing.T) {
	source := string(must(os.ReadFile("options.go")))
	for _, field := range reflect.VisibleFields(reflect.TypeFor[fetchmill.Options]()) {
		if !regexp.MustCompile(`(?m)^//\t *` + field.Name + `\b`).MatchString(source) {
			t.Errorf("the comment of Options lacks %s", field.Name)
		}
	}
}
