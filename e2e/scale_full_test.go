//go:build full

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

var (
	scalePages    = flag.String("scale.pages", "10000,100000", "the sizes at which BenchmarkScale times its corpus, smallest first")
	scaleDatabase = flag.String("scale.database", "", "superuser's URL of a database in which BenchmarkScale keeps its corpus between runs")
	scaleOnly     = flag.String("scale.only", "", "regular expression for the names of the steps to time")
)

// A scaleStep is one use of a feature. Its prepare, if it has one, comes before each try and is not timed.
type scaleStep struct {
	name        string
	prepare, do func()
}

// scaleCost is the time until the answer, and the CPU time that Postgres took meanwhile.
type scaleCost struct{ wait, postgres time.Duration }

// postgresCPU adds the time of the server's processes to that of those that have ended, which Linux counts in steps of 10 ms.
func (f *fleet) postgresCPU() time.Duration {
	time.Sleep(30 * time.Millisecond) // for those that are ending
	return time.Duration(f.count(`
		SELECT (SELECT sum(split_part(pg_read_file(format('/proc/%s/schedstat', pid), 0, 99, true), ' ', 1)::bigint)
		        FROM pg_stat_activity WHERE datname IS NOT NULL AND pid <> pg_backend_pid())::bigint
		       + (stat[16]::bigint + stat[17]::bigint) * 10000000
		FROM string_to_array(pg_read_file(format('/proc/%s/stat', split_part(pg_read_file('postmaster.pid'), E'\n', 1))), ' ') AS stat`))
}

// measure returns the quickest of three tries, or the first if that takes seconds.
func (f *fleet) measure(step scaleStep) scaleCost {
	var tries []scaleCost
	for len(tries) == 0 || len(tries) < 3 && tries[0].wait < 3*time.Second {
		if step.prepare != nil {
			step.prepare()
		}
		used, began := f.postgresCPU(), time.Now()
		step.do()
		tries = append(tries, scaleCost{time.Since(began), f.postgresCPU() - used})
	}
	return slices.MinFunc(tries, func(a, b scaleCost) int { return cmp.Compare(a.wait, b.wait) })
}

// BenchmarkScale times each feature through each of its faces, as a corpus grows. Run it with -benchtime 1x -timeout 0. It needs Linux.
func BenchmarkScale(b *testing.B) {
	database := *scaleDatabase
	if database == "" {
		database = testenv.StartPostgres(b).URL
	}
	f := fleetOn(b, database, testenv.NATS(b))
	f.worker("--embed-url", testweb.NewEmbedder(b).URL, "--embed-model", "large")
	api := serveAPI(f, "--site-rpm", "0")
	if f.count(`SELECT count(to_regclass('filled'))`) == 0 {
		f.fetchModels(api)
	}
	only := regexp.MustCompile(*scaleOnly)
	for size := range strings.SplitSeq(*scalePages, ",") {
		pages, err := strconv.Atoi(size)
		check(b, err)
		f.fill(pages)
		fmt.Printf("%9s %9s   at %d pages\n", "ms", "Postgres", pages)
		for _, step := range newScaleSteps(f, api) {
			if only.MatchString(step.name) {
				cost := f.measure(step)
				fmt.Printf("%9d %9d   %s\n", cost.wait.Milliseconds(), max(0, cost.postgres.Milliseconds()), step.name)
			}
		}
	}
}
