package jobs

import (
	"runtime/debug"
	"strings"
	"sync"
)

// Product is our name in User-Agent, and our token in robots.txt.
const Product = "fetchmill"

// release is set by the linker in release builds.
var release string

// Version returns the release of this build, or the module's version if it came from go install.
var Version = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
})
