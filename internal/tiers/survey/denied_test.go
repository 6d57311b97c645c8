package survey

import "testing"

const signInForm = `<form><label>Name <input name="u"></label><label>Password <input type="password"></label><button>Go</button></form>`

func TestDenial(t *testing.T) {
	const advice = "<p>" + sentence + "The kernel checks the mode of each folder on the way to a file. Give the owner the right to search them all, and try again.</p>"
	wantVerdicts(t, (*Page).IsDenial, map[string]string{
		"heading":  `<h1>Permission Denied</h1><p>Sorry, you don't have enough rights to continue.</p>`,
		"wordy":    `<h1>Login required</h1><p>Please log in to view other pages. ` + sentence + sentence + `</p>`,
		"title":    `<title>403 Forbidden | Mill</title><p>Go away.</p>`,
		"sentence": `<p>You do not have permission to view this page.</p>`,
		"German":   `<h2>Zugriff verweigert</h2>`,
	}, map[string]string{
		"article":    `<h1>Permission denied</h1>` + advice,
		"with code":  `<h1>Permission denied</h1><pre>chmod u+x mill</pre>`,
		"about it":   `<h1>Why is permission denied?</h1><p>Ask the miller.</p>`,
		"a sentence": short + `<p>You must be logged in to view the ledger.</p>`,
	})
}

func TestMissingWikiPage(t *testing.T) {
	wantVerdicts(t, (*Page).IsNotFound, map[string]string{
		"not yet": `<h1>This topic does not exist yet</h1><p>You have followed a link to a topic that nobody wrote. ` + sentence + `</p>`,
		"no more": `<h1>This page does not exist anymore</h1>`,
		"titled":  `<h1>Querns</h1><p>There is currently no text in this page. You can create it.</p>`,
	}, map[string]string{
		"help": `<h1>Red links</h1><p>A red link says: this page does not exist yet. You can create it.</p>`,
	})
}

func TestOnlySignIn(t *testing.T) {
	wantVerdicts(t, func(p *Page) bool { return p.IsOnlySignIn("https://example.org/page") }, map[string]string{
		"bare":      signInForm,
		"title":     `<title>Log In ‹ Mill</title>` + short + signInForm,
		"heading":   `<h2>Please sign in</h2>` + signInForm,
		"denial":    `<h1>Permission denied</h1><p>Sorry. ` + sentence + sentence + sentence + sentence + `</p>` + signInForm,
		"protected": `<h1>Recipes</h1><p>This text is password protected.</p>` + signInForm,
	}, map[string]string{
		"a box beside a short page": `<title>Contact</title><h1>Contact</h1><p>Ring 555 0100.</p><div><h3>Log in</h3>` + signInForm + `</div>`,
		"an example":                `<title>Login forms</title><pre>&lt;input&gt;</pre>` + signInForm,
		"an article":                `<title>Sign in with a key</title>` + long + signInForm,
		"a newsletter":              `<title>Sign in with a key</title>` + short + `<input type="email">`,
	})
}

func TestOffersSignOut(t *testing.T) {
	wantVerdicts(t, (*Page).OffersSignOut, map[string]string{
		"address":       `<a href="/index.php?do=logout&amp;key=1"><img src="door.png"></a>`,
		"closed menu":   `<div hidden><a href data-url="/s/1"><svg></svg> Sign Out </a></div>`,
		"form":          `<form method="post" action="/accounts/logout/"><button>Leave</button></form>`,
		"button":        `<button>Log out (ada)</button>`,
		"hidden dialog": `<a href="/logout">Bye</a><div hidden><a href="/login">Log in</a></div>`,
	}, map[string]string{
		"signed out": `<a href="/login">Log in</a>`,
		"a manual":   `<a href="/docs/how-to-log-out">How to log out</a><h2>Log out</h2>`,
		"both":       `<a href="/login">Sign in</a><a href="/api/logout">logout</a>`,
	})
}
