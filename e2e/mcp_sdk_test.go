//go:build full

package e2e

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullMCPWithTheTypeScriptSDK(t *testing.T) {
	t.Parallel()
	dir := testenv.NodeProject(t, "testdata/mcpsdk")
	s := localMCPStack(t)
	_, origin := serveMCP(t, s.fetchmill, "--token", "flour")
	node := testenv.Command{Program: "node", Dir: dir, Env: append(s.fetchmill.Env, "FETCHMILL_TOKEN=flour")}

	for transport, server := range map[string]string{"stdio": testenv.Binary(t), "http": origin + "/mcp"} {
		t.Run(transport, func(t *testing.T) {
			site := testweb.NewSite(t)
			site.Handle("/manual", testweb.Serve("text/markdown", "# Manual\n\n"+strings.Repeat("水車は一日中回る。\n\n", 2000)+"## Care\n\nGrease the bearing.\n"))
			site.Handle("/huge", testweb.Text(strings.Repeat("a < b & c\n", 500_000)))
			site.Handle("/held", testweb.Hold(nil, nil))
			t.Log(node.Output(t, "client.js", string(site.URL("")), server))
			testenv.Eventually(t, "a cancelled job", func() bool {
				return s.row(t, "SELECT state FROM jobs WHERE url = $1", site.URL("/held"))["state"] == "cancelled"
			})
		})
	}
}
