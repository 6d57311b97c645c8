// Package signin knows the links, buttons and addresses that sign in and out, in the web's main languages.
package signin

import "regexp"

const signOut = `(?:log|sign)[-_ ]?(?:out|off)|end[-_]?session|abmelden|ausloggen|(?:se[-_ ])?d[eé]connecter|d[eé]connexion|` +
	`cerrar[-_ ]?sesi[oó]n|uitloggen|afmelden|wyloguj(?: się)?|logga[-_ ]?ut|logg[-_ ]ut|log[-_ ]ud|terminar[-_ ]sess[aã]o|` +
	`выйти|выход|ログアウト|退出登录|登出|로그아웃`

// Words matches the words for signing in, as part of a regular expression.
const Words = `(?:log|sign)[-_ ]?(?:in|on)|anmelden|anmeldung|einloggen|se connecter|connexion|iniciar sesi[oó]n|iniciar sess[aã]o|` +
	`accedi|inloggen|aanmelden|zaloguj(?: się)?|logowanie|logga in|logg inn|log ind|giriş yap|войти|вход|ログイン|登录|登入|로그인`

var (
	// The word is a whole segment or value, so that /docs/how-to-log-out is a page.
	signOutAddress = regexp.MustCompile(`(?i)(?:^|[/?&=:;])(?:(?:user|do|customer|account|auth|sso)[-_]?)?(?:` + signOut +
		`)(?:\.(?:php|aspx?|jspa?|do|action|cfm|cgi))?(?:/?$|/?[?&=;])`)
	signOutLabel = regexp.MustCompile(`(?i)^\PL*(?:` + signOut + `|sign me out|esci|sair|salir)\PL*?(?:[(\[].*[)\]])?$`)
	signInLabel  = regexp.MustCompile(`(?i)^\PL*(?:` + Words + `)\PL*$`)
)

// longestLabel spares longer texts a search.
const longestLabel = 80

// IsSignOutAddress reports whether a path and query, with no percent-encoding, would probably end a session.
func IsSignOutAddress(target string) bool { return signOutAddress.MatchString(target) }

// IsSignOutLabel reports whether the text of a link or button says only "Sign out", and perhaps who would.
func IsSignOutLabel(text string) bool {
	return len(text) <= longestLabel && signOutLabel.MatchString(text)
}

// IsSignInLabel reports whether it says only "Sign in".
func IsSignInLabel(text string) bool {
	return len(text) <= longestLabel && signInLabel.MatchString(text)
}
