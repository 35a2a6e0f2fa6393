// Signs in to madoguchi's own authorization server with the official TypeScript client.
// It prints the address to open in a browser, reads the code from standard input,
// calls a private tool, refreshes its tokens, and prints the results of both calls.
// Arguments: the MCP address, and the client's redirect address.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [endpoint, redirectUrl] = process.argv.slice(2);
const saved = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript client", redirect_uris: [redirectUrl], grant_types: ["authorization_code", "refresh_token"] },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  redirectToAuthorization: (address) => console.log(address.href),
};
const client = new Client({ name: "e2e", version: "1" });
const newTransport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });

const first = newTransport();
const refusal = await new Client({ name: "e2e", version: "1" }).connect(first).catch((error) => error);
if (!(refusal instanceof UnauthorizedError)) throw refusal ?? new Error("the server asked for no sign-in");
const input = createInterface({ input: process.stdin });
const [code] = await once(input, "line");
input.close();
await first.finishAuth(code);

await client.connect(newTransport());
const call = async () => (await client.callTool({ name: "count_characters", arguments: { text: "four" } })).structuredContent;
const before = await call();
const spent = saved.tokens.refresh_token;
saved.tokens.access_token = "mda_EXPIRED";
console.log(JSON.stringify({ before, after: await call(), rotated: saved.tokens.refresh_token !== spent }));
await client.close();
