// Package webhook sends one POST as the Standard Webhooks specification has it, through the address guard.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/jobs"
)

// Timeout is how long a receiver has to answer.
const Timeout = 15 * time.Second

// Message is what to send, and where.
type Message struct {
	// ID lets a receiver tell a repeated message from a new one.
	ID   string
	Body string
	URL  jobs.URL
	// Secret is empty for a message with no signature.
	Secret string
	// Headers are the sender's own. They replace none of ours.
	Headers map[string]string
}

// Send returns nil if the receiver answered with a 2xx status. It follows no redirect.
// Its error has neither the secret nor the URL's path, which may hold a token.
func Send(ctx context.Context, guard *netguard.Guard, m Message) error {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	request, err := m.request(ctx, time.Now())
	if err != nil {
		return err
	}
	transport := &http.Transport{DialContext: guard.ForJob(m.URL).DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10}
	response, err := transport.RoundTrip(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %v", Timeout)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("status %d; a webhook follows no redirect, so give --webhook the final URL", response.StatusCode)
	default:
		answer := fetch.Response{
			Status: response.StatusCode, FetchedAt: time.Now(),
			Headers: fetch.Headers{"retry-after": response.Header.Get("Retry-After"), "date": response.Header.Get("Date")},
		}
		return jobs.WebhookRefusal{Status: answer.Status, RetryAfter: answer.RetryAfter()}
	}
}

func (m Message) request(ctx context.Context, now time.Time) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(m.URL), strings.NewReader(m.Body))
	if bad, ok := errors.AsType[*url.Error](err); ok {
		return nil, bad.Err
	} else if err != nil {
		return nil, err
	}
	for name, value := range m.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", jobs.Fetching{}.Agent())
	request.Header.Set(standardwebhooks.HeaderWebhookID, m.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if m.Secret == "" {
		return request, nil
	}
	signer, err := standardwebhooks.NewWebhook(m.Secret)
	if err != nil {
		return nil, err
	}
	signature, err := signer.Sign(m.ID, now, []byte(m.Body))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, err
}
