package httpapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxAttempts    = 3
	firstBackoff   = 200 * time.Millisecond
	maxRedirects   = 5
	maxRetryAfter  = time.Hour
	connectTimeout = 5 * time.Second
	maxHeaderBytes = 64 << 10
)

// Reason says why a call failed, in terms that are safe to show a caller.
type Reason int

// Nothing was changed, unless the reason is OutcomeUnknown.
const (
	Unavailable    Reason = iota // no connection, or the API's own fault
	TimedOut                     // no whole reply within the time limit
	BadArgument                  // Error.Param cannot stand where it goes
	Refused                      // Error.Status is a redirect or a 4xx
	Busy                         // see Error.RetryAfter
	TooLarge                     // the reply is past a limit
	Unreadable                   // the reply is not JSON
	OutcomeUnknown               // a write may have taken effect
)

// Error is a failed call. Its text holds no URL, argument or part of the reply.
type Error struct {
	Reason     Reason
	Param      string
	Status     int
	RetryAfter time.Duration
	Said       string // the API's own words, from Spec.ErrorFields
	cause      error
	mayHaveRun bool
}

func (e *Error) Error() string { return e.cause.Error() }
func (e *Error) Unwrap() error { return e.cause }

// Reply is the answer to a call that succeeded.
type Reply struct {
	Status int
	// Data holds the selected fields. It is nil when the reply has no content,
	// or when Withheld.
	Data jsontext.Value
	// Withheld says that a write was done, but its reply cannot be passed on.
	Withheld bool
}

func (e *Endpoint) repeatable() bool { return !e.spec.Writes || e.spec.Idempotent }

func (e *Endpoint) newClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout:    connectTimeout,
			ForceAttemptHTTP2:      true,
			IdleConnTimeout:        time.Minute,
			MaxIdleConnsPerHost:    16,
			MaxResponseHeaderBytes: maxHeaderBytes,
			// A kept connection that the API has just closed would leave a write in doubt.
			DisableKeepAlives: e.spec.Writes,
		},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			first := via[0]
			sameOrigin := next.URL.Scheme == first.URL.Scheme && next.URL.Host == first.URL.Host
			stillReads := !e.spec.Writes && next.Method == first.Method
			if !sameOrigin || !stillReads || len(via) > maxRedirects {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// Call makes the call, within the deadline of ctx. It returns *Error.
func (e *Endpoint) Call(ctx context.Context, args Args) (*Reply, error) {
	var (
		failure    = &Error{Reason: Busy, cause: errors.New("the API asked not to be called yet")}
		mayHaveRun bool
		backoff    time.Duration
	)
	for range maxAttempts {
		if !pause(ctx, max(backoff, e.askedWait())) {
			break
		}
		reply, err := e.attempt(ctx, args)
		if !errors.As(err, &failure) {
			return reply, err
		}
		mayHaveRun = mayHaveRun || failure.mayHaveRun
		isTemporary := failure.Reason == Unavailable || failure.Reason == Busy
		if !e.repeatable() || !isTemporary {
			break
		}
		backoff = max(firstBackoff, 2*backoff)
	}
	failure.RetryAfter = e.askedWait()
	if mayHaveRun && e.spec.Writes {
		failure.Reason = OutcomeUnknown
	}
	return nil, failure
}

func (e *Endpoint) askedWait() time.Duration {
	return max(0, time.Until(time.Unix(0, e.notBefore.Load())))
}

// pause waits, unless that would take over half of the time that is left.
func pause(ctx context.Context, wait time.Duration) bool {
	if wait == 0 {
		return true
	}
	if deadline, ok := ctx.Deadline(); ok && wait > time.Until(deadline)/2 {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

func (e *Endpoint) attempt(ctx context.Context, args Args) (*Reply, error) {
	request, err := e.request(ctx, args)
	if err != nil {
		return nil, err
	}
	response, connected, err := Do(e.client, request)
	if err != nil {
		return nil, networkError(ctx, err, connected)
	}
	defer response.Body.Close()
	reply := &Reply{Status: response.StatusCode}
	if e.spec.Writes && reply.Status == http.StatusSeeOther {
		return reply, nil // done, with its result elsewhere
	}
	if reply.Status/100 != 2 {
		return nil, e.refusal(response)
	}
	if reply.Data, err = e.read(ctx, response.Body); err != nil && !e.spec.Writes {
		return nil, err
	}
	reply.Withheld = err != nil
	return reply, nil
}

func (e *Endpoint) read(ctx context.Context, reply io.Reader) (jsontext.Value, error) {
	if len(e.spec.Fields) == 0 {
		return nil, nil
	}
	content, err := io.ReadAll(io.LimitReader(reply, e.spec.MaxReply+1))
	switch {
	case err != nil:
		return nil, networkError(ctx, unquoted(err), true)
	case int64(len(content)) > e.spec.MaxReply:
		return nil, &Error{Reason: TooLarge, cause: fmt.Errorf("the reply is over max_reply, %d bytes", e.spec.MaxReply)}
	case len(bytes.TrimSpace(content)) == 0:
		return nil, nil
	}
	data, err := e.fields.filter(content)
	switch {
	case err != nil:
		return nil, &Error{Reason: Unreadable, cause: err}
	case int64(len(data)) > e.spec.MaxResult:
		return nil, &Error{Reason: TooLarge, cause: fmt.Errorf("the reply's fields are over max_size, %d bytes", e.spec.MaxResult)}
	}
	return data, nil
}

func (e *Endpoint) refusal(response *http.Response) error {
	status := response.StatusCode
	failure := &Error{Reason: Refused, Status: status, cause: fmt.Errorf("the API answered %d %s", status, http.StatusText(status))}
	switch {
	case status == http.StatusTooManyRequests:
		failure.Reason = Busy
	case status == http.StatusRequestTimeout:
		failure.Reason = Unavailable
	case status >= 500:
		failure.Reason, failure.mayHaveRun = Unavailable, true
	case status < 400:
		// Many programs answer a write with 302 whether or not they made it.
		failure.mayHaveRun = status == http.StatusFound
		failure.cause = fmt.Errorf("%w, and that redirect is not followed; put the final address in url", failure.cause)
	}
	// A 401 is about the owner's credentials, and may quote them.
	if failure.Reason == Refused && status >= 400 && status != http.StatusUnauthorized {
		failure.Said = e.readReason(response.Body)
	}
	if wait := RetryAfter(response.Header); wait > 0 && failure.Reason != Refused {
		failure.Reason = Busy
		e.notBefore.Store(time.Now().Add(wait).UnixNano())
	}
	return failure
}

// RetryAfter returns the wait that a reply asks for, given as a date or as
// seconds, which some services write with a fraction. It is at most an hour.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return min(time.Until(date), maxRetryAfter)
	}
	if seconds, _ := strconv.ParseFloat(value, 64); seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}

func networkError(ctx context.Context, err error, connected bool) error {
	failure := &Error{Reason: Unavailable, cause: err, mayHaveRun: connected}
	if ctx.Err() != nil {
		failure.Reason = TimedOut
	}
	return failure
}

// Do sends a request, and reports whether it got a connection. Its error quotes
// neither the address, which may hold arguments or a secret, nor the reply.
func Do(client *http.Client, request *http.Request) (*http.Response, bool, error) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	response, err := client.Do(request.WithContext(httptrace.WithClientTrace(request.Context(), trace)))
	if err = withoutURL(err); err != nil && connected.Load() {
		err = unquoted(err)
	}
	return response, connected.Load(), err
}

func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

// unquoted drops what net/http says of a reply that it cannot read, since the
// part that it quotes may echo the request.
func unquoted(err error) error {
	if _, ofNetwork := errors.AsType[net.Error](err); ofNetwork || errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New("the reply was broken off, or is not valid HTTP")
}
