package browser

import (
	"cmp"
	"regexp"
	"runtime"
	"strings"

	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/text/language"

	"github.com/fetchmill/fetchmill/jobs"
)

var chromeVersion = regexp.MustCompile(`Chrome/(\d+)[.\d]*`)

// platform is one system as an agent, a client hint and navigator.platform name it.
type platform struct{ inAgent, hint, version, navigator string }

// platforms has Android before Linux, which its agents name too.
var platforms = []platform{
	{"Android", "Android", "10.0.0", "Linux armv81"},
	{"Windows", "Windows", "10.0.0", "Win32"},
	{"iPhone", "iOS", "", "iPhone"},
	{"Macintosh", "macOS", "14.0.0", "MacIntel"},
	{"CrOS", "Chrome OS", "", "Linux x86_64"},
	{"Linux", "Linux", "", "Linux x86_64"},
}

// ownAgent is what this version of Chromium sends when it has a window. The rest of it is frozen.
func ownAgent(version string) string {
	system := "X11; Linux x86_64"
	if runtime.GOOS == "darwin" {
		system = "Macintosh; Intel Mac OS X 10_15_7"
	}
	major, _, _ := strings.Cut(version, ".")
	return "Mozilla/5.0 (" + system + ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" + major + ".0.0.0 Safari/537.36"
}

// identity draws all that a page can learn of the browser's make from the agent, so that nothing
// contradicts it. An agent that is not Chrome's gets no client hints, as other browsers send none.
func identity(options *jobs.Options, version string) proto.EmulationSetUserAgentOverride {
	agent := cmp.Or(options.UserAgent, ownAgent(version))
	var system platform
	for _, p := range platforms {
		if strings.Contains(agent, p.inAgent) {
			system = p
			break
		}
	}
	override := proto.EmulationSetUserAgentOverride{UserAgent: agent, Platform: system.navigator, AcceptLanguage: languages(options.Locale)}
	claimed := chromeVersion.FindStringSubmatch(agent)
	if claimed == nil {
		return override
	}
	major := claimed[1]
	if !strings.HasPrefix(version, major+".") {
		version = strings.TrimPrefix(claimed[0], "Chrome/")
	}
	override.UserAgentMetadata = &proto.EmulationUserAgentMetadata{
		Brands:          []*proto.EmulationUserAgentBrandVersion{{Brand: "Chromium", Version: major}, {Brand: "Not.A/Brand", Version: "99"}},
		FullVersionList: []*proto.EmulationUserAgentBrandVersion{{Brand: "Chromium", Version: version}, {Brand: "Not.A/Brand", Version: "99.0.0.0"}},
		FullVersion:     version,
		Platform:        system.hint,
		PlatformVersion: system.version,
		Architecture:    "x86",
		Bitness:         "64",
		Mobile:          strings.Contains(agent, "Mobile"),
	}
	return override
}

// languages lists a locale and its language, as a browser's settings do.
func languages(locale string) string {
	tag := language.Make(cmp.Or(locale, "en-US"))
	if base, _ := tag.Base(); base.String() != tag.String() {
		return tag.String() + "," + base.String()
	}
	return tag.String()
}
