package fetch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestDirectivesForOthersAreLeftOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names, directives := []string{"", "FetchMill: ", "otherbot: "}, []string{"noindex", "nofollow", "noai"}
	for range 200 {
		var items, want []string
		forUs := true
		for range 1 + random.IntN(6) {
			name, directive := names[random.IntN(len(names))], directives[random.IntN(len(directives))]
			if forUs = name == names[1] || name == "" && forUs; forUs {
				want = append(want, directive)
			}
			if items = append(items, name+directive); random.IntN(3) == 0 {
				items = append(items, "max-snippet: 20")
			}
		}
		if got := directivesForUs(strings.Join(items, ", ")); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", items, got, want)
		}
	}
}
