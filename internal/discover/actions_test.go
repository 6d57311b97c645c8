package discover

import (
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/jobs"
)

// followed returns the targets that a crawl from root takes from a page, and the limits that it meets.
func followed(t *testing.T, root, page string, signedIn bool) (targets []string, limits []Limit) {
	t.Helper()
	start := jobs.URL("https://example.org" + root)
	document, err := extract.Parse([]byte(page), start)
	if err != nil {
		t.Fatal(err)
	}
	rules, err := NewRules(jobs.Crawling{Scope: jobs.ScopeHost})
	if err != nil {
		t.Fatal(err)
	}
	if signedIn {
		rules = rules.WithCredentials()
	}
	next, limits := follow(rules, Start{Given: start, Landed: start}, 1, document.Links())
	for _, u := range next {
		targets = append(targets, u.Target())
	}
	return targets, limits
}

func testPages(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

func TestLinksThatActInAnyCrawl(t *testing.T) {
	for _, page := range testPages(`
		<a href="/c?id=5&_wpnonce=9f1c22ab07">Feature</a>
		<a href="/c?id=5&sesskey=Ab12Cd34Ef">Up</a>
		<a href="/c/5/delete?token=9f1c22ab07aa">x</a>
		<a href="/c/5" data-method="DELETE">Away</a>
		<a href="/c/5" data-turbo-method="post">Pin</a>
		<a href="/c/5" data-confirm="Sure?">Away</a>
		<a href="/c/5" onclick="return confirm('Sure?')">Away</a>
		<a href="/c/5" hx-delete="/c/5">Away</a>
		<a href="/shop?add-to-cart=41" rel="nofollow">Buy</a>
		<a href="/a/1/approve?csrf=9f1c22ab07">Yes</a> <a href="/a/2/approve?csrf=9f1c22ab07">Yes</a>`) {
		for _, signedIn := range []bool{false, true} {
			if got, limits := followed(t, "/", page, signedIn); got != nil || !slices.Contains(limits, LimitAction) {
				t.Errorf("%s: follows %v, with the limits %v", page, got, limits)
			}
		}
	}
}

func TestLinksThatActWithCredentials(t *testing.T) {
	for _, page := range testPages(`
		<a href="/wiki.php?id=start&do=edit">Change it</a>
		<a href="/c.php?action=approvecomment&c=5">Yes</a>
		<a href="/index.php?action=post;sa=markread">Done</a>
		<a href="/?controller=Task&action=closeTask&id=5">Done</a>
		<a href="/list?delete=5">×</a>
		<a href="/index.php?r=post/delete&id=5">×</a>
		<p>You can <a href="/posts/5/publish">make it public</a>.</p>
		<a href="/issues/MILL-5/close">Done</a>
		<a href="/notes/shopping/delete">Usuń notatkę</a>
		<a href="/notes/delete/5">Shopping</a>
		<a href="/wiki/Querns/edit">Edit</a>
		<a href="/docs/setup/edit">Edit this page</a>
		<a href="/docs/setup/delete">Delete</a>
		<a href="/editpost.php?p=5">Change</a>
		<a href="/ada/mill/_edit/main/README.md" class="btn-icon"><svg></svg></a>
		<a href="/x.php?i=5&s=2">Delete</a>
		<a href="/x.php?i=5&s=2" title="Löschen"><svg></svg></a>
		<a href="/t/5/x" class="button">DELETE</a>
		<td class="row-actions"><a href="/x/5?s=2">Mark as read</a></td> <div class="actions"><a href="/x/5?s=2">Mark as read</a></div>
		<a href="/v/5/u">Vote</a> <a href="/v/6/u">Vote</a>
		<a href="/mill/milestones/new" class="button">New Milestone</a>
		<a href="/ada/docs/issues/5/close">Done</a>
		<a href="/ada/docs/releases/edit/v1"><svg></svg></a>
		<a href="/Notes/Delete">Delete</a>
		<a href="/ada/docs/issues/new" class="button">New Issue</a>
		<a href="/post-new.php">Add New</a>
		<a href="/site-admin/about.php">About</a>
		<a href="/diff/5?style=split">Side by side</a>
		<a href="/task/5?token=9f1c22ab07aa">Later</a>`) {
		if got, limits := followed(t, "/", page, true); got != nil || !slices.Contains(limits, LimitAction) {
			t.Errorf("%s: follows %v, with the limits %v", page, got, limits)
		}
		if got, _ := followed(t, "/", page, false); got == nil {
			t.Errorf("%s: a crawl with no credentials leaves it out", page)
		}
	}
}

func TestPagesAboutActionsAreFollowed(t *testing.T) {
	for _, page := range testPages(`
		<a href="/15/sql-delete.html">DELETE</a> <a href="/delete.html">Delete</a> <a href="/edit.html" class="btn">Next</a>
		<a href="/statements/delete">DELETE</a> <a href="/rows/remove">Removing rows</a> <a href="/js/delete">The delete operator</a>
		<a href="/maps/delete"><code>delete</code></a> <p>To be rid of rows, see <a href="/rows/delete">delete</a>.</p>
		<a href="/docs/15/delete">DELETE</a> <a href="/docs/cli/edit">edit</a> <a href="/help/delete-account">Delete an account</a>
		<a href="/api/users/list">List</a> <a href="/api/users/create">Create</a> <a href="/api/users/delete">Delete</a>
		<a href="/index.php/Edit">Edit</a> <a href="/wiki/Delete">Delete</a> <a href="/wiki.php?id=sql:delete">Delete</a> <a href="/tag/spam">spam</a>
		<a href="/2024/05/delete/">Delete</a> <a href="/questions/12/delete-duplicate-rows">Delete duplicate rows</a>
		<a href="/issues/12">Remove the old wheel</a> <a href="/pages/123">Delete</a> <a href="/edit-distance">Edit distance</a>
		<a href="/archive">Issue archive</a> <a href="/shop/new">New arrivals</a> <a href="/editorial">Editorial</a> <a href="/news">News</a> <a href="/archive/2024">Archive</a> <a href="/watch?v=5">Querns</a>
		<a href="/install" class="btn">Install</a> <a href="/?state=closed">Closed</a> <a href="/?approved=1&sort=new">New</a>
		<a href="/docs/admin/backups">Backups</a> <a href="/author/admin/">admin</a> <a href="/admin-guide/">For admins</a>
		<a href="/w.php?title=Mill&action=history">History</a> <a href="/ads?annonce=123456">Annonce</a>
		<a href="/list?pageToken=9f1c22ab07aa">More</a> <a href="/report.pdf?token=9f1c22ab07aa">Report</a>
		<a href="/a" data-method="get">A</a> <a href="/b" data-post="12">B</a>`) {
		if got, limits := followed(t, "/", page, true); len(got) != strings.Count(page, "<a ") {
			t.Errorf("%s: follows only %v, with the limits %v", page, got, limits)
		}
	}
}

func TestCrawlThatBeginsInTheAdministrationStaysThere(t *testing.T) {
	got, _ := followed(t, "/admin/", `<a href="/admin/orders">Orders</a> <a href="/admin/orders/5/cancel">No</a>`, true)
	if !slices.Equal(got, []string{"/admin/orders"}) {
		t.Errorf("follows %v", got)
	}
}

func TestNonceOnEveryLinkIsLeftOff(t *testing.T) {
	page := `<a href="/a?csrfKey=cfcd208495d565ef">Querns</a> <a href="/b?id=2&csrfKey=cfcd208495d565ef">Sluices</a>`
	if got, _ := followed(t, "/", page, true); !slices.Equal(got, []string{"/a", "/b?id=2"}) {
		t.Errorf("follows %v", got)
	}
}
