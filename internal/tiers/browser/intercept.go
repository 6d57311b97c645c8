package browser

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

const favicon = "/favicon.ico"

// textless are the kinds of resource that are not loaded, but for the images and fonts of a screenshot.
var textless = []proto.NetworkResourceType{proto.NetworkResourceTypeImage, proto.NetworkResourceTypeFont, proto.NetworkResourceTypeMedia}

// blankImage stands in for every image. Pages wait for theirs to load, and swap those that fail for placeholders.
const blankImage = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\x00\x00\x00" +
	"!\xf9\x04\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

// paused is a request that Chromium holds for us: before it is sent or, if it has a Status, at its answer.
type paused struct {
	ID        proto.FetchRequestID      `json:"requestId"`
	NetworkID proto.NetworkRequestID    `json:"networkId"`
	Frame     proto.PageFrameID         `json:"frameId"`
	Type      proto.NetworkResourceType `json:"resourceType"`
	Request   struct {
		URL      string            `json:"url"`
		Method   string            `json:"method"`
		Fragment string            `json:"urlFragment"`
		Headers  map[string]string `json:"headers"`
		// Body lacks the bytes of a file.
		Body []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
	Error   string                    `json:"responseErrorReason"`
	Status  int                       `json:"responseStatusCode"`
	Headers []*proto.FetchHeaderEntry `json:"responseHeaders"`
}

// intercept notes a visit at once, in the order of the events, and answers in the background.
func (t *tab) intercept(from session, params json.RawMessage) {
	var p paused
	if json.Unmarshal(params, &p) != nil {
		return
	}
	if p.Type == proto.NetworkResourceTypeDocument && !strings.HasPrefix(p.Request.URL, t.purpose.origin+"/") {
		t.spoiled.Store(true) // another origin has storage of its own
	}
	var v *visit
	if t.isVisit(&p) && p.Error == "" {
		t.update(func() { v = t.history.visitFor(p.NetworkID, p.Status == 0) })
	}
	go func() {
		if answer, err := t.answer(from, &p, v); err != nil {
			t.fail(err)
		} else {
			_ = from.send(answer) // it fails only if the request is gone
		}
	}()
}

func (t *tab) isVisit(p *paused) bool {
	return p.Type == proto.NetworkResourceTypeDocument && p.Frame == t.main
}

func (t *tab) answer(from session, p *paused, v *visit) (proto.Request, error) {
	switch {
	case t.ctx.Err() != nil: // the page is being wiped
		return abort(p), nil
	case v != nil && p.Status == 0:
		return t.requestDocument(p, v)
	case v != nil:
		return t.receiveDocument(p, v)
	case !t.isVisit(p) && (p.Status != 0 || p.Error != ""):
		return t.receiveResource(p), nil
	case p.Error != "": // onDocumentError gets the particulars
		return proto.FetchContinueRequest{RequestID: p.ID}, nil
	case p.Status != 0: // a later visit has taken its place
		return abort(p), nil
	case t.request.Options.Screenshot != "" && (p.Type == proto.NetworkResourceTypeImage || p.Type == proto.NetworkResourceTypeFont):
		return t.requestResource(from, p), nil
	case p.Type == proto.NetworkResourceTypeImage:
		return proto.FetchFulfillRequest{
			RequestID: p.ID, ResponseCode: http.StatusOK, Body: []byte(blankImage),
			ResponseHeaders: entries(map[string]string{"content-type": "image/gif", "access-control-allow-origin": "*"}),
		}, nil
	case slices.Contains(textless, p.Type) || strings.HasSuffix(p.Request.URL, favicon):
		return refuse(p), nil
	default:
		return t.requestResource(from, p), nil
	}
}

func refuse(p *paused) proto.Request {
	return proto.FetchFailRequest{RequestID: p.ID, ErrorReason: proto.NetworkErrorReasonBlockedByClient}
}

// abort gives up a document in a way that leaves the present page showing.
func abort(p *paused) proto.Request {
	return proto.FetchFailRequest{RequestID: p.ID, ErrorReason: proto.NetworkErrorReasonAborted}
}

// headersFor adds the signature to a request, and --header if it is for the start URL's origin. It is nil if there is nothing to add.
// Chromium drops them at a redirect, and pauses the next hop anew.
func (t *tab) headersFor(p *paused) []*proto.FetchHeaderEntry {
	added := http.Header{}
	if strings.HasPrefix(p.Request.URL, t.request.Start.Origin()+"/") {
		for _, header := range t.request.Options.Headers {
			added.Add(header.Split())
		}
	}
	if t.request.Signer != nil {
		if u, failure := jobs.URL("").Resolve(p.Request.URL); failure == nil {
			t.request.Signer.Sign(added, u.Authority())
		}
	}
	if len(added) == 0 {
		return nil
	}
	headers := maps.Clone(p.Request.Headers)
	maps.DeleteFunc(headers, func(name, _ string) bool { return added.Values(name) != nil })
	for name, values := range added {
		separator := ", "
		if name == "Cookie" {
			separator = "; "
		}
		headers[name] = strings.Join(values, separator)
	}
	return entries(headers)
}

func entries(headers map[string]string) []*proto.FetchHeaderEntry {
	list := make([]*proto.FetchHeaderEntry, 0, len(headers))
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list = append(list, &proto.FetchHeaderEntry{Name: name, Value: headers[name]})
	}
	return list
}

func headersOf(list []*proto.FetchHeaderEntry) fetch.Headers {
	headers := fetch.Headers{}
	for _, entry := range list {
		name := strings.ToLower(entry.Name)
		if earlier, repeated := headers[name]; repeated {
			headers[name] = earlier + ", " + entry.Value
		} else if name != "set-cookie" {
			headers[name] = entry.Value
		}
	}
	return headers
}
