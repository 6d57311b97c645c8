package discover

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestSignsOut(t *testing.T) {
	for _, test := range []struct {
		target, text string
		want         bool
	}{
		{"/logout", "", true}, {"/users/sign_out", "", true}, {"/Account/LogOff?next=/", "", true}, {"/logout.action", "", true},
		{"/wp-login.php?action=logout&_wpnonce=1", "", true}, {"/w/index.php?title=Special:UserLogout&x=1", "", true},
		{"/?logout=1", "", true}, {"/accounts/logout/", "", true}, {"/d%C3%A9connexion", "", true},
		{"/s/9f2", "Sign out", true}, {"/s/9f2", "Log out (ada)", true}, {"/s/9f2", "Abmelden", true},
		{"/docs/how-to-log-out", "How to log out", false}, {"/blog/logout-flows", "Logout flows", false},
		{"/catalog/outdoor", "Outdoor", false}, {"/logout/design/notes", "Notes", false}, {"/", "Home", false},
	} {
		if got := SignsOut(fetch.Link{URL: jobs.URL("https://logout.example" + test.target), Text: test.text}); got != test.want {
			t.Errorf("%s with the text %q: got %t", test.target, test.text, got)
		}
	}
}
