package madoguchi

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Client says what the caller's client can be asked for.
type Client struct {
	Elicitation    bool `json:"elicitation,omitzero"` // to show a form
	ElicitationURL bool `json:"elicitation_url,omitzero"`
	Sampling       bool `json:"sampling,omitzero"`
	Roots          bool `json:"roots,omitzero"`
	Tasks          bool `json:"tasks,omitzero"` // to follow a job by itself, and answer its questions
}

// TasksCapability is the [Error.Capability] of a call that needs [Client.Tasks].
const TasksCapability = "io.modelcontextprotocol/tasks"

// InputRequest is something to ask of the client, as an MCP method and its
// params: "elicitation/create" (see [Form]), "sampling/createMessage" or "roots/list".
type InputRequest struct {
	Method string         `json:"method"`
	Params jsontext.Value `json:"params,omitzero"`
}

// lacks returns the capability that the request needs and the client has not declared.
func (c Client) lacks(request InputRequest) string {
	var params struct {
		Mode string `json:"mode"`
	}
	_ = json.Unmarshal(request.Params, &params) // no mode means a form
	switch {
	case request.Method == "sampling/createMessage" && !c.Sampling:
		return "sampling"
	case request.Method == "roots/list" && !c.Roots:
		return "roots"
	case request.Method != elicitMethod:
		return ""
	case params.Mode == "url" && !c.ElicitationURL, params.Mode != "url" && !c.Elicitation:
		return "elicitation"
	}
	return ""
}

// inputNeeded is the error by which a handler ends a round.
type inputNeeded map[string]InputRequest

func (inputNeeded) Error() string { return "the client must answer first" }

// inputState is kept by the client between rounds, signed. Its JSON is not
// stored, so it may change freely.
type inputState struct {
	Answers map[string]jsontext.Value `json:"a,omitempty"`
	Token   string                    `json:"t,omitzero"` // the confirmation that the person is asked about
	Expires int64                     `json:"e"`
}

const statePurpose = "request state"

// Need returns the client's answers to the requests, by the same keys. If one
// is missing it returns an error, which the handler must return: the client is
// then asked, and the handler runs again from its start. So ask before writing.
// Answers of earlier rounds are remembered, in state that the client cannot
// alter or move to another call.
func Need(ctx context.Context, requests map[string]InputRequest) (map[string]jsontext.Value, error) {
	c := callOf(ctx)
	if c == nil {
		return nil, errors.New("madoguchi: Need was called outside a handler")
	}
	if c.tool != nil && c.tool.Inline {
		return nil, errors.New("madoguchi: an Inline tool cannot wait for an answer; remove Inline")
	}
	if c.input.Expires != 0 && time.Now().Unix() > c.input.Expires {
		return nil, c.badState()
	}
	answers, missing := map[string]jsontext.Value{}, inputNeeded{}
	for key, request := range requests {
		if answer, ok := c.input.Answers[key]; ok {
			answers[key] = answer
		} else if capability := c.request.Client.lacks(request); capability != "" {
			refusal := c.language().Errorf(MissingCapability,
				"This needs a client that supports %s.", "%s に対応したクライアントが必要です。", capability)
			refusal.Capability = capability
			return nil, refusal
		} else {
			missing[key] = request
		}
	}
	if len(missing) > 0 {
		return nil, missing
	}
	return answers, nil
}

// openInput gathers the answers of this round and of earlier ones.
func (c *call) openInput(ctx context.Context) error {
	c.input = inputState{}
	if c.request.State != "" {
		payload, err := c.unseal(ctx, statePurpose, c.request.State)
		if errors.Is(err, errForged) {
			return c.badState()
		} else if err != nil {
			return err
		}
		if err := json.Unmarshal(payload, &c.input); err != nil {
			return c.badState()
		}
	}
	if len(c.request.Answers) > 0 {
		earlier := c.input.Answers
		c.input.Answers = maps.Clone(c.request.Answers)
		maps.Copy(c.input.Answers, earlier)
	}
	return nil
}

func (c *call) badState() error {
	return c.language().Errorf(BadState,
		"The request state is expired or belongs to another call. Start again without it.",
		"リクエストの状態が期限切れか、別の呼び出しのものです。最初からやり直してください。")
}

// askIfNeeded turns the end of a round into a result that asks the client.
// Other errors pass through.
func (c *call) askIfNeeded(ctx context.Context, err error) error {
	requests, ok := errors.AsType[inputNeeded](err)
	if !ok {
		return err
	}
	c.input.Expires = time.Now().Add(tokenLifetime).Unix()
	payload, err := json.Marshal(c.input)
	if err != nil {
		return err
	}
	c.result, c.outcome = Result{Input: requests}, "input_required"
	c.result.State, err = c.seal(ctx, statePurpose, payload)
	return err
}
