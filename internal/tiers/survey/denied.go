package survey

import (
	"regexp"
	"slices"
	"sync"

	"github.com/fetchmill/fetchmill/internal/signin"
	"github.com/fetchmill/fetchmill/jobs"
)

// denialWords tell a visitor that a page is not for them, in the web's main languages.
const denialWords = `(?:permission|access) (?:is )?(?:denied|restricted|forbidden)|(?:permissions?|authori[sz]ation) error|forbidden|` +
	`(?:not |un)authori[sz]ed(?: access)?|insufficient (?:permissions?|privileges|rights)|no (?:permission|access)|restricted access|` +
	`(?:log[- ]?in|sign[- ]?in|authentication|authori[sz]ation) (?:is )?required|(?:your )?session (?:has )?(?:expired|timed out|ended)|` +
	`you (?:do not|don.t) have (?:the |enough |sufficient |required |necessary )*(?:permissions?|access|rights|privileges)(?: .{1,80})?|` +
	`you(?: are|.re) not (?:allowed|authori[sz]ed|permitted) to .{1,80}|` +
	`(?:you (?:must|need to|have to) (?:be )?|please )(?:log|sign)(?:ged|ed)?[- ]?in` +
	`(?: first| again| to (?:view|see|read|access|continue).{0,60})?|` +
	`zugriff verweigert|zugang verweigert|keine berechtigung|kein zugriff|anmeldung erforderlich|` +
	`accès (?:refusé|interdit)|autorisation refusée|permission refusée|connexion requise|` +
	`(?:acceso|permiso) denegado|acesso negado|permissão negada|(?:accesso|permesso) negato|toegang geweigerd|geen toegang|` +
	`brak dostępu|brak uprawnień|odmowa dostępu|åtkomst nekad|erişim (?:engellendi|reddedildi)|доступ запрещ[её]н|нет доступа|` +
	`アクセスが拒否されました|アクセス権限?がありません|权限不足|拒绝(?:授权|访问)|没有权限|權限不足|접근이 거부되었습니다|권한이 없습니다`

var (
	denial = verdict{
		line: sync.OnceValue(func() *regexp.Regexp { return wholeLine(`40[13]`, denialWords) }),
		plea: sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(`(?i)^\PL*(?:sorry|oops)|you (?:do not|don.t) have (?:\pL+ ){0,2}(?:permission|access|rights)|` +
				`you(?: are|.re) (?:currently )?not (?:allowed|authori[sz]ed|logged|signed)|(?:must|need to|please) (?:be )?(?:log|sign)|` +
				`contact (?:the|your|an?) (?:\pL+ )?administrator|nicht berechtigt|désolé|lo sentimos|извините|申し訳|抱歉|对不起`)
		}),
	}
	// signInTitle starts with the words, as "Log in to the mill" does.
	signInTitle     = regexp.MustCompile(`(?i)^\PL*(?:please |user |member |account )?(?:` + signin.Words + `)(?:\PL|$)`)
	asksForPassword = regexp.MustCompile(`(?i)password.protected|enter (?:your|the) password|` +
		`(?:log|sign) ?in to (?:continue|view|see|read|access)`)
)

// IsDenial reports whether the page only says that the visitor may not see what was asked for.
func (p *Page) IsDenial() bool { return p.says(denial) }

// AsksForPassword reports whether the page shows a field for one, outside its menus.
func (p *Page) AsksForPassword() bool { return p.password }

// IsOnlySignIn reports whether the page at u is a sign-in form and little else. It asks for more evidence than IsSignIn,
// which is for the end of a redirect: a short page may have such a form beside its text.
func (p *Page) IsOnlySignIn(u jobs.URL) bool {
	if p.prose >= aParagraph || p.hasCode || !p.password && !p.userName {
		return false
	}
	isTitled := slices.ContainsFunc(titleSeparator.Split(p.title, 5), signInTitle.MatchString)
	switch {
	case !p.password:
		return isTitled && IsSignInPath(u)
	case isTitled, IsSignInPath(u), p.IsDenial():
		return true
	case p.heading == "":
		return p.prose < aFewLines && !p.OffersSignOut()
	default:
		return p.prose < aFewLines && (signInTitle.MatchString(p.heading) || slices.ContainsFunc(p.opening, asksForPassword.MatchString))
	}
}
