package smoke

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
)

// One revision of each era of the protocol.
const (
	legacy = "2025-11-25" // opens with initialize
	modern = "2026-07-28" // each request describes itself
)

type params struct {
	Name      string         `json:"name,omitzero"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
	Meta      jsontext.Value `json:"_meta,omitzero"`

	Version      string         `json:"protocolVersion,omitzero"`
	Capabilities jsontext.Value `json:"capabilities,omitzero"`
	Client       jsontext.Value `json:"clientInfo,omitzero"`
}

type message struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  *params        `json:"params,omitzero"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *struct {
		Message string `json:"message"`
	} `json:"error,omitzero"`
}

// errNeedsKey is a private server's answer to a caller without a key.
var errNeedsKey = errors.New("credentials are needed")

// request makes one MCP request, and decodes its result.
func (t *test) request(ctx context.Context, revision, method string, p params, result any) error {
	header := t.withKey(http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}})
	header.Set("MCP-Protocol-Version", revision)
	if t.agent != "" {
		header.Set("User-Agent", t.agent)
	}
	if revision == modern {
		p.Meta = fmt.Appendf(nil, `{"%[1]sprotocolVersion":%[2]q,"%[1]sclientCapabilities":{}}`, "io.modelcontextprotocol/", modern)
		header.Set("Mcp-Method", method)
		if p.Name != "" {
			header.Set("Mcp-Name", p.Name)
		}
	}
	id := jsontext.Value(`"` + rand.Text() + `"`)
	body, err := json.Marshal(message{JSONRPC: "2.0", ID: id, Method: method, Params: &p})
	if err != nil {
		return err
	}
	reply, err := t.send(ctx, http.MethodPost, t.URL+"/mcp", header, body)
	if err != nil {
		return err
	}
	switch answer := lastMessage(reply); {
	case answer == nil:
		return t.notOurs(reply)
	case answer.ID != nil && !bytes.Equal(answer.ID, id):
		return t.cached(reply)
	case reply.Status == http.StatusUnauthorized && t.Key == "":
		return errNeedsKey
	case answer.Error != nil:
		return t.problem(fmt.Sprintf("%s: %d %s", method, reply.Status, answer.Error.Message), "madoguchi refused the request", "madoguchi がリクエストを拒否しました")
	default:
		return json.Unmarshal(answer.Result, result)
	}
}

// lastMessage reads a JSON reply or an event stream. It returns nil for anything else.
func lastMessage(r *reply) *message {
	data := r.Body
	if strings.HasPrefix(r.Header.Get("Content-Type"), "text/event-stream") {
		for line := range bytes.Lines(r.Body) {
			if event, ok := bytes.CutPrefix(line, []byte("data:")); ok {
				data = event
			}
		}
	}
	var m message
	if json.Unmarshal(data, &m) != nil || m.JSONRPC != "2.0" {
		return nil
	}
	return &m
}

// offer is what a server shows a client that has just connected.
type offer struct {
	Instructions string       `json:"instructions"`
	Tools        []listedTool `json:"tools"`
}

type listedTool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Input       jsontext.Value  `json:"inputSchema"`
	Hints       madoguchi.Hints `json:"annotations"`
}

func (t *test) connect(ctx context.Context, revision string) (o offer, err error) {
	method, p := "server/discover", params{}
	if revision == legacy {
		method = "initialize"
		p = params{Version: legacy, Capabilities: jsontext.Value("{}"), Client: fmt.Appendf(nil, `{"name":"madoguchi-smoke","version":%q}`, t.Local.Version)}
	}
	if err = t.request(ctx, revision, method, p, &o); err == nil {
		err = t.request(ctx, revision, "tools/list", params{}, &o)
	}
	return o, err
}

func (t *test) call(ctx context.Context, revision, tool string, arguments jsontext.Value) (jsontext.Value, error) {
	var result struct {
		Structured jsontext.Value `json:"structuredContent"`
		IsError    bool           `json:"isError"`
		Content    []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	if err := t.request(ctx, revision, "tools/call", params{Name: tool, Arguments: arguments}, &result); err != nil || !result.IsError {
		return result.Structured, err
	}
	var text string
	for _, content := range result.Content {
		text = cmp.Or(text, content.Text)
	}
	// MCP does not say what kind of failure it was; the same failure here does.
	if _, here := t.CallHere(ctx, tool, arguments); here != nil && madoguchi.AsError(here).Message == text {
		return nil, madoguchi.Errorf(madoguchi.AsError(here).Code, "%s", text)
	}
	return nil, errors.New(text)
}
