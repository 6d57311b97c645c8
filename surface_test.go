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

// The program is the one in docs/api.md.
func TestProgramInAnotherModuleBuilds(t *testing.T) {
	root, dir := testenv.Root(t), t.TempDir()
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(root, name)))) }
	// It takes our requirements, since only the modules that we have downloaded can be found offline.
	goMod := strings.Replace(read("go.mod"), "module "+module, "module example.org/user", 1) +
		"\nrequire " + module + " v0.0.0\nreplace " + module + " => " + root + "\n"
	program := regexp.MustCompile("(?s)```go\n(package main\n.*?)```").FindStringSubmatch(read("docs/api.md"))[1]
	for name, text := range map[string]string{"go.mod": goMod, "go.sum": read("go.sum"), "main.go": program} {
		check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	goTool(t, "build", "-C", dir, "-o", "program", ".")
}

// A type of ours may show in a field or a signature only if this package names it and each of its values, and go doc can show it.
func TestEveryTypeHasAPublicName(t *testing.T) {
	lookup := func(path string) (io.ReadCloser, error) {
		return os.Open(goTool(t, "list", "-export", "-f", "{{.Export}}", path))
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", lookup)
	must(packages.Import(module + "/jobs")) // whole, with the constants that the client lacks
	scope := must(packages.Import(module)).Scope()
	public, seen := map[types.Type]bool{}, map[types.Type]bool{}
	values := map[string]bool{}
	for _, name := range scope.Names() {
		switch object := scope.Lookup(name).(type) {
		case *types.TypeName:
			public[types.Unalias(object.Type())] = object.Exported()
		case *types.Const:
			values[types.Unalias(object.Type()).String()+object.Val().String()] = true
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
			if !public[typ] || strings.Contains(typ.String(), "/internal/") {
				t.Errorf("the package's surface has the type %s", typ)
			}
			for _, name := range typ.Obj().Pkg().Scope().Names() {
				value, isConstant := typ.Obj().Pkg().Scope().Lookup(name).(*types.Const)
				if isConstant && value.Exported() && value.Type() == typ && !values[typ.String()+value.Val().String()] {
					t.Errorf("the package has no name for %s", value)
				}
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

func TestEveryOptionIsDescribed(t *testing.T) {
	described := goTool(t, "doc", "-all", "./jobs")
	for _, field := range reflect.VisibleFields(reflect.TypeFor[fetchmill.Options]()) {
		key := regexp.QuoteMeta(string(field.Tag))
		if !field.Anonymous && !regexp.MustCompile(`(?m)^\t//.*\n.*`+key+`|`+key+`.*//`).MatchString(described) {
			t.Errorf("go doc says nothing of the option %s", field.Name)
		}
	}
}
