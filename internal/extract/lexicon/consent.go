package lexicon

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

//nolint:misspell // they are not all English
var (
	cookies = list(`cookie, tracking, traceurs, çerez, ciastecz, eväste, kakor, informasjonskaps, sütik, куки, クッキー, 쿠키`)
	// Tracking names what a request for consent is about.
	Tracking = slices.Concat(cookies, list(`personal data, personenbezogen, données personnelles, datos personales, dados pessoais
		dati personali, persoonsgegevens, danych osobowych`))
	// ConsentTopics are found in such a request, and seldom in other text.
	ConsentTopics = slices.Concat(cookies, list(`consent, consenso, einwillig, toestemming, samtyck
		legitimate interest, berechtigtes interesse, vendors`))
	// ConsentText is all that may show a sentence to be part of such a request.
	ConsentText = slices.Concat(Tracking, ConsentTopics, Stems{" ads"}, list(`consens, privac, privat, personali, partner, partenaire
		socios
		parceiros, advertis, publici, pubblicit, advertent, reklam, werbung, anzeigen, anuncios, anúncios, accept, akzept, acept
		aceit, accett
		reject, ablehn, refus, rechaz, zustimm, datenschutz, confidentialit, zgod, audience, соглас, реклам, 同意, 広告, 广告, 동의`))
	// ConsentNames are parts of the id or class of its box.
	ConsentNames = list(`cookie, consent, gdpr, cmp, vendor, purposes`)
	// ConsentBoxNames tell that box from a section about cookies.
	ConsentBoxNames = list(`banner, bar, notice, popup, modal, dialog, overlay, manager, preference, vendor, purposes`)

	// Dialogs are parts of the name of a box that may be one, whatever else it is called.
	Dialogs = list(`modal, popup, dialog`)

	// A label that accepts starts with one of acceptFirst, or has one of acceptLast, from languages that put the verb last.
	acceptFirst = list(`accept, agree, allow, consent, got it, akzeptier, zustimm, stimme zu, einverstanden, erlauben, annehmen, autoriser
		acept, aceit, concordo, permitir, accett, acconsent, akkoord, toestaan, akceptuj, zaakceptuj, zgadzam, godkänn, godta, tillad
		hyväksy
		souhlas, přijmout, elfogad, принять, принимаю, соглас`)
	acceptLast = list(`kabul, 同意, 接受, 許可, 동의, 수락`)
	answers    = slices.Concat(acceptFirst, acceptLast, list(`reject, decline, understand, save, confirm, verstanden, ablehn, accord, refus
		rechaz, entendido`))

	acceptLabel = sync.OnceValue(func() *regexp.Regexp {
		const lead = `^[^\pL]*(?:(?:yes|ja|oui|sí|sim|i|ich|alle[sn]?|tout|cookies)[ ,]+)*(?:j.)?`
		return regexp.MustCompile(`(?i)` + lead + either(acceptFirst, Stems{`ok\b`}) + `|` + either(acceptLast))
	})
)

// Accepts reports whether a control with this label gives consent.
func Accepts(label string) bool { return acceptLabel().MatchString(label) }

// Answers reports whether a control with this label may answer a request for consent, either way.
func Answers(label string) bool { return strings.EqualFold(label, "ok") || answers.In(label) }
