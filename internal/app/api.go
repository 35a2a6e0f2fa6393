package app

import (
	"net/http"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/transport/grpc"
	"github.com/madoguchi-mcp/madoguchi/transport/rest"
)

func (s *Site) mountAPI(mux *http.ServeMux) {
	mux.Handle("/api/", rest.NewHandler(s.app.Server(), rest.Options{
		Policy:   &s.Policy,
		AllowGET: func(tool *madoguchi.ToolInfo) bool { return tool.Category == "catalog" },
	}))
	tools := grpc.NewHandler(s.app.Server(), grpc.Options{Policy: &s.Policy})
	for _, path := range grpc.Paths() {
		mux.Handle(path, tools)
	}
}
