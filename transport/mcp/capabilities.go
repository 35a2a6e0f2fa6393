package mcp

import (
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi"
	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

// ownExtension is the key of this server's own block of capabilities.
const ownExtension = "io.github.madoguchi-mcp/madoguchi"

// appsExtension is the key of MCP Apps.
const appsExtension = "io.modelcontextprotocol/ui"

// clientOf reads a client's capabilities. What is malformed counts as not declared.
func clientOf(capabilities []byte) madoguchi.Client {
	if len(capabilities) <= len("{}") {
		return madoguchi.Client{}
	}
	var declared struct {
		Elicitation *struct {
			Form jsontext.Value `json:"form"`
			URL  jsontext.Value `json:"url"`
		} `json:"elicitation"`
		Sampling   jsontext.Value            `json:"sampling"`
		Roots      jsontext.Value            `json:"roots"`
		Extensions map[string]jsontext.Value `json:"extensions"`
	}
	if json.Unmarshal(capabilities, &declared) != nil {
		return madoguchi.Client{}
	}
	client := madoguchi.Client{
		Sampling: isObject(declared.Sampling),
		Roots:    isObject(declared.Roots),
		Tasks:    isObject(declared.Extensions[madoguchi.TasksCapability]),
	}
	if modes := declared.Elicitation; modes != nil {
		client.ElicitationURL = isObject(modes.URL)
		client.Elicitation = isObject(modes.Form) || !client.ElicitationURL
	}
	return client
}

func (x *exchange) initialize() *rpcError {
	var params struct {
		Version      jsontext.Value `json:"protocolVersion"`
		Capabilities jsontext.Value `json:"capabilities"`
	}
	if e := x.decodeParams(&params); e != nil {
		return e
	}
	agreed := revisionNamed(wire.Unquote(params.Version))
	if !agreed.legacy() {
		agreed = revision20251125
	}
	if x.session != nil {
		x.session.begin(agreed, clientOf(params.Capabilities), x.served())
	}
	x.setString("protocolVersion", string(agreed))
	x.member("serverInfo")
	x.out = append(x.out, x.offer.serverInfo...)
	x.describe()
	return nil
}

func (x *exchange) discover() *rpcError {
	x.setCacheable()
	x.set("supportedVersions", revisions())
	x.describe()
	return nil
}

func (x *exchange) setLevel() *rpcError {
	var params struct {
		Level madoguchi.LogLevel `json:"level"`
	}
	if x.decodeParams(&params) != nil || severity(params.Level) < 0 {
		return invalidParams("level must be one of syslog's, from debug to emergency")
	}
	if x.session != nil { // over HTTP nothing is kept, so the level stays at its default
		x.session.level = params.Level
	}
	return nil
}

// served is what the server has for one caller.
type served struct {
	resources, prompts, completions, tasks, confirmation, views bool

	tools     int
	byToolset map[string]int
}

func (x *exchange) served() served {
	s := served{byToolset: map[string]int{}}
	for _, tool := range x.offer.Tools {
		if x.offer.Allows(&x.caller, tool.Access) {
			s.tools++
			s.byToolset[tool.Toolset]++
			s.tasks = s.tasks || tool.Long || tool.SometimesLong
			s.confirmation = s.confirmation || tool.Risk == madoguchi.Confirm
			s.views = s.views || tool.View != nil
		}
	}
	s.resources = s.views // a view is read as a resource, though it is not listed
	for _, resource := range x.offer.Resources {
		if x.offer.Allows(&x.caller, resource.Access) {
			s.resources, s.completions = true, s.completions || len(resource.Fields) > 0
		}
	}
	for _, prompt := range x.offer.Prompts {
		if x.offer.Allows(&x.caller, prompt.Access) {
			s.prompts, s.completions = true, s.completions || len(prompt.Fields) > 0
		}
	}
	return s
}

// canAnnounce reports whether the transport can carry change notifications.
// Before 2026-07-28 those need a session, which HTTP does not have.
func (x *exchange) canAnnounce() bool {
	return x.session != nil || x.revision.modern() && !x.options.JSONOnly
}

// describe writes the capabilities and instructions. It avoids reflection,
// whose first use would be a good part of a process's time to its first reply.
func (x *exchange) describe() {
	s := x.served()
	var listChanged, subscribe string
	if x.canAnnounce() {
		listChanged, subscribe = `"listChanged":true`, `,"subscribe":true`
	}
	x.member("capabilities")
	x.out = append(x.out, `{"tools":{`+listChanged+`}`...)
	for _, capability := range []struct {
		offered bool
		encoded string
	}{
		{s.resources, `,"resources":{` + listChanged + subscribe + `}`},
		{s.prompts, `,"prompts":{` + listChanged + `}`},
		{s.completions, `,"completions":{}`},
		{!x.options.JSONOnly, `,"logging":{}`},
		{x.revision.legacy(), `,"experimental":{`},
		{x.revision.modern(), `,"extensions":{`},
		{x.revision.modern() && s.tasks, `"` + madoguchi.TasksCapability + `":{}`},
	} {
		if capability.offered {
			x.out = append(x.out, capability.encoded...)
		}
	}
	if x.revision.modern() && s.views {
		x.member(appsExtension)
		x.out = append(x.out, "{}"...)
	}
	x.describeOwn(s)
	x.out = append(x.out, "}}"...)
	if x.offer.options.Instructions != "" {
		x.setString("instructions", x.offer.options.Instructions)
	}
}

func (x *exchange) describeOwn(s served) {
	x.member(ownExtension)
	x.out = strconv.AppendInt(append(x.out, `{"toolCount":`...), int64(s.tools), 10)
	x.out = append(x.out, `,"toolsets":{`...)
	for _, toolset := range slices.Sorted(maps.Keys(s.byToolset)) {
		x.out = append(wire.AppendString(wire.AppendComma(x.out), toolset), ':')
		x.out = strconv.AppendInt(x.out, int64(s.byToolset[toolset]), 10)
	}
	x.out = strconv.AppendInt(append(x.out, `},"riskModelVersion":`...), RiskModelVersion, 10)
	x.out = append(strconv.AppendBool(append(x.out, `,"confirmation":`...), s.confirmation), '}')
}
