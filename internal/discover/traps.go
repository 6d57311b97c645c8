package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	maxLinkLength = 2048
	// maxEchoes is how many of a path's segments may repeat an earlier one: /go/go/tree/main/go/go has 3.
	maxEchoes = 3
	// maxNumberRun lets /2011/11/11/11/11/11 pass.
	maxNumberRun = 5
	// mirrorEchoes is how many entries of a folder must bear its ancestors' names for it to be a mirror.
	mirrorEchoes = 3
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

// mirrorFolders finds the folders that list their own ancestors as entries. A page with
// many relative links makes those at every level, and would branch long before any one path repeats.
func mirrorFolders(links []jobs.URL) map[string]bool {
	names := map[string][]string{}
	mirrors := map[string]bool{}
	for _, u := range links {
		folder, name := path.Split(strings.TrimSuffix(u.Path(), "/"))
		if name == "" || isNumber(name) || !strings.Contains(folder, "/"+name+"/") {
			continue
		}
		if parent := parentFolder(u); !mirrors[parent] && !slices.Contains(names[parent], name) {
			names[parent] = append(names[parent], name)
			mirrors[parent] = len(names[parent]) >= mirrorEchoes
		}
	}
	return mirrors
}

func parentFolder(u jobs.URL) string {
	folder, _ := path.Split(strings.TrimSuffix(u.Path(), "/"))
	return string(u[:len(u.Origin())+len(folder)])
}
