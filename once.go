package madoguchi

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
)

// Ledger remembers which confirmations were used, and what each gave.
type Ledger interface {
	// Once claims use.Key, runs act and stores the record that it returns. If
	// the key is claimed already, it returns false without running act. If act
	// fails, it gives the claim up and returns that error.
	Once(ctx context.Context, use Use, act func(context.Context) (record []byte, err error)) (ran bool, err error)
	// Recall reports whether key is claimed. Its record is nil while act runs,
	// and for good if the process died meanwhile.
	Recall(ctx context.Context, key string) (record []byte, claimed bool, err error)
}

// Use is one confirmation being used.
type Use struct {
	Key     string
	Tool    string
	Caller  string    // the verified identity, if any
	Expires time.Time // when the ledger may forget it
	// Transactional asks that the claim, the record and what act writes through
	// its context commit together. Otherwise the claim must be durable before act runs.
	Transactional bool
}

const (
	ledgerLifetime = 30 * 24 * time.Hour
	// A repeat waits this long for the call that holds the claim.
	claimTimeout = 5 * time.Second
	claimPoll    = 20 * time.Millisecond
)

// record is what the ledger keeps of a call. Its JSON is a stored format.
type record struct {
	Result  Result `json:"result"`
	JobID   string `json:"job_id,omitzero"`
	Unknown bool   `json:"unknown,omitzero"`
}

// actOnce runs a confirmed call, or repeats the result of its first run. A used
// token is looked up before anything is checked, so that a repeat gets its
// receipt even after the token has expired or the shop has closed. The loop goes
// round when another call with this token has won the claim.
func (c *call) actOnce(ctx context.Context, t token) error {
	for {
		if used, err := c.replay(ctx, t); used || err != nil {
			return err
		}
		if t.expired() {
			return c.badToken(
				"This confirmation has expired, and nothing was done. "+
					"Call again without confirmation_token for a new preview.",
				"確認の有効期限が切れたため、何も行っていません。confirmation_token なしで呼び出して確認をやり直してください。")
		}
		if err := c.prepare(ctx); err != nil || c.preview.digest() != t.Basis {
			return c.notReady(ctx, t, err)
		}
		if ran, err := c.claimAndAct(ctx, t); ran || err != nil {
			return err
		}
	}
}

// notReady handles a confirmed call whose checks fail or whose facts changed.
func (c *call) notReady(ctx context.Context, t token, failure error) error {
	// Another call with this token may be what changed them.
	if used, err := c.replay(ctx, t); used || err != nil {
		return err
	}
	if failure != nil {
		return failure
	}
	renewed := c.newToken()
	renewed.Nonce = t.Nonce // only one of the two tokens may act
	return c.askToConfirm(ctx, renewed, c.language().Pick(
		"The details have changed since the last preview. Please check them again.\n\n",
		"前回の確認から内容が変わりました。もう一度ご確認ください。\n\n"))
}

func (c *call) claimAndAct(ctx context.Context, t token) (bool, error) {
	// A client that hangs up must not leave a write half done.
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), c.deadline)
	defer cancel()
	options := &c.listing.options
	use := Use{
		Key: t.key(), Tool: c.tool.Name, Caller: c.request.Caller.identity(),
		Expires: time.Now().Add(ledgerLifetime), Transactional: c.tool.Transactional || c.tool.Long,
	}
	var acted bool
	var failure error
	ran, err := options.Ledger.Once(ctx, use, func(ctx context.Context) ([]byte, error) {
		failure = guard(func() error { return c.act(ctx) })
		if failure == nil {
			acted = true
			return c.encodeRecord()
		}
		if use.Transactional || c.tool.Idempotent || !c.mayHaveActed(failure) {
			return nil, failure
		}
		failure = c.outcomeUnknown().Because(failure)
		return json.Marshal(record{Unknown: true})
	})
	switch {
	case failure != nil:
		return true, failure
	case err != nil && acted && !use.Transactional:
		options.Logger.Warn("a confirmed call succeeded, but its result was not recorded", "name", c.tool.Name, "cause", err)
		return true, nil
	case err != nil && acted:
		return true, c.commitFailed(err)
	case err != nil:
		return false, c.storeFailed(err)
	}
	return ran, nil
}

func (c *call) mayHaveActed(failure error) bool {
	_, asking := errors.AsType[inputNeeded](failure)
	return !asking && AsError(failure).mayHaveActed()
}

// commitFailed does not say that nothing was done: a commit can succeed while
// its acknowledgement is lost. Repeating the call settles which.
func (c *call) commitFailed(err error) error {
	if _, ok := errors.AsType[*Error](err); ok {
		return err
	}
	return c.language().Errorf(Unavailable,
		"The server could not finish saving this. Repeat the same call later; it will not be done twice.",
		"保存を完了できませんでした。しばらくしてから同じ内容でもう一度お試しください。二重に実行されることはありません。").Because(err)
}

func (c *call) encodeRecord() ([]byte, error) {
	r := record{Result: c.result}
	if c.result.Job != nil {
		r.JobID = c.result.Job.ID
	}
	return json.Marshal(r)
}

// replay answers with the first result if the token has been used.
func (c *call) replay(ctx context.Context, t token) (used bool, err error) {
	for began := time.Now(); ; {
		stored, claimed, err := c.listing.options.Ledger.Recall(ctx, t.key())
		switch {
		case err != nil:
			return false, c.commitFailed(err)
		case !claimed:
			return false, nil
		case stored != nil:
			return true, c.restore(ctx, stored)
		case time.Since(began) > claimTimeout:
			return true, c.outcomeUnknown()
		}
		select {
		case <-ctx.Done():
			return true, c.outcomeUnknown()
		case <-time.After(claimPoll):
		}
	}
}

func (c *call) restore(ctx context.Context, stored []byte) error {
	var r record
	if err := json.Unmarshal(stored, &r); err != nil {
		return err
	}
	if r.Unknown {
		return c.outcomeUnknown()
	}
	c.result, c.outcome = r.Result, "repeated"
	if r.JobID != "" {
		c.result.Job, _ = c.listing.options.Jobs.Get(ctx, r.JobID) // without it, the id in the result still serves
	}
	return nil
}

func (c *call) outcomeUnknown() *Error {
	return c.language().Errorf(OutcomeUnknown,
		"The outcome is unknown: this was started, and is still running or was interrupted. "+
			"It will not be run again. Check whether it took effect before starting a new one.",
		"結果は不明です。処理は開始されましたが、実行中か、途中で中断されました。再実行はされません。新しく依頼する前に、反映されているかを確かめてください。")
}
