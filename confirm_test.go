package madoguchi_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

// shop has one confirm tool, whose receipt counts its writes.
type shop struct {
	*fixture
	writes atomic.Int64
	price  string
	closed bool
	fail   error
}

type order struct {
	Model string `json:"model" title:"車種"`
	Count int    `json:"count" default:"1"`
}

type receipt struct {
	Status  string `json:"status" enum:"submitted"`
	Receipt int64  `json:"receipt"`
}

func newShop(t *testing.T, options madoguchi.Options, tool madoguchi.Tool) *shop {
	s := &shop{fixture: newFixture(t, options), price: "100"}
	tool.Name, tool.Risk = "order", madoguchi.Confirm
	tool.Preview = func(context.Context, madoguchi.Args) (madoguchi.Preview, error) {
		if s.closed {
			return madoguchi.Preview{}, madoguchi.Errorf(madoguchi.Unavailable, "closed")
		}
		return madoguchi.Preview{Basis: s.price}, nil
	}
	s.must(madoguchi.AddTool(s.Server, tool, func(context.Context, order) (receipt, error) {
		return receipt{"submitted", s.writes.Add(1)}, s.fail
	}))
	return s
}

func ordering(model, token string) *madoguchi.Request {
	return request("order", fmt.Sprintf(`{"model":%q,"confirmation_token":%q}`, model, token))
}

func TestAPreviewChangesNothingAndFitsTheOutputSchema(t *testing.T) {
	s := newShop(t, madoguchi.Options{}, madoguchi.Tool{})
	first := s.reply(ordering("PCX\n- count: 9", ""))
	equal(t, "status", first.Status, "confirmation_required")
	equal(t, "preview", first.Preview, "Order\n- 車種: PCX\n    - count: 9\n- count: 1")
	equal(t, "writes", s.writes.Load(), 0)

	_, output := s.Listing().Tool("order").Schemas()
	for _, r := range []*madoguchi.Request{ordering("PCX", ""), ordering("PCX\n- count: 9", first.Token)} {
		var result any
		s.must(json.Unmarshal(s.result(r).Structured, &result))
		s.must(resolve(t, output).Validate(result))
	}
	if strings.Contains(s.auditLines(), first.Token) {
		t.Error("the token is in the audit log")
	}
}

func TestATokenActsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShop(t, madoguchi.Options{}, madoguchi.Tool{})
		token := s.reply(ordering("PCX", "")).Token
		var clients sync.WaitGroup
		for i := range 50 {
			clients.Go(func() {
				r := request("order", fmt.Sprintf(`{"confirmation_token":%q,"count":"１","model":"PCX"}`, token))
				r.Caller = from(fmt.Sprintf("198.51.100.%d", i))
				equal(t, "receipt", s.reply(r).Receipt, 1)
			})
		}
		clients.Wait()
		time.Sleep(48 * time.Hour)
		s.closed = true
		equal(t, "receipt after expiry", s.reply(ordering("PCX", token)).Receipt, 1)
		equal(t, "writes", s.writes.Load(), 1)
	})
}

func TestATokenFitsOnlyItsOwnCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShop(t, madoguchi.Options{}, madoguchi.Tool{})
		s.must(madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "other", Risk: madoguchi.Confirm}, echo[order]))
		token := s.reply(ordering("PCX", "")).Token
		otherTool, otherCaller := ordering("PCX", token), ordering("PCX", token)
		otherTool.Name, otherCaller.Caller.ID = "other", "someone"
		for _, r := range []*madoguchi.Request{ordering("SR400", token), ordering("PCX", "yes"), ordering("PCX", token[1:]+"A"), otherTool, otherCaller} {
			if got := s.failure(r, madoguchi.Invalid).Message; !strings.Contains(got, "call again without the token") {
				t.Errorf("no remedy in %q", got)
			}
		}
		time.Sleep(10*time.Minute + time.Second)
		if got := s.failure(ordering("PCX", token), madoguchi.Invalid).Message; !strings.Contains(got, "expired") {
			t.Errorf("got %q", got)
		}
		equal(t, "writes", s.writes.Load(), 0)
	})
}

func TestChangedFactsArePreviewedAgain(t *testing.T) {
	s := newShop(t, madoguchi.Options{}, madoguchi.Tool{})
	token := s.reply(ordering("PCX", "")).Token
	s.price = "90"
	again := s.reply(ordering("PCX", token))
	equal(t, "status", again.Status, "confirmation_required")
	equal(t, "receipt", s.reply(ordering("PCX", again.Token)).Receipt, 1)

	// Both previews were of one wish, so the first token is spent as well.
	s.price = "100"
	equal(t, "receipt of the first token", s.reply(ordering("PCX", token)).Receipt, 1)
}

func TestOnlyAFailureThatChangedNothingCanBeRetried(t *testing.T) {
	s := newShop(t, madoguchi.Options{}, madoguchi.Tool{})
	token := s.reply(ordering("PCX", "")).Token
	s.fail = madoguchi.Errorf(madoguchi.Conflict, "sold out")
	s.failure(ordering("PCX", token), madoguchi.Conflict)
	s.fail = errors.New("connection lost")
	s.failure(ordering("PCX", token), madoguchi.OutcomeUnknown)
	s.fail = nil
	s.failure(ordering("PCX", token), madoguchi.OutcomeUnknown)
	equal(t, "runs", s.writes.Load(), 2)
}

func answering(r *madoguchi.Request, state, key, answer string) *madoguchi.Request {
	r.Client.Elicitation, r.State = true, state
	if answer != "" {
		r.Answers = map[string]jsontext.Value{key: []byte(answer)}
	}
	return r
}

func TestAClientWithADialogAsksThePerson(t *testing.T) {
	s := newShop(t, madoguchi.Options{}, madoguchi.Tool{})
	round := func(state, answer string) *madoguchi.Request {
		return answering(ordering("PCX", ""), state, "confirmation", answer)
	}
	const accept = `{"action":"accept","content":{"confirm":true}}`
	asked := s.result(round("", accept)) // an answer given in advance does not count
	if asked.Structured != nil || !strings.Contains(string(asked.Input["confirmation"].Params), "車種: PCX") {
		t.Fatalf("got %+v, want a question with the preview", asked)
	}
	for _, refusal := range []string{`{"action":"decline"}`, `{"action":"cancel"}`, `{"action":"accept","content":{"confirm":false}}`, `{"action":"accept","content":{"confirm":"no"}}`, `7`} {
		equal(t, refusal, s.reply(round(asked.State, refusal)).Status, "declined")
	}
	equal(t, "silence is asked again", len(s.result(round(asked.State, "")).Input), 1)
	s.failure(answering(ordering("SR400", ""), asked.State, "confirmation", accept), madoguchi.BadState)
	equal(t, "writes", s.writes.Load(), 0)

	equal(t, "receipt", s.reply(round(asked.State, accept)).Receipt, 1)
	equal(t, "receipt of a repeat", s.reply(round(asked.State, `{"action":"accept"}`)).Receipt, 1)
}

func TestALinkIsConfirmedOnlyInPersonAndOnce(t *testing.T) {
	var pending madoguchi.Pending
	s := newShop(t, madoguchi.Options{ConfirmationLink: func(_ context.Context, p madoguchi.Pending) (string, error) {
		pending = p
		return "https://shop.example/confirm/1", nil
	}}, madoguchi.Tool{ConfirmByLink: true})
	first := s.reply(answering(ordering("PCX", ""), "", "", ""))
	equal(t, "token and link", first.Token+first.Link, "https://shop.example/confirm/1")
	equal(t, "pending arguments", string(pending.Arguments), `{"model":"PCX","count":1}`)

	s.must(madoguchi.AddTool(s.Server, madoguchi.Tool{Name: "relay"}, func(ctx context.Context, _ struct{}) (jsontext.Value, error) {
		result, err := s.Call(ctx, ordering("PCX", ""))
		s.must(err)
		return result.Structured, nil
	}))
	opened := pending.Context(t.Context())
	inPerson := func(r *madoguchi.Request) (got reply) {
		result, err := s.Call(opened, r)
		s.must(err)
		s.must(json.Unmarshal(result.Structured, &got))
		return got
	}
	equal(t, "the token of a handler's own call", inPerson(request("relay", "")).Token, "")
	page := func(token string) reply { return inPerson(ordering("PCX", token)) }
	oneTab, another := page("").Token, page("").Token
	s.failure(ordering("PCX", oneTab), madoguchi.Invalid)
	for _, token := range []string{oneTab, another, ""} {
		equal(t, "receipt", page(token).Receipt, 1)
	}
}

func TestAnyToolCanBeRaisedToConfirm(t *testing.T) {
	f := newFixture(t, madoguchi.Options{})
	f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "order"}, echo[order]))
	f.must(f.UpdateTool("order", func(tool *madoguchi.Tool) { tool.Risk = madoguchi.Confirm }))
	equal(t, "read-only", f.Listing().Tool("order").Hints().ReadOnly, false)
	token := f.reply(ordering("PCX", "")).Token
	equal(t, "result", string(f.result(ordering("PCX", token)).Structured), `{"model":"PCX","count":1}`)
}

func TestAskRemembersEarlierRounds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "sum"}, func(ctx context.Context, _ struct{}) (receipt, error) {
			var sum receipt
			for _, key := range []string{"a", "b"} {
				answer, err := madoguchi.Ask[line](ctx, key, "How much?")
				if err != nil || answer == nil {
					return sum, err
				}
				sum.Receipt += answer.Amount
			}
			return sum, nil
		}))
		equal(t, "capability", f.failure(request("sum", ""), madoguchi.MissingCapability).Capability, "elicitation")
		var state string
		for _, round := range [][3]string{{"", "", "a"}, {"a", "-1", "a"}, {"a", "2", "b"}} {
			result := f.result(answering(request("sum", ""), state, round[0], `{"action":"accept","content":{"amount":"`+round[1]+`"}}`))
			equal(t, "asks "+round[2], result.Input[round[2]].Method, "elicitation/create")
			state = result.State
		}
		last := answering(request("sum", ""), state, "b", `{"action":"accept","content":{"amount":3}}`)
		equal(t, "sum", f.reply(last).Receipt, 5)
		time.Sleep(11 * time.Minute)
		f.failure(last, madoguchi.BadState)
	})
}

func TestAnOverdueWriteIsNeverCalledUndone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, madoguchi.Options{})
		var writes atomic.Int64
		f.must(madoguchi.AddTool(f.Server, madoguchi.Tool{Name: "order", Risk: madoguchi.Confirm}, func(context.Context, order) (receipt, error) {
			time.Sleep(time.Minute)
			return receipt{"submitted", writes.Add(1)}, nil
		}))
		confirmed := ordering("PCX", f.reply(ordering("PCX", "")).Token)
		f.failure(confirmed, madoguchi.OutcomeUnknown)
		f.failure(confirmed, madoguchi.OutcomeUnknown)
		time.Sleep(time.Minute)
		equal(t, "the repeat's receipt", f.reply(confirmed).Receipt, 1)
		equal(t, "writes", writes.Load(), 1)
	})
}
