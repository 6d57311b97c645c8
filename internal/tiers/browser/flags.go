package browser

import (
	"os"
	"slices"
	"strings"
)

const (
	// noBypass takes back Chromium's rule that loopback never goes through a proxy.
	noBypass = "<-loopback>"
	// noProxy cannot be reached, so a context with no proxy of its own has no network.
	noProxy = "socks5://nowhere.invalid:1"
)

// confiningFlags leave a page no way out but its context's proxy.
var confiningFlags = []string{
	"--proxy-bypass-list=" + noBypass,
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + proxyHost,
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--disable-quic",
	"--block-new-web-contents",
	"--deny-permission-prompts",
	"--site-per-process",
	"--js-flags=--max-old-space-size=1024",
}

// quietFlags stop the work that a browser does for itself, or for a person.
var quietFlags = []string{
	"--no-first-run",
	"--no-default-browser-check",
	"--no-startup-window",
	"--no-pings",
	"--mute-audio",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-component-extensions-with-background-pages",
	"--disable-default-apps",
	"--disable-extensions",
	"--disable-sync",
	"--disable-breakpad",
	"--disable-field-trial-config",
	"--disable-back-forward-cache",
	"--disable-dev-shm-usage",
	"--disable-gpu",
	"--disable-features=" + strings.Join([]string{
		"AutofillServerCommunication", "HttpsUpgrades", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints",
		"PaintHolding", "Prerender2", "SpareRendererForSitePerProcess", "Translate", "WebRtcHideLocalIpsWithMdns",
		"MacAppCodeSignClone", // a copy of the app, which only a clean exit removes
		// A window's next page reuses its frame, and the scripts that it has compiled. Streaming would parse them again first.
		"RenderDocument", "ScriptStreaming",
	}, ","),
	// A key ring would ask for its password.
	"--password-store=basic",
	"--use-mock-keychain",
}

// pageFlags let every tab run as the one that a person has in front.
var pageFlags = []string{
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",
	"--disable-hang-monitor",
	"--disable-blink-features=AutomationControlled",
	"--blink-settings=lazyLoadEnabled=false",
}

func flags(k kind, dataDir, proxy, agent string) []string {
	all := slices.Concat(confiningFlags, quietFlags, pageFlags, []string{
		"--remote-debugging-pipe", "--user-data-dir=" + dataDir, "--proxy-server=" + proxy, "--user-agent=" + agent,
	})
	if !k.headed {
		all = append(all, "--headless")
	}
	if os.Geteuid() == 0 {
		all = append(all, "--no-sandbox") // Chromium will not start as root otherwise
	}
	return all
}

// The variables that a browser needs to find its files, fonts, display and language. Any other may hold a secret.
var (
	neededVariables = strings.Fields(`PATH HOME USER LOGNAME TMPDIR TZ LANG LANGUAGE DISPLAY WAYLAND_DISPLAY XAUTHORITY
		DBUS_SESSION_BUS_ADDRESS LD_LIBRARY_PATH CHROME_DEVEL_SANDBOX CHROMIUM_FLAGS SSL_CERT_FILE SSL_CERT_DIR`)
	neededPrefixes = []string{"LC_", "XDG_", "FONTCONFIG_"}
)

// environment keeps the worker's secrets from the browser, and its crash reports from the user's home.
func environment(scratch string) []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return !slices.Contains(neededVariables, name) && !slices.ContainsFunc(neededPrefixes, begins)
	})
	return append(kept, "CHROME_CONFIG_HOME="+scratch)
}
