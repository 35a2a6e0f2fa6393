package mcp

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

const maxCompletions = 100 // MCP's limit

func (x *exchange) callTool(ctx context.Context) *rpcError {
	result, e := x.call(ctx, madoguchi.CallTool, "name", x.name)
	switch {
	case result == nil:
	case result.Job != nil && x.client.Tasks:
		x.setType("task")
		x.setTask(result.Job)
	default:
		x.setToolResult(result)
	}
	return e
}

func (x *exchange) readResource(ctx context.Context) *rpcError {
	result, e := x.call(ctx, madoguchi.ReadResource, "uri", x.uri)
	if result != nil {
		x.setCacheable()
		x.set("contents", []*madoguchi.ResourceContents{result.Resource})
	}
	return e
}

func (x *exchange) getPrompt(ctx context.Context) *rpcError {
	result, e := x.call(ctx, madoguchi.GetPrompt, "name", x.name)
	if result != nil {
		messages := make([]madoguchi.Message, len(result.Messages))
		for i, m := range result.Messages {
			messages[i] = madoguchi.Message{Role: m.Role, Content: x.understood(m.Content)}
		}
		x.setType("complete")
		x.set("messages", messages)
	}
	return e
}

func (x *exchange) complete(ctx context.Context) *rpcError {
	var params struct {
		Ref struct {
			Type string `json:"type"`
			Name string `json:"name"`
			URI  string `json:"uri"`
		} `json:"ref"`
		Argument struct {
			Name  string `json:"name"`
			Value string `json:"value"`
		} `json:"argument"`
	}
	if e := x.decodeParams(&params); e != nil {
		return e
	}
	request := &madoguchi.Request{Completing: params.Argument.Name, Prefix: params.Argument.Value}
	switch params.Ref.Type {
	case "ref/prompt":
		request.Kind, request.Name = madoguchi.CompletePrompt, params.Ref.Name
	case "ref/resource":
		request.Kind, request.Name = madoguchi.CompleteResource, params.Ref.URI
	default:
		return invalidParams("ref.type must be ref/prompt or ref/resource")
	}
	result, e := x.send(ctx, request)
	if result != nil {
		total := len(result.Completions)
		x.setType("complete")
		x.set("completion", struct {
			Values  []string `json:"values"`
			Total   int      `json:"total"`
			HasMore bool     `json:"hasMore"`
		}{result.Completions[:min(total, maxCompletions)], total, total > maxCompletions})
	}
	return e
}

// call takes the request to the core. Its subject is the member of params called key.
func (x *exchange) call(ctx context.Context, kind madoguchi.Kind, key string, subject []byte) (*madoguchi.Result, *rpcError) {
	switch {
	case !isString(subject):
		return nil, invalidParams(key + " must be a string")
	case !isAbsent(x.arguments) && !isObject(x.arguments):
		return nil, invalidParams("arguments must be an object")
	}
	request := &madoguchi.Request{Kind: kind, Name: string(wire.Unquote(subject)), Arguments: x.arguments}
	if x.revision.modern() {
		if e := x.takeAnswers(request); e != nil {
			return nil, e
		}
	}
	return x.send(ctx, request)
}

func (x *exchange) takeAnswers(request *madoguchi.Request) *rpcError {
	if !isAbsent(x.requestState) && !isString(x.requestState) {
		return invalidParams("requestState must be a string")
	}
	request.State = string(wire.Unquote(x.requestState))
	if isAbsent(x.inputResponses) {
		return nil
	}
	var answers map[string]jsontext.Value
	if json.Unmarshal(x.inputResponses, &answers) != nil {
		return invalidParams("inputResponses must be an object")
	}
	for key, answer := range answers {
		if !isObject(answer) { // if it was asked for, it is asked for again
			delete(answers, key)
		}
	}
	request.Answers = answers
	return nil
}

// send returns the core's final result. It returns neither that nor an error
// when it has written the reply itself: a tool's failure, or a request for input.
func (x *exchange) send(ctx context.Context, request *madoguchi.Request) (*madoguchi.Result, *rpcError) {
	request.Caller, request.Transport, request.Client = x.caller, x.transport, x.client
	if isObject(x.meta) {
		request.Meta, request.ClaimedUser = x.meta, string(wire.Unquote(x.claimedUser))
	}
	if reports := x.newReporter(request); reports != nil {
		defer reports.stop()
	}
	result, err := x.server.Call(ctx, request)
	if err == nil && result.Input != nil && x.revision.legacy() {
		result, err = x.askAndRepeat(ctx, request, result)
	}
	if err != nil {
		failure := madoguchi.AsError(err)
		e := x.protocolError(request.Kind, failure)
		if e == nil {
			x.setToolFailure(failure)
		}
		return nil, e
	}
	if result.Input != nil {
		x.setType("input_required")
		x.set("inputRequests", result.Input)
		x.setString("requestState", result.State)
		return nil, nil
	}
	return result, nil
}
