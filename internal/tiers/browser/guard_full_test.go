//go:build full

package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// TestFullWaysWorkWhereAllowed shows that TestNothingPassesTheGuard does not pass because its page does nothing.
func TestFullWaysWorkWhereAllowed(t *testing.T) {
	t.Parallel()
	for name, way := range ways {
		if name == "name" {
			continue // the same as fetch, once the name resolves
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWitness(t)
			mustRender(t, shared, tryWays(testweb.NewSite(t), w, "", way))
			if w.contacts.Load() == 0 {
				t.Error("the allowed address was not reached")
			}
		})
	}
}

// TestFullWebRTCIsConfined lets WebRTC use loopback, which Chromium otherwise spares whatever our flags say.
func TestFullWebRTCIsConfined(t *testing.T) {
	const withoutPolicy = `for flag; do shift; case $flag in *webrtc-ip-handling*) ;; *) set -- "$@" "$flag";; esac; done`
	for name, program := range builds(t) {
		for earlierHops, wantReached := range map[string]bool{":": false, withoutPolicy: true} {
			t.Run(fmt.Sprint(name, " reached=", wantReached), func(t *testing.T) {
				quoted := "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
				path := shellScript(t, earlierHops+"\nexec "+quoted+` --allow-loopback-in-peer-connection "$@"`)
				site, w := testweb.NewSite(t), newWitness(t)
				request := tryWays(site, w, "", ways["webrtc"])
				request.Guard = guardFor(site, testweb.Resolver{})
				wantText(t, mustRender(t, newPool(t, Config{Path: path}), request), "tried")
				if n := w.contacts.Load(); n > 0 != wantReached {
					t.Errorf("the address was reached %d times", n)
				}
			})
		}
	}
}
