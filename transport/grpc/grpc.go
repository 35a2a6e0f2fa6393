// Package grpc serves a server's tools as madoguchi.v1.ToolService, with
// reflection and health, on an ordinary HTTP server. It also speaks gRPC-Web
// and Connect. The service is defined in proto/madoguchi/v1/tools.proto.
package grpc

//go:generate buf generate

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"

	"connectrpc.com/connect"
	"connectrpc.com/grpchealth"
	"connectrpc.com/grpcreflect"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/edge"
	"github.com/madoguchi-mcp/madoguchi/transport/grpc/madoguchiv1"
)

const serviceName = "madoguchi.v1.ToolService"

// Below this size, compressing a reply costs more than sending it.
const compressFrom = 16 << 10

// Paths returns the path prefixes at which to mount the handler.
func Paths() []string {
	return []string{
		"/" + serviceName + "/", "/" + grpchealth.HealthV1ServiceName + "/",
		"/" + grpcreflect.ReflectV1ServiceName + "/", "/" + grpcreflect.ReflectV1AlphaServiceName + "/",
	}
}

// Options configure a handler. The zero value works.
type Options struct {
	Policy *edge.Policy
}

type service struct {
	server *madoguchi.Server
	policy *edge.Policy
	routes func() http.Handler // built on first use, which most processes never reach
}

// NewHandler returns the handler to mount at [Paths]. gRPC clients need HTTP/2,
// which [edge.Serve] offers with and without TLS.
func NewHandler(server *madoguchi.Server, options Options) http.Handler {
	s := &service{server: server, policy: cmp.Or(options.Policy, new(edge.Policy))}
	s.routes = sync.OnceValue(s.newRoutes)
	return s
}

func (s *service) newRoutes() http.Handler {
	bounds := connect.WithHandlerOptions(
		connect.WithReadMaxBytes(edge.MaxBody), connect.WithCompressMinBytes(compressFrom), withBoundedGzip())
	const listTools, callTool = "/" + serviceName + "/ListTools", "/" + serviceName + "/CallTool"
	reflector := grpcreflect.NewStaticReflector(serviceName, grpchealth.HealthV1ServiceName)
	mux := http.NewServeMux()
	mux.Handle(listTools, connect.NewUnaryHandler(listTools, s.listTools, bounds))
	mux.Handle(callTool, connect.NewUnaryHandler(callTool, s.callTool, bounds))
	mux.Handle(grpchealth.NewHandler(grpchealth.NewStaticChecker(serviceName), bounds))
	mux.Handle(grpcreflect.NewHandlerV1(reflector, bounds))
	mux.Handle(grpcreflect.NewHandlerV1Alpha(reflector, bounds))
	return mux
}

type httpRequestKey struct{}

// validText keeps a handler's stray bytes from failing a whole reply: protobuf encodes only UTF-8.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.policy.Admit(w, r, "POST, OPTIONS") {
		return
	}
	if r.Header["Origin"] != nil { // a gRPC-Web failure may come in headers alone
		w.Header().Add("Access-Control-Expose-Headers", "Grpc-Status, Grpc-Message, Grpc-Status-Details-Bin, "+codeHeader)
	}
	// Connect reads a message past the limit to its end before refusing it.
	r.Body = http.MaxBytesReader(w, cmp.Or[io.ReadCloser](r.Body, http.NoBody), 2*edge.MaxBody)
	s.routes().ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), httpRequestKey{}, r)))
}

// identify starts the request of whoever is calling.
func (s *service) identify(ctx context.Context, kind madoguchi.Kind, name string) (*madoguchi.Request, error) {
	r, _ := ctx.Value(httpRequestKey{}).(*http.Request)
	caller, refusal := s.policy.Identify(r)
	call := &madoguchi.Request{Kind: kind, Name: name, Caller: caller, Transport: "grpc"}
	if refusal != nil {
		return nil, statusOf(s.server.Refuse(ctx, call, refusal))
	}
	return call, nil
}

func (s *service) listTools(
	ctx context.Context, request *connect.Request[madoguchiv1.ListToolsRequest],
) (*connect.Response[madoguchiv1.ListToolsResponse], error) {
	call, err := s.identify(ctx, madoguchi.Connect, "ListTools")
	if err != nil {
		return nil, err
	}
	listing, category := s.server.Listing(), request.Msg.GetCategory()
	if !listing.Admits(&call.Caller) {
		return nil, statusOf(s.server.Refuse(ctx, call, nil))
	}
	var reply madoguchiv1.ListToolsResponse
	for _, tool := range listing.Tools {
		if listing.Allows(&call.Caller, tool.Access) && (category == "" || category == tool.Category) {
			input, output := tool.Schemas()
			reply.Tools = append(reply.Tools, &madoguchiv1.Tool{
				Name: tool.Name, Title: tool.Title, Description: listing.Describe(ctx, &call.Caller, tool),
				Category: tool.Category, Risk: string(tool.Risk), InputSchema: string(input), OutputSchema: string(output),
			})
		}
	}
	return connect.NewResponse(&reply), nil
}

func (s *service) callTool(
	ctx context.Context, request *connect.Request[madoguchiv1.CallToolRequest],
) (*connect.Response[madoguchiv1.CallToolResponse], error) {
	call, err := s.identify(ctx, madoguchi.CallTool, request.Msg.GetName())
	if err != nil {
		return nil, err
	}
	call.Arguments = []byte(request.Msg.GetArguments())
	result, err := s.server.Call(ctx, call)
	if err != nil {
		return nil, statusOf(err)
	}
	reply := madoguchiv1.CallToolResponse{Result: string(result.Structured)}
	for _, c := range result.Content {
		if file := c.Resource; file != nil {
			c.Text, c.Data, c.MIMEType, c.URI = file.Text, file.Blob, file.MIMEType, file.URI
		}
		reply.Content = append(reply.Content, &madoguchiv1.Content{
			Type: c.Type, Text: validText(c.Text), Data: c.Data, MimeType: c.MIMEType, Uri: validText(c.URI),
		})
	}
	return connect.NewResponse(&reply), nil
}
