package app

import (
	"context"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/callmode"
	"github.com/madoguchi-mcp/madoguchi/internal/store"
)

// recordCalls counts calls, and adds to the trail of writes those that nothing
// else does: forms and the ledger of confirmed calls write their own records.
func (s *Site) recordCalls(next madoguchi.Handler) madoguchi.Handler {
	return func(ctx context.Context, request *madoguchi.Request) (result *madoguchi.Result, err error) {
		if request.Kind != madoguchi.CallTool {
			return next(ctx, request)
		}
		listing := s.Live.Listing()
		tool := listing.Tool(request.Name)
		err = errPanicked
		defer func() {
			if !callmode.Of(ctx).TypeAhead {
				s.countCall(listing, request, err)
			}
			if tool != nil && tool.Risk == madoguchi.Write && !tool.Transactional && (result == nil || result.Input == nil) {
				s.auditWrite(ctx, tool.Name, err)
			}
		}()
		return next(ctx, request)
	}
}

var errPanicked = errors.New("the call panicked")

func (s *Site) countCall(listing *madoguchi.Listing, request *madoguchi.Request, err error) {
	s.Activity.Call()
	switch {
	case err == nil:
	case madoguchi.AsError(err).Code == madoguchi.RateLimited:
		caller, _ := listing.Options().Limits.Allowance(&request.Caller)
		s.Activity.Limited(caller)
	default:
		s.Activity.Error()
	}
}

// auditTimeout is the time given to a record, which is owed even when the call has used up its own.
const auditTimeout = 5 * time.Second

func (s *Site) auditWrite(ctx context.Context, action string, failure error) {
	if failure != nil {
		switch madoguchi.AsError(failure).Code {
		case madoguchi.OutcomeUnknown, madoguchi.Internal, madoguchi.TimedOut, madoguchi.Cancelled:
			action += " failed"
		default: // nothing was written
			return
		}
	}
	by := store.ActorOf(ctx)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), auditTimeout)
	defer cancel()
	if err := s.Store.Audit(ctx, by, action, ""); err != nil {
		s.Log.Error("a write is missing from the console's trail", "tool", action, "error", err)
	}
}

func (s *Site) journalActivity(context.Context) {
	if !s.Activity.Journal() {
		return
	}
	if err := s.startWorker(); err != nil {
		s.Log.Error("activity was not moved to the store", "error", err)
	}
}
