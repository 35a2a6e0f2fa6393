// A chat that shows cards through the official AppBridge. The Go tests bundle it,
// serve it beside /mcp, and drive it through the globals at the end.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, getToolUiResourceUri, PostMessageTransport, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";

const info = { name: "chat", version: "1" };
const abilities = { serverTools: {}, openLinks: {}, message: { text: {} }, updateModelContext: { text: {} } };
const client = new Client(info);
const connected = client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));
const chat = { heard: "", ready: false, show, bridge: undefined, card: undefined };

/** Calls a tool, and shows its card under the policy that the specification prescribes. */
async function show(name, input) {
  chat.ready = false;
  await connected;
  await chat.bridge?.teardownResource({});
  await chat.bridge?.close();
  const { tools } = await client.listTools();
  const uri = getToolUiResourceUri(tools.find((tool) => tool.name === name));
  const [view] = (await client.readResource({ uri })).contents;
  if (view.mimeType !== RESOURCE_MIME_TYPE) throw new Error(view.mimeType);
  const result = await client.callTool({ name, arguments: input });

  const frame = Object.assign(document.createElement("iframe"), { title: name }); // of this origin, so that tests can look in
  document.querySelector("main").replaceChildren(frame);
  const bridge = (chat.bridge = new AppBridge(client, info, abilities, { hostContext: { theme: "light" } }));
  const hear = (kind) => async (params) => {
    chat.heard += `${kind} ${params.url ?? params.content[0].text}\n`;
    return {};
  };
  bridge.onmessage = hear("message");
  bridge.onopenlink = hear("link");
  bridge.onupdatemodelcontext = hear("context");
  bridge.onerror = reportError;
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
    await bridge.request({ method: "ping" }); // its answer follows the drawing of the result
    Object.assign(chat, { card: frame.contentDocument, ready: true });
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const origins = view._meta.ui.csp.resourceDomains.join(" ");
  const policy = `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: ${origins}`;
  frame.srcdoc = view.text.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
}

Object.assign(globalThis, { chat });
