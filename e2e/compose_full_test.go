//go:build full

package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

// composeWords is a command, which Compose takes as a list or as one line.
type composeWords []string

func (w *composeWords) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = strings.Fields(node.Value)
		return nil
	}
	return node.Decode((*[]string)(w))
}

type composeService struct {
	Command     composeWords
	Environment map[string]string
	Healthcheck struct{ Test []string }
}

// readCompose fills in the variables of an .env file, and puts free ports of loopback for the hosts and ports of the containers.
func readCompose(t *testing.T, dotEnv map[string]string) (services map[string]composeService, ports map[string]int) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "compose.yaml"))
	check(t, err)
	ports = map[string]int{}
	var addresses []string
	for name, port := range map[string]string{"postgres": "5432", "nats": "4222", "s3": "8333", "worker": "9090", "mcp": "8080", "api": "8081"} {
		ports[name] = testenv.Port(t)
		here := fmt.Sprint("127.0.0.1:", ports[name])
		addresses = append(addresses, name+":"+port, here, "127.0.0.1:"+port, here, `":`+port, `"`+here)
	}
	addresses = append(addresses, "8222", strconv.Itoa(testenv.Port(t)), "=/data", "=.", "=/etc/nats/", "="+testenv.Root(t)+"/nats/")
	filled := os.Expand(strings.NewReplacer(addresses...).Replace(string(text)), func(variable string) string {
		name, fallback, _ := strings.Cut(variable, ":-")
		return cmp.Or(dotEnv[name], fallback, strings.Repeat("$", strings.Count(name, "$")))
	})
	var file struct{ Services map[string]composeService }
	check(t, yaml.Unmarshal([]byte(filled), &file))
	return file.Services, ports
}

// in returns what runs a program with the service's variables, in a folder that stands for its volume.
func (s composeService) in(t *testing.T, program string, more ...string) testenv.Command {
	command := testenv.Command{Program: program, Dir: testenv.Dir(t), Env: append(more, "AWS_EC2_METADATA_DISABLED=true")}
	for name, value := range s.Environment {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// up starts the service, and again whenever it ends, until its health check passes.
func (s composeService) up(t *testing.T, command testenv.Command, args ...string) {
	probe, probeArgs := command, s.Healthcheck.Test[2:]
	if probe.Program = s.Healthcheck.Test[1]; s.Healthcheck.Test[0] == "CMD-SHELL" {
		probe.Program, probeArgs = "sh", []string{"-c", s.Healthcheck.Test[1]}
	}
	process := command.Start(t, args...)
	testenv.Eventually(t, fmt.Sprint("the health of ", s.Command), func() bool {
		if process.Exited() {
			process = command.Start(t, args...)
		}
		return probe.Run(t, probeArgs...).Code == 0
	})
}

// upAsPostgres first does what the image's entry point does with a new volume.
func (s composeService) upAsPostgres(t *testing.T, port int) {
	binaries, err := pgserver.Find(testenv.Dir(t))
	check(t, err)
	dir, err := os.MkdirTemp("", "compose") //nolint:usetesting // the server's user cannot reach the test's own folder
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	command := s.in(t, "sh", "PGDATA="+dir+"/data", fmt.Sprint("PGPORT=", port), "PATH="+binaries.Dir+":"+os.Getenv("PATH"))
	command.Dir = dir
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		check(t, err)
		id, err := strconv.Atoi(nobody.Uid)
		check(t, cmp.Or(err, os.Chown(dir, id, -1)))
		command.User = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
	}
	command.Output(t, "-ec", `echo "$POSTGRES_PASSWORD" >password
		initdb --username=postgres --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync
		echo "CREATE DATABASE $POSTGRES_DB" | postgres --single -F postgres`)
	command.Program = filepath.Join(binaries.Dir, s.Command[0])
	s.up(t, command, slices.Concat(s.Command[1:], []string{"-h", "127.0.0.1", "-k", dir})...)
}

func TestFullComposeServices(t *testing.T) {
	t.Parallel()
	natsServer := filepath.Join(testenv.Dir(t), "nats-server")
	testenv.Command{Program: "go", Dir: testenv.Root(t)}.Output(t, "build", "-o", natsServer, "github.com/nats-io/nats-server/v2")
	for profile, dotEnv := range map[string]map[string]string{
		"default": {},
		"s3":      {"BODIES": "s3://fetchmill/bodies", "S3_SECRET": "rye", "POSTGRES_PASSWORD": "oat", "NATS_TOKEN": "spelt", "FETCHMILL_TOKEN": "corn"},
	} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			services, ports := readCompose(t, dotEnv)
			if len(services) != len(ports) {
				t.Fatalf("the file has %d services, and this test knows %d", len(services), len(ports))
			}
			if s3 := services["s3"]; profile == "s3" {
				t.Cleanup(s3.in(t, "weed").Start(t, slices.Concat(s3.Command, weedOnLoopback(t, ports["s3"]))...).Kill)
			}
			services["postgres"].upAsPostgres(t, ports["postgres"])
			nats := services["nats"]
			nats.up(t, nats.in(t, natsServer), append(nats.Command, "--addr=127.0.0.1", fmt.Sprint("--port=", ports["nats"]))...)
			services["worker"].up(t, services["worker"].in(t, ""), slices.Concat(services["worker"].Command, anyLoopback)...)
			for _, name := range []string{"mcp", "api"} {
				services[name].up(t, services[name].in(t, ""), services[name].Command...)
			}

			run, page := services["mcp"].in(t, ""), pageURLs(pageSite(t, markdownPage), "a", 1)[0]
			run.Output(t, "enqueue", "--batch", "first", page)
			wantParts(t, run.Output(t, "get", "--raw", page), "Page /p/a/0\n")
			inBucket := run.Output(t, "sql", "SELECT 'in a bucket: ' || bool_and(pack IS NOT NULL) FROM fetchmill.body")
			wantPhrases(t, inBucket, fmt.Sprint("in a bucket: ", profile == "s3"))
			wantAnswer(t, http.StatusOK, `"first"`, fmt.Sprintf("http://127.0.0.1:%d/v1/batches/first", ports["api"]),
				"Authorization", "Bearer "+cmp.Or(dotEnv["FETCHMILL_TOKEN"], "change-me"))
		})
	}
}
