// Package api serves a declared HTTP call as a tool.
//
// Each entry of `apis:` becomes an httpapi.Endpoint, which makes the request and
// keeps only the declared fields of the reply. This package turns the entry's
// parameters into the tool's arguments, and words each failure for the caller.
package api

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/config"
	"github.com/madoguchi-mcp/madoguchi/internal/engine/httpapi"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/param"
)

type api struct {
	params   *param.Set
	declared config.Named[config.Param]
	quoted   []bool // by parameter: whether its JSON is a string
	language madoguchi.Language
	endpoint *httpapi.Endpoint
	writes   bool
}

type result struct {
	Status int            `json:"http_status"`
	Data   jsontext.Value `json:"data,omitzero" jsonschema:"Data from the service: only the fields that the owner listed."`
	Hint   string         `json:"hint,omitzero"`
}

// AddTool adds an entry of `apis:` to a server.
func AddTool(server *madoguchi.Server, entry *config.API, env param.Env) error {
	endpoint, err := httpapi.New(httpapi.Spec{
		Method: entry.Method, URL: entry.URL, Query: entry.Query, Headers: entry.Headers, Body: entry.Body,
		Params: entry.Params.Names(), Fields: entry.Fields, ErrorFields: entry.ErrorFields,
		Writes: entry.Writes(), Idempotent: entry.Idempotent,
		MaxReply: int64(min(entry.MaxReply, math.MaxInt32)), MaxResult: int64(entry.MaxSize),
	})
	if err != nil {
		return entry.Explain(err)
	}
	for _, name := range endpoint.PathParams() {
		if p := entry.Params.Get(name); p.Optional && p.Default == "" {
			return p.Errorf("a parameter in the path cannot be left out; give it a default",
				"パスに入るパラメータは省略できません。default を指定してください")
		}
	}
	params, err := param.New(cmp.Or(entry.Title, entry.Key), entry.Params, env)
	if err != nil {
		return err
	}
	if err := params.NotifyOfWrites(entry.Place, entry.Notify, entry.Writes()); err != nil {
		return err
	}
	a := &api{params: params, declared: entry.Params, language: env.Config.Language, endpoint: endpoint, writes: entry.Writes()}
	for _, p := range entry.Params {
		a.quoted = append(a.quoted, p.Kind().IsQuoted())
	}
	tool := params.Tool(entry.Key, entry.Description, "api")
	tool.Timeout, tool.OpenWorld, tool.Idempotent = entry.Timeout.Duration, true, entry.Idempotent
	if a.writes {
		tool.Risk, tool.Destructive = madoguchi.Confirm, true
	}
	return entry.Wrap(madoguchi.AddDynamicTool(server, tool, a.call))
}

func (a *api) call(ctx context.Context, given madoguchi.Args) (result, error) {
	values, err := a.params.Resolve(ctx, given)
	if err != nil {
		return result{}, err
	}
	args := make(httpapi.Args, len(a.declared))
	for i := range a.declared {
		p := &a.declared[i]
		args[p.Key] = httpapi.Arg{Texts: values.Texts(p.Key), List: p.List, Bare: !a.quoted[i]}
	}
	reply, err := a.endpoint.Call(ctx, args)
	if failure, ok := errors.AsType[*httpapi.Error](err); ok {
		return result{}, a.refusal(failure).Because(err)
	} else if err != nil {
		return result{}, err
	}
	hint := param.Sentences(a.params.ItemsFound(values), a.hint(reply), a.params.Notify(ctx, values))
	return result{Status: reply.Status, Data: reply.Data, Hint: hint}, nil
}

func (a *api) hint(reply *httpapi.Reply) string {
	switch data := string(reply.Data); {
	case reply.Withheld:
		return a.language.Pick("The service accepted this, but its reply cannot be shown. Do not send it again.",
			"受け付けられましたが、応答は表示できません。再送しないでください。")
	case data != "" && data != "{}" && data != "[]" && data != "null":
		return ""
	case a.writes:
		return a.language.Pick("The service accepted this.", "受け付けられました。")
	}
	return a.language.Pick("The service answered with nothing that this tool shows. Check the arguments, or widen them.",
		"表示できる内容はありませんでした。条件を確かめるか、広げてください。")
}

// refusal never uses the code TimedOut, which would tell the core that a write
// may have happened.
func (a *api) refusal(failure *httpapi.Error) *madoguchi.Error {
	switch failure.Reason {
	case httpapi.BadArgument:
		return a.language.Errorf(madoguchi.Invalid,
			"%s cannot be sent as it is: it may not be empty, be . or .. in a path, or hold a control character.",
			"%s はこのままでは送れません。空の値、パスとしての . や ..、制御文字は使えません。", failure.Param)
	case httpapi.Refused:
		refusal := a.statusRefusal(failure.Status)
		if failure.Said != "" { // quoted, so that it cannot pass for our own words
			refusal.Message += a.language.Sprintf(" Its reason: %q", "接続先が示した理由: %q", failure.Said)
		}
		return refusal
	case httpapi.Busy:
		seconds := max(1, math.Ceil(failure.RetryAfter.Seconds()))
		busy := a.language.Errorf(madoguchi.RateLimited, "The service is busy. Try again in %.0f seconds.",
			"接続先が混み合っています。%.0f 秒後にお試しください。", seconds)
		busy.RetryAfter = time.Duration(seconds) * time.Second
		return busy
	case httpapi.TimedOut:
		return a.language.Errorf(madoguchi.Unavailable, "The service did not answer within the time limit. Try again later.",
			"接続先が制限時間内に応答しませんでした。しばらくしてからお試しください。")
	case httpapi.TooLarge:
		return a.language.Errorf(madoguchi.Invalid,
			"The service's reply is over this tool's size limit. Narrow the arguments.",
			"応答が大きさの上限を超えました。条件を絞ってください。")
	case httpapi.Unreadable:
		return a.language.Errorf(madoguchi.Unavailable,
			"The service's reply is not JSON. Try again later, or tell the owner.",
			"応答が JSON ではありません。しばらくしてから試すか、管理者にお知らせください。")
	case httpapi.OutcomeUnknown:
		return a.language.Errorf(madoguchi.OutcomeUnknown,
			"The outcome is unknown: the service may have done this. Check before trying again.",
			"結果は不明です。実行された可能性があります。やり直す前に確かめてください。")
	}
	return a.language.Errorf(madoguchi.Unavailable, "The service is not available. Try again later.",
		"接続先を利用できません。しばらくしてからお試しください。")
}

func (a *api) statusRefusal(status int) *madoguchi.Error {
	switch status {
	case http.StatusNotFound, http.StatusGone:
		return a.language.Errorf(madoguchi.NotFound, "The service found no such thing (HTTP %d). Check the arguments.",
			"該当するものがありません（HTTP %d）。引数を確かめてください。", status)
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong:
		return a.language.Errorf(madoguchi.Invalid, "The service refused these arguments (HTTP %d).",
			"この引数は受け付けられませんでした（HTTP %d）。", status)
	case http.StatusConflict, http.StatusPreconditionFailed:
		return a.language.Errorf(madoguchi.Conflict, "The service cannot do this in the present state (HTTP %d).",
			"現在の状態では実行できません（HTTP %d）。", status)
	}
	// Not Unauthenticated, even for 401: the credentials are the owner's, not the caller's.
	return a.language.Errorf(madoguchi.Unavailable,
		"The service refused or redirected this server's call (HTTP %d). Tell the owner.",
		"接続先に拒否または転送されました（HTTP %d）。管理者にお知らせください。", status)
}
