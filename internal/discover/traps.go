package discover

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	maxLinkLength = 2048
	// maxEchoes is how many of a path's segments may repeat an earlier one: /go/go/tree/main/go/go has 3.
	maxEchoes = 3
	// maxNumberRun lets /2011/11/11/11/11/11 pass.
	maxNumberRun = 5
	// mirrorEntries is how many entries a mirror has at least. With fewer, maxEchoes ends it soon enough.
	mirrorEntries = 3
)

// repeats reports whether u has grown by repeating itself, as relative links on a catch-all page make it.
func repeats(root, u jobs.URL) bool {
	return echoes(u.Path()) > maxEchoes+echoes(root.Path()) || queryRepeats(queryOf(u))
}

// echoes counts the segments that repeat an earlier one. Numbers do so in dates and versions, and get more room.
func echoes(p string) int {
	var buf [16]string
	seen := buf[:0]
	words, numbers := 0, strings.Count(p, "//")
	for segment := range strings.SplitSeq(p, "/") {
		switch {
		case segment == "":
		case !slices.Contains(seen, segment):
			seen = append(seen, segment)
		case isNumber(segment):
			numbers++
		default:
			words++
		}
	}
	return words + max(0, numbers-(maxNumberRun-maxEchoes))
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// queryRepeats finds a parameter that each page appends again, and a return address nested in itself.
func queryRepeats(query string) bool {
	if query == "" {
		return false
	}
	if strings.Contains(query, "%252525") || strings.Count(query, "?")+strings.Count(query, "%3F")+strings.Count(query, "amp;") > maxEchoes {
		return true
	}
	params := strings.Split(query, "&")
	slices.Sort(params)
	return len(params)-len(slices.Compact(params)) >= maxEchoes
}

// mirrorFolders finds the folders that hold their own and their parent's name among several entries,
// and have no sibling in the links. A catch-all page with relative links makes those at every level,
// and would branch into thousands long before any one path repeats.
func mirrorFolders(root jobs.URL, links []jobs.URL) map[string]bool {
	if !slices.ContainsFunc(links, func(u jobs.URL) bool { return len(u) <= maxLinkLength && echoes(u.Path()) > 0 }) {
		return nil
	}
	paths, entries := map[string]bool{}, map[string]int{}
	for _, u := range links {
		for folder, entry := range steps(u) {
			if !paths[entry] {
				paths[entry] = true
				entries[folder]++
			}
		}
	}
	mirrors := map[string]bool{}
	for folder, n := range entries {
		parent := path.Dir(folder)
		holds := func(name string) bool { return !isNumber(name) && paths[folder+"/"+name] }
		if n >= mirrorEntries && entries[parent] == 1 && holds(path.Base(folder)) && holds(path.Base(parent)) &&
			!strings.HasPrefix(root.Path(), folder+"/") {
			mirrors[folder] = true
		}
	}
	return mirrors
}

func isInside(folders map[string]bool, u jobs.URL) bool {
	if len(folders) == 0 {
		return false
	}
	for folder := range steps(u) {
		if folders[folder] {
			return true
		}
	}
	return false
}

// steps yields each folder on the way down a path, with the path of its next entry: /a with /a/b.
func steps(u jobs.URL) iter.Seq2[string, string] {
	p := strings.TrimSuffix(u.Path(), "/")
	return func(yield func(folder, entry string) bool) {
		for start, end := 0, 1; end <= min(len(p), maxLinkLength); end++ {
			if end == len(p) || p[end] == '/' {
				if !yield(p[:start], p[:end]) {
					return
				}
				start = end
			}
		}
	}
}
