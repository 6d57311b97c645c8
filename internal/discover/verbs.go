package discover

import (
	"slices"
	"strings"
	"unicode"
)

// force is how surely some words name an action.
type force int

const (
	noVerb force = iota
	// weakVerb also names pages, as "archive" and "install" do.
	weakVerb
	strongVerb
)

var (
	strongVerbs = wordSet(`delete del destroy remove erase purge trash untrash undelete restore revert rollback edit modify rename
		approve unapprove disapprove reject spam unspam ban unban suspend revoke publish unpublish activate deactivate enable disable
		toggle subscribe unsubscribe unwatch unfollow unstar unlike unpin unlock unblock unarchive unassign upvote downvote reopen
		uninstall impersonate discard dismiss regenerate resend
		löschen loeschen entfernen bearbeiten freigeben supprimer effacer modifier éditer approuver eliminar borrar editar aprobar
		excluir apagar remover elimina modifica verwijder verwijderen bewerk bewerken usuń edytuj radera redigera sil düzenle
		удалить редактировать изменить править одобрить 削除 編集 承認 删除 编辑 刪除 編輯 批准 삭제 편집 수정`)
	weakVerbs = wordSet(`add new create save update set switch change reset clear empty flush cancel close resolve complete finish
		accept decline confirm deny mark flag report vote like star watch follow bookmark pin lock block hide unhide mute archive move
		copy clone duplicate merge assign claim join leave send submit install upgrade import sync run restart stop retry rebuild
		promote demote upload checkout buy pay reply quote`)
	// objects are what a control acts on, and fillers the other words that its label may have.
	objects = wordSet(`page post comment reply topic thread message entry item file attachment image user account profile project
		issue ticket task note record row draft article document link tag cart basket wishlist favorites favourites theme plugin
		language lang cache password order source section id all selected read unread spam done`)
	fillers = wordSet(`this my to as from now permanently it new`)
)

// forceOf judges a phrase that is a verb and no more than its objects, in any order: "delete", "add-to-cart", "commentDelete".
func forceOf(words []string) (found force) {
	for _, word := range words {
		own := forceOfWord(word)
		if own == noVerb && !objects[word] && !fillers[word] {
			return noVerb
		}
		found = max(found, own)
	}
	return found
}

// forceOfWord also reads a verb that is run together with its object, as in "approvecomment".
func forceOfWord(word string) force {
	const shortestVerb, longestWord = 3, 24
	switch {
	case strongVerbs[word]:
		return strongVerb
	case weakVerbs[word]:
		return weakVerb
	case len(word) > longestWord:
		return noVerb
	}
	for cut := shortestVerb; cut < len(word)-shortestVerb; cut++ {
		if objects[word[cut:]] {
			return forceOfWord(word[:cut])
		}
	}
	return noVerb
}

// hasVerb reports whether a short phrase begins or ends with a verb of at least this force, whatever else it says.
func hasVerb(words []string, least force) bool {
	const longest = 4
	return len(words) > 0 && len(words) <= longest && max(forceOfWord(words[0]), forceOfWord(words[len(words)-1])) >= least
}

// wordsOf splits a name or a label at all but letters, and where a capital follows a small letter. The words are in lower case.
func wordsOf(text string) (words []string) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start, afterSmall := 0, false
		for i, r := range part {
			if afterSmall && unicode.IsUpper(r) {
				words, start = append(words, strings.ToLower(part[start:i])), i
			}
			afterSmall = unicode.IsLower(r)
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

// titleWords make a heading of a verb, as in "Delete a row" and "The delete operator".
var titleWords = wordSet(`a an how about statement statements operator command method function clause keyword key syntax query reference`)

// readsAsTitle reports whether a link's text names a subject: "DELETE", "Deleting rows", "delete()".
func readsAsTitle(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	isShouted := first != strings.ToLower(first) && first == strings.ToUpper(first)
	return isShouted || strings.Contains(text, "()") || slices.ContainsFunc(wordsOf(text), func(word string) bool {
		stem, isGerund := strings.CutSuffix(word, "ing")
		return titleWords[word] || isGerund && (strongVerbs[stem] || strongVerbs[stem+"e"])
	})
}
