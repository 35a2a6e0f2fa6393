package grpc_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	grpcgo "google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/test/testenv"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/grpc"
	"github.com/madoguchi-mcp/madoguchi/transport/grpc/madoguchiv1"
)

type number struct {
	N int64 `json:"n"`
}

func serve(t *testing.T, limits madoguchi.Limits) (address string) {
	server := madoguchi.NewServer(madoguchi.Options{Audit: io.Discard, Limits: limits})
	echo := func(ctx context.Context, in number) (number, error) {
		madoguchi.Attach(ctx, madoguchi.Embed(madoguchi.ResourceContents{URI: "a:b", Blob: []byte{0xff}}))
		return in, nil
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err := errors.Join(err,
		madoguchi.AddTool(server, madoguchi.Tool{Name: "echo"}, echo),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "stray", Access: madoguchi.Access{Scope: "bytes"}}, func(context.Context, struct{}) (string, error) { return "a\xffb", nil }),
		madoguchi.AddTool(server, madoguchi.Tool{Name: "costs", Access: madoguchi.Access{Scope: "staff"}}, echo),
	); err != nil {
		t.Fatal(err)
	}
	handler := grpc.NewHandler(server, grpc.Options{Policy: &edge.Policy{
		Authenticate: func(_ context.Context, token string) (madoguchi.Caller, error) {
			return madoguchi.Caller{ID: token, Scopes: []string{token}}, nil
		},
	}})
	done := make(chan error, 1)
	go func() { done <- edge.Serve(t.Context(), listener, handler, nil) }()
	t.Cleanup(func() { <-done })
	return listener.Addr().String()
}

func dial(t *testing.T, address string) *grpcgo.ClientConn {
	conn, err := grpcgo.NewClient(address, grpcgo.WithTransportCredentials(insecure.NewCredentials()), grpcgo.WithNoProxy())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func call(ctx context.Context, conn *grpcgo.ClientConn, name, arguments string, options ...grpcgo.CallOption) (*madoguchiv1.CallToolResponse, error) {
	var reply madoguchiv1.CallToolResponse
	err := conn.Invoke(ctx, "/madoguchi.v1.ToolService/CallTool", &madoguchiv1.CallToolRequest{Name: name, Arguments: arguments}, &reply, options...)
	return &reply, err
}

func withKey(ctx context.Context, key string) context.Context {
	if key == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+key)
}

func TestCallsFromGRPCGo(t *testing.T) {
	conn := dial(t, serve(t, madoguchi.Limits{}))
	const big = `{"n":9007199254740993}`
	for _, c := range []struct {
		key, name, arguments string
		want                 codes.Code
	}{
		{"", "echo", big, codes.OK},
		{"staff", "costs", big, codes.OK},
		{"", "costs", big, codes.Unauthenticated},
		{"guest", "costs", big, codes.PermissionDenied},
		{"", "none", big, codes.NotFound},
		{"", "echo", "", codes.InvalidArgument},
		{"", "echo", big + strings.Repeat(" ", edge.MaxBody), codes.ResourceExhausted},
	} {
		reply, err := call(withKey(t.Context(), c.key), conn, c.name, c.arguments)
		if status.Code(err) != c.want {
			t.Errorf("%s as %q: %v, want %s", c.name, c.key, err, c.want)
		}
		if err == nil && (reply.GetResult() != big || string(reply.GetContent()[0].GetData()) != "\xff") {
			t.Errorf("%s gave %v", c.name, reply)
		}
	}
}

func TestFailuresCarryTheirDetails(t *testing.T) {
	conn := dial(t, serve(t, madoguchi.Limits{Rate: madoguchi.Rate{Calls: 1, Per: time.Hour}}))
	_, err := call(t.Context(), conn, "echo", `{"n":"many"}`)
	if details := status.Convert(err).Details(); len(details) != 1 {
		t.Errorf("details: %v", details)
	} else if problem, _ := details[0].(*madoguchiv1.Problem); problem.GetField() != "n" {
		t.Errorf("detail: %v", details[0])
	}
	var trailer metadata.MD
	_, err = call(t.Context(), conn, "echo", `{"n":1}`, grpcgo.Trailer(&trailer))
	if status.Code(err) != codes.ResourceExhausted || len(trailer.Get("retry-after")) != 1 {
		t.Errorf("%v, with %v", err, trailer)
	}
}

func TestListToolsShowsOnlyTheCallersTools(t *testing.T) {
	conn := dial(t, serve(t, madoguchi.Limits{}))
	for key, want := range map[string]int{"": 1, "guest": 1, "staff": 2} {
		var reply madoguchiv1.ListToolsResponse
		err := conn.Invoke(withKey(t.Context(), key), "/madoguchi.v1.ToolService/ListTools", &madoguchiv1.ListToolsRequest{}, &reply)
		if err != nil || len(reply.GetTools()) != want || !strings.Contains(reply.GetTools()[0].GetInputSchema(), `"n"`) {
			t.Errorf("as %q: %v, %v", key, &reply, err)
		}
	}
}

func TestGrpcurlFindsEverythingByReflection(t *testing.T) {
	grpcurl, address := testenv.Program(t, "grpcurl"), serve(t, madoguchi.Limits{})
	for want, args := range map[string][]string{
		"madoguchi.v1.ToolService": {address, "list"},
		"SERVING":                  {address, "grpc.health.v1.Health/Check"},
		"9007199254740993": {
			"-H", "authorization: Bearer staff", "-d", `{"name":"costs","arguments":"{\"n\":9007199254740993}"}`,
			address, "madoguchi.v1.ToolService/CallTool",
		},
		`"name": "echo"`: {"-import-path", "proto", "-proto", "madoguchi/v1/tools.proto", address, "madoguchi.v1.ToolService/ListTools"},
	} {
		out, err := exec.CommandContext(t.Context(), grpcurl, append([]string{"-plaintext"}, args...)...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), want) {
			t.Errorf("grpcurl %v: %v\n%s", args, err, out)
		}
	}
}

func TestACompressedRequestIsUnpackedOnlyToTheLimit(t *testing.T) {
	conn, compressed := dial(t, serve(t, madoguchi.Limits{})), grpcgo.UseCompressor(gzip.Name)
	_, err := call(t.Context(), conn, "echo", strings.Repeat(" ", 2*edge.MaxBody), compressed)
	if status.Code(err) != codes.ResourceExhausted || !strings.Contains(err.Error(), "not unpacked") {
		t.Errorf("above the limit: %v", err)
	}
	if _, err := call(t.Context(), conn, "echo", `{"n":1}`+strings.Repeat(" ", edge.MaxBody-100), compressed); err != nil {
		t.Errorf("below the limit: %v", err)
	}
}

func TestStrayBytesDoNotFailAReply(t *testing.T) {
	reply, err := call(withKey(t.Context(), "bytes"), dial(t, serve(t, madoguchi.Limits{})), "stray", "")
	if err != nil || reply.GetContent()[0].GetText() != "a\uFFFDb" {
		t.Errorf("got %v, %v", reply, err)
	}
}
