package classify

import "strings"

// role is a set of the kinds of thing that an element's names call it.
type role uint8

const (
	comments role = 1 << iota
	teasers
	furniture
	promotion
	byline
	body
	callOut
)

var roleWords = map[role]string{
	comments:  "comment comments commentlist disqus respond replies kommentar kommentare commentaires comentarios commenti",
	teasers:   "related recommended recommendations popular trending teaser teasers outbrain taboola recirc recirculation relatedposts yarpp similar upnext",
	furniture: "nav navbar navigation menu sidebar footer breadcrumb breadcrumbs pagination masthead toolbar",
	promotion: "ad ads advert advertisement promo newsletter subscribe signup cookie cookies consent share sharing sharedaddy social popup modal banner",
	byline:    "author byline meta date tags caption credit bio",
	body:      "article entry story prose markdown richtext rte wysiwyg",
	callOut:   "admonition callout note warning tip caution footnote footnotes",
}

// knownWords finds a word's role by its bucket, with the full hash to rule out the bucket's other words.
var knownWords = func() (table struct {
	roles  [Buckets]role
	hashes map[uint32]role
},
) {
	table.hashes = make(map[uint32]role)
	for r, words := range roleWords {
		for word := range strings.FieldsSeq(words) {
			hash := hashOf(hashStart, word)
			table.roles[bucket(hash)], table.hashes[hash] = r, r
		}
	}
	return table
}()

// describesState reports whether a class says what an element has or is filed under, and not what it is:
// has-sidebar, tag-social.
func describesState(class string) bool {
	if dash := strings.IndexByte(class[:min(len(class), len("category-"))], '-'); dash > 0 {
		switch class[:dash] {
		case "has", "no", "with", "without", "tag", "category", "topic", "enable", "show", "hide":
			return true
		}
	}
	return false
}
