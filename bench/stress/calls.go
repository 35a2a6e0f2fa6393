package main

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/madoguchi-mcp/madoguchi/bench/harness"
	"github.com/madoguchi-mcp/madoguchi/transport/grpc/madoguchiv1"
)

// words are arguments as text, which every transport can carry.
type words map[string]string

func (w words) json() string {
	text, _ := json.Marshal(w) // strings always encode
	return string(text)
}

// transport calls a tool over one transport.
type transport func(tool string, arguments words) (reply string, err error)

func (r transport) expect(tool string, arguments words, want string) error {
	reply, err := r(tool, arguments)
	if err == nil && !strings.Contains(reply, want) {
		return fmt.Errorf("%s: no %q in %.500s", tool, want, reply)
	}
	return err
}

// refusal is an answer other than 200.
type refusal struct {
	status int
	body   string
}

func (r refusal) Error() string { return fmt.Sprintf("status %d: %.500s", r.status, r.body) }

func (s *shop) post(path, contentType, body string) (string, error) {
	response, err := s.web.Post("http://"+s.addr+path, contentType, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", refusal{response.StatusCode, string(reply)}
	}
	return string(reply), err
}

func (s *shop) overMCP(tool string, arguments words) (string, error) {
	request := harness.Request{Tool: tool, Arguments: arguments.json()}
	reply, err := s.post("/mcp", "application/json", string(request.Body(1)))
	if err != nil {
		return "", err
	}
	return reply, request.Check([]byte(reply))
}

func (s *shop) overREST(tool string, arguments words) (string, error) {
	return s.post("/api/tools/"+tool, "application/json", arguments.json())
}

func (s *shop) onPage(tool string, arguments words) (string, error) {
	form := url.Values{}
	for name, value := range arguments {
		form.Set(name, value)
	}
	page, err := s.post("/tools/"+tool, "application/x-www-form-urlencoded", form.Encode())
	return html.UnescapeString(page), err
}

func (s *shop) dialGRPC() (transport, error) {
	conn, err := grpc.NewClient(s.addr, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}
	s.cleanups = append(s.cleanups, func() { _ = conn.Close() })
	return func(tool string, arguments words) (string, error) {
		ctx, cancel := context.WithTimeout(context.Background(), s.web.Timeout)
		defer cancel()
		var reply madoguchiv1.CallToolResponse
		err := conn.Invoke(ctx, "/madoguchi.v1.ToolService/CallTool", &madoguchiv1.CallToolRequest{Name: tool, Arguments: arguments.json()}, &reply)
		return reply.GetResult(), err
	}, nil
}

func (s *shop) search() error {
	return transport(s.overMCP).expect("search_models", words{"query": "ホンダのPCX"}, "PCX125")
}

// Both match in JSON and on a page.
var (
	tokenPattern   = regexp.MustCompile(`"confirmation_token"(?::| value=)"([^"]+)"`)
	receiptPattern = regexp.MustCompile(`R-\w{5}-\w{5}`)
)

// submit previews and confirms a new customer's request.
func (s *shop) submit(call transport) error {
	arguments := words{"model": "PCX125", "phone": fmt.Sprintf("090%08d", s.customers.Add(1))}
	preview, err := call("visit", arguments)
	if err != nil {
		return err
	}
	token := tokenPattern.FindStringSubmatch(preview)
	if token == nil {
		return fmt.Errorf("no token in %.500s", preview)
	}
	arguments["confirmation_token"] = token[1]
	reply, err := call("visit", arguments)
	if err != nil {
		return err
	}
	receipt := receiptPattern.FindString(reply)
	if receipt == "" {
		return fmt.Errorf("no receipt in %.500s", reply)
	}
	s.receipts.Store(receipt, true)
	return nil
}
