// Runs a real OpenID Connect issuer, and signs a customer in with the official
// TypeScript client: discovery, registration, PKCE, then calls. Prints what it saw.
// Arguments: the issuer's address, the MCP address, and "jwt" or "opaque".
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Provider from "oidc-provider";

const [issuer, endpoint, accessTokenFormat] = process.argv.slice(2);
const callback = `${issuer}/callback`;
console.info = console.error; // the issuer's notices are not the result

const provider = new Provider(issuer, {
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  scopes: ["openid", "orders", "staff"],
  clients: [{ client_id: "shop", client_secret: "shop secret+", grant_types: [], response_types: [], redirect_uris: [] }],
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  extraTokenClaims: () => ({ email: "a@customer.example", email_verified: true }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    resourceIndicators: { getResourceServerInfo: () => ({ scope: "orders staff", accessTokenFormat }) },
  },
});

/** The customer logs in, and agrees to what the client asks for. */
async function agree(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "customer-a", clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(params.resource, params.scope);
  await provider.interactionFinished(request, response, { login: { accountId: "customer-a" }, consent: { grantId: await grant.save() } });
}

let keyFetches = 0;
const serveIssuer = provider.callback();
const server = createServer((request, response) => {
  if (request.url === "/jwks") keyFetches++;
  return request.url.startsWith("/interaction/") ? agree(request, response) : serveIssuer(request, response);
});
await once(server.listen(Number(new URL(issuer).port), "127.0.0.1"), "listening");

/** Follows redirects as a browser would, and returns the authorization code. */
async function browse(start) {
  const cookies = [];
  let address = start;
  while (!address.href.startsWith(callback)) {
    const response = await fetch(address, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
    if (!response.headers.has("location")) throw new Error(await response.text());
    cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
    address = new URL(response.headers.get("location"), address);
  }
  if (!address.searchParams.has("code")) throw new Error(address.search);
  return address.searchParams.get("code");
}

const saved = {};
const authProvider = {
  redirectUrl: callback,
  clientMetadata: { client_name: "e2e", redirect_uris: [callback], token_endpoint_auth_method: "none" },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  redirectToAuthorization: async (address) => void (saved.code = await browse(address)),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });

const first = newTransport();
await new Client({ name: "e2e", version: "1" }).connect(first).then(
  () => Promise.reject(new Error("the server asked for no sign-in")),
  (error) => (error instanceof UnauthorizedError ? first.finishAuth(saved.code) : Promise.reject(error)),
);

const client = new Client({ name: "e2e", version: "1" });
await client.connect(newTransport());
const { tools } = await client.listTools();
const orders = await client.callTool({ name: "my_orders", arguments: {} });
const staffOnly = await fetch(new URL(endpoint.replace(/\/mcp\b.*$/, "/api/tools/find_order")), {
  method: "POST",
  headers: { authorization: `Bearer ${saved.tokens.access_token}`, "content-type": "application/json" },
  body: '{"number":1002}',
});
console.log(JSON.stringify({
  tools: tools.map((tool) => tool.name),
  orders: orders.structuredContent,
  staffOnly: `${staffOnly.status} ${staffOnly.headers.get("www-authenticate").replaceAll('"', "")}`,
  keyFetches,
}));
await client.close();
server.closeAllConnections();
server.close();
