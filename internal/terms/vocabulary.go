package terms

import "strings"

// maxVocabulary bounds the words that are remembered between groups of pages, and so their memory to about 15 MB.
const maxVocabulary = 100_000

// Vocabulary remembers the stems of words, so that the database is asked for each only once. The zero value is empty.
type Vocabulary struct {
	// Unknown has the words whose stems the caller is to fill in.
	Unknown   []*Word
	languages map[string]map[string]*Word
	size      int
}

// Word is a folded word of a language.
type Word struct {
	Language, Text string
	// Stem is that of the word without its accents, and Hash is fetchmill.stem_hash of that.
	Stem string
	Hash int64
	// AccentedStem is set if the word, with its accents, has another stem.
	AccentedStem string
}

// Tidy ends a group of pages. It forgets all words if they are too many, or if some were left unknown.
func (v *Vocabulary) Tidy() {
	if v.size > maxVocabulary || len(v.Unknown) > 0 {
		*v = Vocabulary{}
	}
}

func (v *Vocabulary) of(language string) map[string]*Word {
	if v.languages == nil {
		v.languages = map[string]map[string]*Word{}
	}
	if v.languages[language] == nil {
		v.languages[language] = map[string]*Word{}
	}
	return v.languages[language]
}

func (v *Vocabulary) add(language, text string) *Word {
	word := &Word{Language: language, Text: strings.Clone(text)} // a slice would keep its page in memory
	v.languages[language][word.Text], v.Unknown = word, append(v.Unknown, word)
	v.size++
	return word
}
