package discover

import (
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// LimitSignOut is a link that would end the session of a crawl with credentials.
const LimitSignOut Limit = "sign-out"

const signOutWords = `(?:log|sign)[-_ ]?(?:out|off)|end[-_]?session|abmelden|ausloggen|(?:se[-_ ])?d[eé]connecter|d[eé]connexion|cerrar[-_ ]?sesi[oó]n|` +
	`uitloggen|afmelden|wyloguj(?: się)?|logga[-_ ]?ut|logg[-_ ]ut|log[-_ ]ud|terminar[-_ ]sess[aã]o|выйти|выход|ログアウト|退出登录|登出|로그아웃`

var (
	// The word is a whole segment or value, so that /docs/how-to-log-out is a page.
	signOutAddress = regexp.MustCompile(`(?i)[/?&=:;](?:(?:user|do|customer|account|auth|sso)[-_]?)?(?:` + signOutWords +
		`)(?:\.(?:php|aspx?|jspa?|do|action|cfm|cgi))?(?:/?$|/?[?&=;])`)
	signOutText = regexp.MustCompile(`(?i)^\W*(?:` + signOutWords + `|sign me out|esci|sair|salir)\W*(?:\(.*\))?$`)
)

// SignsOut reports whether to follow a link would probably end a session, by its address or its text.
func SignsOut(link jobs.Link) bool {
	_, target, _ := strings.Cut(string(link.URL), link.URL.Authority())
	return signOutAddress.MatchString(unescape(target)) || signOutText.MatchString(link.Text)
}
