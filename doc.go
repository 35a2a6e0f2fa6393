// Package madoguchi is a small, fast core for MCP servers.
//
// Make a [Server], add tools with [AddTool], and serve it with a package under
// transport: mcp, rest or grpc. A tool is declared once. Its schemas, validation,
// listing and audit masking all follow from that declaration.
//
// Whichever transport is used, every call goes through [Server.Call], in this order:
//
//	authorise → limit → decode and validate → confirm → run → audit
//
// A handler runs on a goroutine of its own, and its caller is answered on time
// even if it hangs. A tool that only computes can skip that; see [Tool.Inline].
//
// # Which names you need
//
// To write tools: [NewServer], [Tool], [AddTool], [Errorf] and the [Code] values.
// Inside a handler there are also [CallerOf], [Progress], [Ask] and [Attach].
// [Server.AddResource], [Server.AddPrompt] and [Server.Use] add the rest of a server.
//
// To run several processes, or to outlive a restart: [Limiter], [Ledger] and
// [Jobs] hold what a server must remember. They default to memory.
//
// To write a transport: [Request], [Result], [Listing], [Server.Refuse] and [Server.Watch].
package madoguchi
