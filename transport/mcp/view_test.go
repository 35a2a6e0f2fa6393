package mcp_test

import (
	"context"
	"strings"
	"testing"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/mcp/mcptest"
)

func TestAViewFollowsItsTool(t *testing.T) {
	server := madoguchi.NewServer(madoguchi.Options{Audit: new(strings.Builder)})
	view := madoguchi.View{HTML: "<!doctype html>map"}
	tool := madoguchi.Tool{Name: "route", View: func(context.Context) madoguchi.View { return view }}
	if err := madoguchi.AddTool(server, tool, func(context.Context, struct{}) (string, error) { return "left", nil }); err != nil {
		t.Fatal(err)
	}
	uri := func() string {
		return server.Listing().ViewURI(t.Context(), new(madoguchi.Caller), server.Listing().Tool("route"))
	}
	first := uri()
	if view.ResourceOrigins = []string{"https://tiles.example"}; uri() == first || !strings.HasPrefix(first, "ui://route/") {
		t.Errorf("the URIs of two policies are %q and %q", first, uri())
	}
	client := mcptest.NewClient(server)
	if read, err := client.ReadResource(t.Context(), first); err != nil || !strings.Contains(read.Text(), view.HTML) {
		t.Errorf("an older URI gave %v, %v", read, err)
	}

	if err := server.UpdateTool("route", func(tool *madoguchi.Tool) { tool.Access.Private = true }); err != nil {
		t.Fatal(err)
	}
	client.Caller = madoguchi.Caller{}
	if _, err := client.ReadResource(t.Context(), first); err == nil || uri() != "" {
		t.Errorf("a stranger has a private tool's view, at %q", uri())
	}
}
