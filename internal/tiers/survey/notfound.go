package survey

import (
	"regexp"
	"strings"
	"sync"
)

// notFoundWords say "not found" or "does not exist" of a page, in the web's main languages.
const notFoundWords = `(?:(?:th(?:e|is|at) )?(?:requested )?(?:web ?)?(?:page|topic|file|article|product|item|content|post|document|resource|url) ` +
	`(?:you(?:.re| are| were) looking for |you requested )?` +
	`(?:(?:was |is )?not found|(?:can.?t|can ?not|could ?n.t|could not) be found|(?:does ?n.t|does not|no longer) exists?(?: yet| any ?more)?|has(?: not|n.t) been (?:created|written)(?: yet)?|(?:has been|was) (?:deleted|removed)|is no longer available)|` +
	`there is (?:currently )?no text (?:in|on) this page|dieses thema existiert (?:noch nicht|nicht mehr)|` +
	`not found|nothing (?:was )?found|no such page|(?:we )?(?:can.?t|can ?not|could ?n.t|could not) (?:seem to )?find (?:th(?:e|is|at)|your) page(?: you.{3,20})?|` +
	`(?:(?:die|diese) )?(?:\pL+ )?(?:seite|datei|artikel) (?:(?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?|existiert (?:leider |noch )?nicht(?: mehr)?)|nicht gefunden|` +
	`(?:(?:la|cette) )?page (?:demandée )?(?:(?:est )?introuvable|non trouvée|inexistante|n.existe (?:pas(?: encore)?|plus))|` +
	`(?:(?:la|esta|a) )?página (?:no (?:se ha )?encontrad[ao]|no existe|não (?:foi )?encontrada|não existe)|no se (?:ha encontrado|encontró|encuentra) la página|` +
	`este tema no existe(?: todavía)?|questa pagina non esiste ancora|эта страница ещё не создана|このトピックには文書が存在しません|该主题尚不存在|` +
	`(?:(?:la|questa) )?pagina (?:non trovata|non esiste|niet gevonden|nu a fost găsită)|(?:deze |de )?pagina bestaat niet(?: meer)?|` +
	`nie znaleziono strony|strona nie (?:została znaleziona|istnieje)|stránka nenalezena|stránka nebyla nalezena|` +
	`sidan (?:hittades inte|kunde inte hittas)|siden (?:blev ikke fundet|ble ikke funnet)|sivua ei löytynyt|az oldal nem található|sayfa bulunamadı|` +
	`страница не найдена|страница не существует|сторінк[ау] не знайдено|η σελίδα δεν βρέθηκε|halaman tidak ditemukan|không tìm thấy trang|` +
	`الصفحة غير موجودة|पेज नहीं मिला|पृष्ठ नहीं मिला|ไม่พบหน้า\S*|` +
	`(?:お探しの|指定された)?ページ[がは]見つかりません(?:でした)?|(?:您访问的|您要找的|该)?(?:页面|网页|頁面|網頁)(?:未找到|不存在|没有找到|找不到)了?|找不到(?:该|此)?(?:页面|网页|頁面|網頁)|` +
	`(?:요청하신 )?페이지를 찾을 수 없(?:습니다|음))`

var notFound = verdict{
	line: sync.OnceValue(func() *regexp.Regexp { return wholeLine(`404`, notFoundWords) }),
	plea: sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)sorry|oops|apolog|looking for|you requested|requested (?:url|page)|(?:may|might) have (?:been )?(?:moved|removed|deleted)|` +
			`we (?:can.?t|can ?not|could ?n.t|could not)|home ?page|go (?:back|home)|try (?:a |the |using |our )*search|check the (?:url|address)|nothing was found|` +
			`followed a link|you (?:can|may) (?:create|search for)|create (?:it|this page)|einem link|un lien|un enlace|` +
			`leider|startseite|gesuchte|angeforderte|désolé|accueil|cherchez|demandée|sentimos|busca|inicio|desculpe|procura|inicial|spiacenti|cercando|` +
			`helaas|zoekt|niestety|przepraszamy|szukasz|tyvärr|startsida|üzgünüz|aradığınız|сожалению|извините|главную|お探し|申し訳|トップページ|抱歉|首页|首頁|访问的|죄송|요청하신`)
	}),
}

// IsNotFound reports whether the page only says that what was asked for does not exist.
func (p *Page) IsNotFound() bool { return p.says(notFound) || p.isRouterNotFound() }

// IsNotFoundText is IsNotFound for Markdown or plain text, whose first line stands for its heading.
func IsNotFoundText(text string) bool {
	if len(text) >= plenty || strings.Contains(text, "```") {
		return false
	}
	heading, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	isBareNumber := strings.TrimSpace(heading) == "404" || strings.ContainsAny(heading, `{["<`) // data
	return !isBareNumber && notFound.isIn("", heading, []string{rest}, countLetters(rest))
}
