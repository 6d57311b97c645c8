package discover

import (
	"path"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// A LeadKind says how likely a link is to bring new text, by where it was found. Leads store the number.
type LeadKind uint8

// The kinds of lead, likeliest first.
const (
	// LeadSure is always followed: a given URL, a listing's entry, and a plain link or the next page from a page with new text.
	LeadSure LeadKind = iota
	// LeadListed is an item of a list on a page that is new or sure, or the next page of a list that is no copy.
	LeadListed
	// LeadPlain has no query, date or hash, and is on a page with nothing new.
	LeadPlain
	// LeadStep is the next page after one that repeats an earlier one.
	LeadStep
	// LeadDoubtful is any other link on a page with new text, and LeadStale on one without.
	LeadDoubtful
	LeadStale
	// LeadView sorts, filters or formats its page.
	LeadView
	// LeadTool is about its page, as its history and its source are, or is in one state of a whole tree.
	LeadTool
	// LeadRemote is a view of a view, a view or a tool of a page with nothing new, or lies further among such pages.
	// A host has one ledger for all.
	LeadRemote
	// LeadTwin is on the start's host with or without www., and shows whether that is a site of its own.
	LeadTwin
)

// A Lead names the links of one kind and pattern on a site. They share a Ledger. Jobs store the number.
type Lead int32

const (
	kindBits = 4
	// despiteNoFollow marks a nofollow link that was followed. Its page's are followed too.
	despiteNoFollow Lead = 1 << kindBits
	// mayBeBackstage marks a link that looks like one to a site's tools.
	mayBeBackstage Lead = 1 << (kindBits + 1)
	// patternBits bounds a site's ledgers. Patterns that meet in them share one.
	patternBits = 20
	// labelGroups bounds the ledgers among which the texts of links divide one pattern.
	labelGroups = 256
)

func newLead(kind LeadKind, pattern string) Lead {
	return Lead(mix(hashOf(pattern), 0)>>(64-patternBits))<<(kindBits+2) | Lead(kind)
}

// Kind returns the kind of the lead.
func (l Lead) Kind() LeadKind { return LeadKind(l & (1<<kindBits - 1)) }

// IsSure reports whether the lead is followed whatever it brings, and so has no Ledger.
func (l Lead) IsSure() bool { return l.Kind() == LeadSure }

// MayBeBackstage reports whether its links look like those to a site's tools.
func (l Lead) MayBeBackstage() bool { return l&mayBeBackstage != 0 }

// Lead says under which ledger the link is followed.
func (l *Link) Lead() Lead {
	lead := l.backstageLead()
	switch from := l.From; {
	case l.isTwin:
		lead = newLead(LeadTwin, l.URL.Authority())
	case lead.MayBeBackstage():
	case from.Novelty == Novel, from.Novelty <= Unread, from.Depth == 0, from.Novelty == Unindexed && l.isSure():
		lead = l.leadFromNewText()
	default:
		lead = l.leadFromOldText()
	}
	if l.Marks.Has(fetch.LinkNoFollow) {
		lead |= despiteNoFollow
	}
	return lead
}

func (l *Link) isSure() bool { return l.IsOrdinary() || l.isStep() }

// leadFromNewText trusts much, since a site has only so many pages with new text.
func (l *Link) leadFromNewText() Lead {
	if l.isSure() {
		return Lead(LeadSure)
	}
	pattern := l.pattern()
	// "Edit" and "History" are kinds of page, each with a ledger. A title in running text is alone in its own.
	label := " " + strconv.Itoa(int(labelOf(l.Text)%labelGroups))
	switch {
	case l.staysInTree():
		tree, _, _ := strings.Cut(pattern, hashedTree)
		return newLead(LeadTool, tree)
	case l.pointsIntoPage():
		return newLead(LeadDoubtful, pattern)
	case l.isListed():
		return newLead(LeadListed, pattern)
	case l.isAboutPage():
		return newLead(LeadTool, l.URL.Authority()+label)
	case l.isView() && l.From.Lead.Kind() == LeadView:
		return newLead(LeadRemote, l.URL.Authority())
	case l.isView():
		return newLead(LeadView, l.shape()+queryShape(l.changes()))
	case l.isVariant():
		return newLead(LeadDoubtful, l.shape()+"&"+queryShape(l.changes()))
	default:
		return newLead(LeadDoubtful, pattern+label)
	}
}

// leadFromOldText keeps to few ledgers, since pages with nothing new lead to more of their kind without end.
func (l *Link) leadFromOldText() Lead {
	pattern, isStep := l.pattern(), l.isStep()
	switch {
	case isStep && l.From.Novelty == Rearranged:
		return newLead(LeadListed, Pattern(l.URL))
	case isStep && (!l.isPlain() || withoutDigits(l.URL) == withoutDigits(l.From.URL)):
		return newLead(LeadStep, pattern)
	case l.staysInTree(), l.isRemote() && !l.isListed():
		return newLead(LeadRemote, l.URL.Authority())
	case l.From.Lead.IsSure() && l.isListed() && !l.pointsIntoPage():
		return newLead(LeadListed, pattern)
	case l.isPlain(), isNumbered(pattern):
		return newLead(LeadPlain, l.branch())
	default:
		return newLead(LeadStale, pattern)
	}
}

func (l *Link) isRemote() bool {
	isFar := l.From.Lead.Kind() >= LeadStale && len(paramsOf(l.URL)) > 1
	return isFar || l.isAboutPage() || l.isVariant()
}

// isNumbered reports whether a pattern has no more than ids.
func isNumbered(pattern string) bool {
	_, shape, _ := strings.Cut(pattern, "/")
	return !strings.ContainsAny(shape, "?&:") && !strings.Contains(shape, anyHash) && !strings.Contains(shape, anyDate) &&
		!calendarWord.MatchString(shape)
}

// branch is the pattern of a plain link: a file's folder, or else the first folder below the start's and the number of steps.
func (l *Link) branch() string {
	p := l.URL.Path()
	if folder, name := path.Split(p); pageExtensions[path.Ext(name)] {
		return l.URL.Authority() + pathShape(folder, "")
	}
	top, below, isBelow := strings.Cut(strings.Trim(strings.TrimPrefix(p, l.From.folder), "/"), "/")
	if !isBelow {
		top = ""
	}
	return l.URL.Authority() + "/" + pathShape(top, "") + strings.Repeat("/"+anyName, strings.Count(below, "/"))
}

// labelOf hashes the text of a link, without its numbers and dates.
func labelOf(text string) (hash uint64) {
	words, _ := readSentence(nil, text)
	for i, w := range words {
		if !w.hasDigit && !tellsTime(words, i) {
			hash = mix(hash, w.hash)
		}
	}
	return hash
}
