package discover

import (
	"testing"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestIntentOfAPost(t *testing.T) {
	t.Parallel()
	for want, posts := range map[Intent][][2]string{
		IntentRead: {
			{"/graphql", `{"operationName": "FollowButton", "query": "query FollowButton($after: ID) { feed { mutation } }"}`},
			{"/api", `[{"query": "{ posts { title } }"}]`},
			{"/graphql", `{"operationName": "Products", "extensions": {"persistedQuery": {"sha256Hash": "ab12"}}}`},
			{"/wp-admin/admin-ajax.php", "action=archive_load_more&nonce=a1b2"},
			{"/wp-admin/admin-ajax.php", "--b\r\nContent-Disposition: form-data; name=\"action\"\r\n\r\nget_like_counts\r\n--b--"},
			{"/views/ajax?_wrapper_format=drupal_ajax", "view_name=news&page=2"},
			{"/1/indexes/*/queries", `{"requests": [{"indexName": "shop", "query": "delete a row"}]}`},
			{"/catalog/_search", `{"from": 20}`},
			{"/staff.php", "draw=2&columns%5B0%5D%5Bdata%5D=name&start=10&length=10"},
			{"/Orders.aspx", "__EVENTTARGET=ctl00%24grid&__EVENTARGUMENT=Page%242"},
			{"/livewire/update", `{"components": [{"calls": [{"method": "loadMore"}]}]}`},
			{"/api/products", `{"pageNumber": 2}`},
			{"/api/archive?page=3", ""},
		},
		IntentMayAct: {
			{"/livewire/update", `{"components": [{"updates": {"shown": 40}, "calls": []}]}`},
			{"/livewire-3f9a1c2e/update", `{"components": [{"calls": [{"method": "setPage"}]}]}`},
			{"/sales/_dash-update-component", `{"output": "panel.children", "inputs": [{"id": "tabs", "value": "two"}]}`},
			{"/ajax", "action=switch_tab"},
		},
		IntentAct: {
			{"/cart/update.js", ""},
			{"/account/settings/update", ""},
			{"/jobs/17/run", ""},
			{"/ajax", "action=updateProfile"},
			{"/cart/add", "mode=sync"},
			{"/graphql", `{"query": "mutation LoadMore { spend(credits: 1) }"}`},
			{"/graphql", `[{"query": "{ cart }"}, {"query": "fragment F on T { id }\nmutation { buy { ...F } }"}]`},
			{"/graphql", `{"operationName": "AddToCart", "variables": {"page": 1}}`},
			{"/wp-admin/admin-ajax.php", "action=save_search&page=2"},
			{"/wp-admin/admin-ajax.php", "--b\r\nContent-Disposition: form-data; name=\"action\"\r\n\r\nvote\r\n--b--"},
			{"/cart/add.js", `{"id": 5}`},
			{"/list/5/subscribe", "page=2"},
			{"/notifications/mark-read/17", ""},
			{"/search/5", "_method=PATCH"},
			{"/livewire/update", `{"components": [{"calls": [{"method": "loadMore"}, {"method": "deleteRow"}]}]}`},
		},
		IntentUnknown: {
			{"/api/orders", `{"sku": 7, "page_url": "/shop"}`},
			{"/shop", `[2]`},
			{"/api/credits", "\x00\x01%zz"},
		},
	} {
		for _, post := range posts {
			if got := IntentOf(jobs.URL("https://example.org"+post[0]), []byte(post[1])); got != want {
				t.Errorf("%q has the intent %d, want %d", post, got, want)
			}
		}
	}
}
