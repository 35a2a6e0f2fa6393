// Talks to the chat that shows the card, by the JSON-RPC messages of MCP Apps.

/**
 * @typedef {{ isError?: boolean, content?: { text?: string }[], structuredContent?: object }} ToolResult
 * @typedef {{ theme?: string }} HostContext
 * @typedef {{ serverTools?: object, openLinks?: object, message?: object, updateModelContext?: object }} Abilities
 * @typedef {{ resolve: (result: never) => void, reject: (error: unknown) => void }} Waiter
 */

class Host {
  /** @type {Abilities} */
  can = {};
  /** @type {Map<number, Waiter>} */
  #waiting = new Map();
  #lastID = 0;

  /**
   * Greets the host, which only then sends the call's arguments and its result.
   * @param {(input: object, result: ToolResult) => void} show
   */
  async connect(show) {
    let input = {};
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.jsonrpc !== "2.0") return;
      const { id, method, params } = data;
      if (method === undefined) this.#settle(id, data);
      else if (method === "ping" || method === "ui/resource-teardown") this.#send({ id, result: {} });
      else if (id !== undefined) this.#send({ id, error: { code: -32601, message: "Method not found" } });
      else if (method === "ui/notifications/tool-input") input = params?.arguments ?? {};
      else if (method === "ui/notifications/tool-result") show(input, params);
      else if (method === "ui/notifications/host-context-changed") this.#follow(params);
    });
    /** @type {{ hostCapabilities?: Abilities, hostContext?: HostContext }} */
    const greeting = await this.#ask("ui/initialize", {
      appInfo: { name: "madoguchi", version: "1" },
      appCapabilities: { availableDisplayModes: ["inline"] },
      protocolVersion: "2026-01-26",
    });
    this.can = greeting.hostCapabilities ?? {};
    this.#follow(greeting.hostContext);
    this.#send({ method: "ui/notifications/initialized" });
    new ResizeObserver(() => {
      const height = Math.ceil(document.body.getBoundingClientRect().height);
      this.#send({ method: "ui/notifications/size-changed", params: { height } });
    }).observe(document.body);
  }

  /** @type {(name: string, input: object) => Promise<ToolResult>} */
  call = (name, input) => this.#ask("tools/call", { name, arguments: input });

  /** Adds to the chat, in the person's name. @param {string} text */
  say = (text) => this.#insist("ui/message", { role: "user", content: [{ type: "text", text }] });

  /** @param {string} url */
  open = (url) => this.#insist("ui/open-link", { url });

  /** Tells the model, for its next turn, what the person did here. @param {string} text */
  inform(text) {
    const params = { content: [{ type: "text", text }] };
    // If the host refuses, the card still shows it.
    if (this.can.updateModelContext) this.#ask("ui/update-model-context", params).catch(() => {});
  }

  /** @param {string} method @param {object} params */
  async #insist(method, params) {
    /** @type {{ isError?: boolean }} */
    const result = await this.#ask(method, params);
    if (result.isError) throw new Error(`the host refused ${method}`);
  }

  /** @template Result @param {string} method @param {object} params @returns {Promise<Result>} */
  #ask(method, params) {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastID, { resolve, reject });
      this.#send({ id: this.#lastID, method, params });
    });
  }

  /** @param {number} id @param {{ result: never, error?: object }} reply */
  #settle(id, reply) {
    const waiter = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (reply.error) waiter?.reject(reply.error);
    else waiter?.resolve(reply.result);
  }

  /** @param {object} message */
  #send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*"); // a sandboxed frame cannot know the host's origin
  }

  /** The stylesheet's dark rules, which follow the device. The chat's own theme goes first. */
  #darkRules = [...document.styleSheets[0].cssRules]
    .filter((rule) => rule instanceof CSSMediaRule)
    .filter((rule) => rule.conditionText.includes("prefers-color-scheme"));

  /** @param {HostContext} [context] */
  #follow(context) {
    if (!context?.theme) return;
    document.documentElement.style.colorScheme = context.theme;
    for (const rule of this.#darkRules) rule.media.mediaText = context.theme === "dark" ? "all" : "not all";
  }
}
