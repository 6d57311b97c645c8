package lexicon

import (
	"encoding/json"
	"regexp"
	"sync"
)

// These are regular expressions, in the syntax of Patterns.
//
//nolint:misspell // they are not all English
var (
	failures = Stems{
		`something (?:went|has gone|is) wrong`, `(?:an|unexpected|application|network|server|unknown) error`, `error (?:has )?occurred`,
		`^\W*error\b\W*(?:$|\d|:|loading|fetching)`, `(?:failed|unable) to (?:load|fetch|connect|retrieve|get)`, `request failed`,
		`(?:could ?n.t|could not|can.?t|cannot) (?:be )?(?:load|fetch|connect|reach)`, `try again`, `too many requests`, `rate limit exceeded`,
		`(?:service|temporarily|currently) unavailable`, `^\W*o+ps\W*$`, `client-side exception`,
		`schief ?gelaufen`, `fehler (?:ist )?aufgetreten`, `nicht geladen werden`, `später (?:erneut|noch)`,
		`une erreur (?:est|s.est)`, `réessayer`,
		`algo (?:salió|ha ido|deu) (?:mal|errado)`, `(?:producido|ocurrió) un error`, `ocorreu um erro`, `inténtalo de nuevo`, `tente novamente`,
		`verificato un errore`, `andato storto`, `iets (?:mis|fout)`, `wystąpił błąd`, `пошло не так`, `произошла ошибка`,
		`エラーが発生`, `出错了`, `加载失败`, `发生错误`, `오류가 발생`,
	}
	more = Stems{
		`(?:load|show|view|see|display) (?:\d+ )?(?:more|older|earlier|next)(?: [\p{L}\d]+){0,2}`, `(?:load|show) all(?: [\p{L}\d]+){0,2}`,
		`(?:more|older) (?:results|posts|articles|stories|items|news|products|entries|rows)`,
		`(?:mehr|weitere|ältere)(?: \p{L}+)? (?:laden|anzeigen)`, `(?:voir|afficher|charger) (?:plus|davantage)(?: d.{1,20})?`,
		`(?:ver|cargar|mostrar|carregar) (?:más|mais)(?: \p{L}+)?`, `(?:carica|mostra) (?:altr[oie]|di più)(?: \p{L}+)?`,
		`meer (?:laden|tonen)`, `(?:laad|toon) meer`, `(?:pokaż|wczytaj|załaduj) więcej`, `(?:visa|ladda) (?:fler|mer)`,
		`daha fazla (?:yükle|göster)`,
		`(?:показать|загрузить) (?:ещ[её]|больше)`, `もっと(?:見る|読み込む)`, `さらに(?:表示|読み込む)`, `(?:加载|查看|显示|載入)更多`, `더 ?보기`,
	}
	// loads tell a button that fetches more from one that unfolds what the page has.
	loads = list(`load, older, more results, laden, ältere, charger, cargar, carregar, carica
		laad, wczytaj, ladda, yükle, загруз, 読み込, 加载`)
	notContent = list(`comment, replies, kommentar, option, filter, action, credit, fund, money, balance`)
	next       = list(`next, weiter, nächste, suivant, suivante, siguiente, próxima, próximo, seguinte, successivo, successiva, avanti
		volgende, następna, nästa, sonraki, далее, вперед, следующая, 次へ, 次, 다음`)
	nextPage = list(`next page, nächste seite, page suivante, página siguiente, próxima página, pagina successiva, volgende pagina
		następna strona, следующая страница, 次のページ, 下一页, 下一頁, 다음 페이지`)
)

// ApplicationPatterns are what an application says when it fails, and on the controls that bring more. They are written as Patterns are.
type ApplicationPatterns struct {
	Failure string `json:"failure"`
	// More matches a whole label such as "Load more", and NotContent one that is about something else.
	More       string `json:"more"`
	NotContent string `json:"notContent"`
	// NextPage matches the label of a pager's button, and Next one that may also be a form's.
	Next     string `json:"next"`
	NextPage string `json:"nextPage"`
}

// JSON returns the patterns as an object for a script.
func (p ApplicationPatterns) JSON() string {
	object, _ := json.Marshal(p) // of strings
	return string(object)
}

// Application returns the words of an application's errors and pagers.
func Application() ApplicationPatterns {
	const start, end = `^[^\p{L}]*`, `[^\p{L}]*$`
	return ApplicationPatterns{
		Failure:    either(failures),
		More:       start + either(more) + end,
		NotContent: either(notContent),
		Next:       `^[›>→❯]$|` + start + either(next) + end,
		NextPage:   start + `(?:go to (?:the )?)?` + either(nextPage) + end,
	}
}

var failure = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + Application().Failure) })

// TellsOfFailure reports whether text says that something has gone wrong.
func TellsOfFailure(text string) bool { return failure().MatchString(text) }

var moreLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + Application().More) })

// LoadsMore reports whether a control with this label fetches more of a page's content.
func LoadsMore(label string) bool {
	return loads.In(label) && !notContent.In(label) && moreLabel().MatchString(label)
}
