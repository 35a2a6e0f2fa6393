package app

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/check"
	"github.com/madoguchi-mcp/madoguchi/internal/deploy/publish"
)

// Check is what the check command reports: the site's health, its checks and
// examples, and the rules of hosts and directories.
func (s *Site) Check(ctx context.Context) *check.Report {
	r, listing := s.Examine(ctx), s.Server.Listing()
	cases, err := s.Cases(ctx)
	if err != nil {
		r.Fail("checks", "the checks made in the console cannot be read", "管理画面で作られたチェックを読み込めません").Because(err)
	}
	r.Run(ctx, cases, listing, s.CallHere)
	r.Hosts(s.Config, listing)
	publish.Review(r, s.Config, listing)
	r.Redact(s.Config.Redact)
	return r
}

// Cases lists what check and smoke call. With an error, it lists what it could.
func (s *Site) Cases(ctx context.Context) ([]check.Case, error) {
	aliases, err := s.Catalogs.AliasChecks(ctx)
	return check.Cases(s.Config, s.Server.Listing(), aliases), err
}

// CallHere is the [check.Caller] for the person at the command line.
func (s *Site) CallHere(ctx context.Context, tool string, arguments jsontext.Value) (jsontext.Value, error) {
	result, err := s.Live.Call(ctx, &madoguchi.Request{Name: tool, Arguments: arguments, Caller: madoguchi.Caller{Local: true}, Transport: "cli"})
	if err != nil {
		return nil, err
	}
	return result.Structured, nil
}
