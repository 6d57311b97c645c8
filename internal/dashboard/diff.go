package dashboard

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// diffBlock is a run of lines of one kind. Every second of its parts is words that the other version lacks.
type diffBlock struct {
	Kind  diffKind
	Parts []string
}

type diffKind string

const (
	diffSame    diffKind = "same"
	diffAdded   diffKind = "added"
	diffRemoved diffKind = "removed"
	diffHunk    diffKind = "hunk"
)

var diffKinds = map[byte]diffKind{' ': diffSame, '+': diffAdded, '-': diffRemoved, '@': diffHunk}

// diffBlocks reads a unified diff, and marks the words that differ where some lines replace others.
func diffBlocks(unified string) (blocks []diffBlock) {
	_, hunks, _ := strings.Cut(unified, "\n@")
	for line := range strings.Lines(hunks) {
		kind, text := diffKinds[line[0]], line[1:]
		if len(blocks) == 0 || kind == diffHunk {
			kind, text = diffHunk, "⋯"
		}
		if len(blocks) == 0 || blocks[len(blocks)-1].Kind != kind {
			blocks = append(blocks, diffBlock{Kind: kind})
		}
		last := &blocks[len(blocks)-1]
		last.Parts = append(last.Parts, text)
	}
	for i := range blocks {
		blocks[i].Parts = []string{strings.Join(blocks[i].Parts, "")}
		if blocks[i].Kind == diffAdded && blocks[i-1].Kind == diffRemoved {
			blocks[i-1].Parts, blocks[i].Parts = markWords(blocks[i-1].Parts[0], blocks[i].Parts[0])
		}
	}
	return blocks
}

// token is a word or any other character. Scripts that have no spaces go by character.
var token = regexp.MustCompile(`(?s)(?:[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\p{N}\p{M}])+|.`)

func markWords(before, after string) (removed, added []string) {
	old, current := token.FindAllString(before, -1), token.FindAllString(after, -1)
	var oldAt, currentAt int
	for _, d := range lcs.DiffLines(old, current) {
		removed = append(removed, strings.Join(old[oldAt:d.Start], ""), strings.Join(old[d.Start:d.End], ""))
		added = append(added, strings.Join(current[currentAt:d.ReplStart], ""), strings.Join(current[d.ReplStart:d.ReplEnd], ""))
		oldAt, currentAt = d.End, d.ReplEnd
	}
	return append(removed, strings.Join(old[oldAt:], "")), append(added, strings.Join(current[currentAt:], ""))
}
