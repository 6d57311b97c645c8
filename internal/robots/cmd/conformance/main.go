// Command conformance checks package robots against a file of cases, and lists the misses.
//
// The file is the correctness set of google/robotstxt-spec-test as JSON Lines, with the fields of testCase.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/fetchmill/fetchmill/internal/robots"
	"github.com/fetchmill/fetchmill/jobs"
)

// anyRoot is what the cases mean by an empty URL.
const anyRoot jobs.URL = "http://example.com/"

type testCase struct {
	Group   string `json:"group"`
	File    []byte `json:"robots_base64"`
	URL     string `json:"url"`
	Agent   string `json:"agent"`
	Allowed bool   `json:"allowed"`
	Kind    string `json:"kind"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: conformance CASES.jsonl")
	}
	cases, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := report(os.Stdout, cases); err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
}

func report(out io.Writer, cases io.Reader) error {
	passed, total := 0, 0
	for decoder := json.NewDecoder(cases); decoder.More(); {
		total++
		var c testCase
		if err := decoder.Decode(&c); err != nil {
			return fmt.Errorf("case %d: %w", total, err)
		}
		u, failure := anyRoot.Resolve(c.URL)
		if failure != nil {
			fmt.Fprintf(out, "case %d (%s, %s): %s\n", total, c.Group, c.Kind, failure.Message)
			continue
		}
		if allowed := robots.Parse(c.File, c.Agent).Check(u) == nil; allowed != c.Allowed {
			fmt.Fprintf(out, "case %d (%s, %s): %q for %q: allowed is %t, want %t\n\t%.300q\n",
				total, c.Group, c.Kind, c.URL, c.Agent, allowed, c.Allowed, c.File)
			continue
		}
		passed++
	}
	_, err := fmt.Fprintf(out, "%d of %d cases pass\n", passed, total)
	return err
}
