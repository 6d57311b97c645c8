package discover

import (
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/signin"
)

// LimitSignOut is a link that would end the session of a crawl with credentials.
const LimitSignOut Limit = "sign-out"

// SignsOut reports whether to follow a link would probably end a session, by its address or its text.
func SignsOut(link fetch.Link) bool {
	return signin.IsSignOutAddress(unescape(string(link.URL[len(link.URL.Origin()):]))) || signin.IsSignOutLabel(link.Text)
}
