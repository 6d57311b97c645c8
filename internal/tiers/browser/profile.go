package browser

import (
	"context"
	"encoding/json"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/netguard"
)

const (
	saveTimeout = 30 * time.Second
	// sessionCookieLife is given to cookies that would end with the browser, which we close at will.
	sessionCookieLife = 30 * 24 * time.Hour
)

func (c *chromium) useProfile(ctx context.Context, path string, guard *netguard.Guard) error {
	lock, err := lockProfile(ctx, path)
	if err != nil {
		return err
	}
	c.onDestroy(func() { _ = lock.Close() })
	if c.profileProxy, err = newProxy(guard); err != nil {
		return err
	}
	c.onDestroy(c.profileProxy.close)
	return nil
}

// cookieJar is the result of Storage.getCookies and the request of Storage.setCookies.
// Fields stay raw, so that each goes back as it came.
type cookieJar struct {
	Cookies []map[string]json.RawMessage `json:"cookies"`
}

// ProtoReq implements proto.Request.
func (cookieJar) ProtoReq() string { return "Storage.setCookies" }

// saveProfile lets a browser with a profile exit by itself, as only then does it write all to disk.
func (c *chromium) saveProfile() {
	if c.profileProxy == nil {
		return
	}
	ctx, cancel := context.WithTimeout(c.life, saveTimeout)
	defer cancel()
	browser := c.browser.within(ctx)
	if err := keepSessionCookies(browser); err != nil {
		c.log.Warn("the profile's session cookies were not saved", "cause", err)
	}
	_ = browser.send(proto.BrowserClose{}) // it may exit before it answers
	<-ctx.Done()
}

func keepSessionCookies(browser session) error {
	all, err := ask[cookieJar](browser, proto.StorageGetCookies{})
	if err != nil {
		return err
	}
	var lasting cookieJar
	for _, cookie := range all.Cookies {
		if string(cookie["session"]) == "true" {
			cookie["expires"], _ = json.Marshal(time.Now().Add(sessionCookieLife).Unix())
			lasting.Cookies = append(lasting.Cookies, cookie)
		}
	}
	if len(lasting.Cookies) == 0 {
		return nil
	}
	return browser.send(lasting)
}
