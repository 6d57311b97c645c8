package jobs

import "slices"

// CheckWithin returns an OptionError for the first option that allows more than a server's own do.
func (o *Options) CheckWithin(server *Options) error {
	for _, bound := range []struct {
		holds  bool
		option string
	}{
		{server.SiteRPM == 0 || o.SiteRPM > 0 && o.SiteRPM <= server.SiteRPM, "site-rpm"},
		{o.SiteConcurrency <= server.SiteConcurrency, "site-concurrency"},
		{server.SiteDaily == 0 || o.SiteDaily > 0 && o.SiteDaily <= server.SiteDaily, "site-daily"},
		{server.IgnoreRobots || !o.IgnoreRobots, "ignore-robots"},
		{o.MaxBytes <= server.MaxBytes, "max-bytes"},
		{server.Render != RenderNever || o.Render == RenderNever, "render"},
		{o.Proxy == server.Proxy, "proxy"},
		{o.BrowserProfile == server.BrowserProfile, "browser-profile"},
		{isSubset(o.AllowPrivate, server.AllowPrivate), "allow-private"},
		{isSubset(o.AllowPorts, server.AllowPorts) || slices.Contains(server.AllowPorts, AnyPort), "allow-ports"},
		{isSubset(o.AllowHosts, server.AllowHosts), "allow-host"},
		{isSubset(server.DenyHosts, o.DenyHosts), "deny-hosts"},
	} {
		if !bound.holds {
			return BadOption(bound.option, "goes beyond what the server was started with")
		}
	}
	return nil
}

func isSubset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}
