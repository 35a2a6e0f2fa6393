package mcp

import (
	"bytes"
	"net/http"

	"github.com/madoguchi-mcp/madoguchi"
)

// Most clients start OAuth on an HTTP 401 or 403. ChatGPT starts it for a single
// tool only if the tool lists an oauth2 scheme and its result holds the challenge.
// With OAuth on, both ways are served.

// securityScheme tells ChatGPT whether a tool needs a token.
type securityScheme struct {
	Type   string   `json:"type"`
	Scopes []string `json:"scopes,omitzero"`
}

// securitySchemes returns nil when OAuth is off.
func (o *offer) securitySchemes(access madoguchi.Access) []securityScheme {
	switch {
	case o.policy.ResourceMetadata == "":
		return nil
	case o.Allows(&madoguchi.Caller{}, access):
		return []securityScheme{{Type: "noauth"}}
	}
	return []securityScheme{{Type: "oauth2", Scopes: append([]string{}, o.policy.ScopesToRequest(access.Scope)...)}}
}

// signInHelps reports whether e refuses a tool call that a new token could open.
func (x *exchange) signInHelps(e *rpcError) bool {
	lacksAccess := e.status == http.StatusUnauthorized || e.status == http.StatusForbidden
	return lacksAccess && e.refusal != nil && x.is("tools/call") && x.options.Policy.ResourceMetadata != ""
}

// setSignInResult writes a refusal as a tool's failure that carries the challenge.
// ChatGPT, known by its keys in _meta, gets it with status 200 like any result.
func (x *exchange) setSignInResult(e *rpcError) {
	x.setToolFailure(e.refusal)
	x.member("_meta")
	x.out = append(x.out, '{')
	x.set("mcp/www_authenticate", []string{x.options.Policy.ToolChallenge(e.refusal)})
	if x.revision.modern() {
		x.member(metaPrefix + "serverInfo")
		x.out = append(x.out, x.offer.serverInfo...)
	}
	x.out = append(x.out, '}')
	if bytes.Contains(x.meta, []byte(`"openai/`)) {
		e.status = http.StatusOK
	}
}
