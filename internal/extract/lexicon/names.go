package lexicon

import (
	"slices"
	"strings"
)

// The words in ids and classes, by the kind of part that they name.
var (
	Comments = list(`comment, comments, commentlist, disqus, respond, replies, kommentar, kommentare, commentaires, comentarios, commenti
		komentarze, komentarz, reacties, pinglun`)
	Teasers = list(`related, recommend, recommended, recommendations, popular, trending, teaser, teasers, outbrain, taboola, recirc
		recirculation, relatedposts, yarpp, similar, upnext, mostread, tuijian, xgxw`)
	Furniture = list(`nav, navbar, navigation, menu, sidebar, footer, breadcrumb, breadcrumbs, pagination, masthead, toolbar`)
	Promotion = list(`ad, ads, advert, advertisement, promo, newsletter, subscribe, signup, cookie, cookies, consent, share, sharing
		sharedaddy, social, popup, modal, banner, noprint`)
	Byline  = list(`author, byline, meta, date, tags, caption, credit, bio`)
	Body    = list(`article, entry, story, prose, markdown, richtext, rte, wysiwyg`)
	CallOut = list(`admonition, callout, note, warning, tip, caution, footnote, footnotes`)

	// Forums are parts of the name of a site, or of its software, on which the replies are the content.
	Forums = list(`forum, bbs, discuss, discuz, discourse, bulletin board, vbulletin, phpbb, 论坛, 論壇, форум`)

	// Panels are hidden until a reader opens them to read on. Interruptions are hidden too, but break into the page or repeat it.
	Panels = list(`accordion, tab-, tabs, tabpanel, tabcontent, faq, answer, collaps, toggle, spoiler, expand
		read-more, readmore, show-more`)
	Interruptions = slices.Concat(popups, list(`toast, alert, error, success, template, loading, mobile, raw-`))

	popups   = list(`modal, dialog, popup, popover, overlay, lightbox, tooltip, menu`)
	gadgets  = list(`chat, map, year, clock`)
	controls = list(`cart, form, forms, search, button, btn, like, likes, drawer, dropdown, subscri, video, player, slider, carousel
		reviews, toc, tip, nav, footer`)
	unseen = list(`hide, hidden, sr-only, screen-reader, screenreader, d-none`)
	frame  = list(`header, footer, nav, navbar, navigation, topbar, sidebar, banner, contentinfo, dialog, masthead
		cookie-banner, cookie-consent, cookie-notice, skip-link`)

	gadgetNames = namesOf(Comments, Promotion, popups, gadgets)
	widgetNames = namesOf(Comments, Promotion, popups, Teasers, controls, unseen, Stems{"chat"})
)

// wholeWords are also parts of other words, as in "header", "platform" and "previews".
var wholeWords = list(`ad, ads, cart, form, forms, hide, tip, nav, toc, like, likes, reviews, respond`)

// names are the words for one kind of part: those that count anywhere in a name, and those that count only by themselves.
type names struct{ stems, words Stems }

func namesOf(groups ...Stems) (n names) {
	for _, word := range slices.Concat(groups...) {
		if slices.Contains(wholeWords, word) {
			n.words = append(n.words, word)
		} else {
			n.stems = append(n.stems, word)
		}
	}
	return n
}

func (n names) in(text string) bool {
	text = strings.ToLower(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(n.words, word) {
			return true
		}
	}
	return n.stems.InExactly(text)
}

// NamesGadget reports whether an id is that of something that a script fills, and that is never a page's content.
func NamesGadget(id string) bool { return gadgetNames.in(id) }

// NamesWidget reports whether ids and classes are those of what stands beside a page's content, or is hidden by a style sheet.
func NamesWidget(names string) bool { return widgetNames.in(names) }

// NamesFrame reports whether one id, class or role is a usual name for what surrounds the text of every page.
func NamesFrame(name string) bool {
	return slices.Contains(frame, strings.TrimPrefix(strings.TrimPrefix(name, "site-"), "global-"))
}
