package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/madoguchi-mcp/madoguchi"
)

type (
	person struct {
		Name string `json:"name"`
	}
	colour struct {
		Colour string `json:"color"`
	}
	consent struct {
		OK bool `json:"ok"`
	}
	setting struct {
		Context string `json:"context"`
	}
	requests = map[string]madoguchi.InputRequest
)

func nameForm() madoguchi.InputRequest {
	return madoguchi.Form("What is your name?", []madoguchi.Field{{Name: "name"}})
}

func sampling(question string) madoguchi.InputRequest {
	params := fmt.Appendf(nil, `{"messages":[{"role":"user","content":{"type":"text","text":%q}}],"maxTokens":100}`, question)
	return madoguchi.InputRequest{Method: "sampling/createMessage", Params: params}
}

func roots() madoguchi.InputRequest {
	return madoguchi.InputRequest{Method: "roots/list", Params: []byte("{}")}
}

// echoing returns a handler that asks the client, and repeats its answers.
func echoing(wanted requests) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		answers, err := madoguchi.Need(ctx, wanted)
		return fmt.Sprint("Answers: ", answers), err
	}
}

func addInputTools(s *madoguchi.Server) error {
	const prefix, asks = "test_input_required_result_", "Asks the client before it answers."
	capital := requests{"capital_question": sampling("What is the capital of France?")}
	return errors.Join(
		add(s, prefix+"elicitation", asks, greetByName),
		add(s, prefix+"sampling", asks, echoing(capital)),
		add(s, prefix+"list_roots", asks, echoing(requests{"client_roots": roots()})),
		add(s, prefix+"request_state", asks, confirmWithState),
		add(s, prefix+"tampered_state", asks, confirmWithState),
		add(s, prefix+"multiple_inputs", asks, echoing(requests{"user_name": nameForm(), "greeting": sampling("Generate a greeting"), "client_roots": roots()})),
		add(s, prefix+"multi_round", asks, askTwice),
		add(s, prefix+"capabilities", asks, askWhatIsDeclared),
		add(s, "test_missing_capability", asks, echoing(capital)),
		add(s, "test_streaming_elicitation", asks, greetByName),
		s.AddPrompt(madoguchi.Prompt{Name: prefix + "prompt", Description: asks}, promptInContext),
	)
}

func greetByName(ctx context.Context) (string, error) {
	who, err := madoguchi.Ask[person](ctx, "user_name", "What is your name?")
	if who == nil {
		return "Hello!", err
	}
	return "Hello, " + who.Name + "!", nil
}

func confirmWithState(ctx context.Context) (string, error) {
	_, err := madoguchi.Ask[consent](ctx, "confirm", "Please confirm")
	if madoguchi.RequestOf(ctx).State == "" {
		return "no state", err
	}
	return "state-ok", err // the core has verified it
}

func askTwice(ctx context.Context) (string, error) {
	who, err := madoguchi.Ask[person](ctx, "step1", "Step 1: What is your name?")
	if who == nil {
		return "Declined.", err
	}
	liked, err := madoguchi.Ask[colour](ctx, "step2", "Step 2: What is your favorite color?")
	if liked == nil {
		return "Declined.", err
	}
	return who.Name + " likes " + liked.Colour + ".", nil
}

func askWhatIsDeclared(ctx context.Context) (string, error) {
	client, wanted := madoguchi.RequestOf(ctx).Client, requests{}
	if client.Elicitation {
		wanted["user_name"] = nameForm()
	}
	if client.Sampling {
		wanted["greeting"] = sampling("Generate a greeting")
	}
	if client.Roots {
		wanted["client_roots"] = roots()
	}
	return echoing(wanted)(ctx)
}

func promptInContext(ctx context.Context, _ madoguchi.Args) ([]madoguchi.Message, error) {
	given, err := madoguchi.Ask[setting](ctx, "user_context", "What context should the prompt use?")
	if given == nil {
		return nil, err
	}
	return []madoguchi.Message{madoguchi.UserMessage(madoguchi.Text("Use this context: " + given.Context))}, nil
}
