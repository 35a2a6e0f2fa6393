// What every layout is made of. Text enters the page only as text nodes.

/**
 * @typedef {Node | string | false | null | undefined} Part
 * @typedef {{ get: string, image: string, link: string, price: string,
 *   units: Record<string, string>, codes: string[], origins: string[] }} CatalogSettings
 */

/** @type {{ tool: string, title: string, catalog: CatalogSettings }} */
const settings = JSON.parse(document.getElementById("settings")?.textContent ?? "");
const language = document.documentElement.lang;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const host = new Host();

/** @param {string} english @param {string} japanese */
const pick = (english, japanese) => (language === "ja" ? japanese : english);

/** @param {Part[]} parts */
const present = (parts) => /** @type {(Node | string)[]} */ (parts.filter(Boolean));

/** @param {string} selector a tag and its classes, as in p.muted.small @param {...Part} children */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  made.append(...present(children));
  return made;
}

/** @param {Part[]} parts */
const display = (parts) => main.replaceChildren(...present(parts));

/** @param {string} tone @param {string} text */
const notice = (tone, text) => element(`p.notice.lines.${tone}`, text);

/** @param {string | undefined} text */
const remark = (text) => text && element("p.muted.small.lines", text);

/** @param {string} label @param {...Part} value */
const fact = (label, ...value) => element("div", element("dt", label), element("dd", ...value));

/**
 * Returns a button that takes no second press while it works, and says if that fails.
 * @param {string} classes @param {() => unknown} act @param {...Part} children
 */
function button(classes, act, ...children) {
  const made = element(`button.${classes}`, ...children);
  made.addEventListener("click", async () => {
    if (made.ariaBusy) return;
    made.ariaBusy = "true";
    main.querySelector("[role=alert]")?.remove();
    try {
      await act();
    } catch (error) {
      const unknown = pick("No answer came. Please try again, or ask in the chat.",
        "応答がありませんでした。もう一度押すか、チャットでお伝えください。");
      const problem = Object.assign(notice("bad", error instanceof Refusal ? error.message : unknown), { role: "alert" });
      (made.closest("main > *") ?? main).after(problem);
    }
    made.ariaBusy = null;
  });
  return made;
}

/** A tool's own word on why it did nothing. */
class Refusal extends Error {}

/** @param {string} tool @param {object} input */
async function call(tool, input) {
  const result = await host.call(tool, input);
  if (result.isError) throw new Refusal(result.content?.[0]?.text);
  return result.structuredContent ?? {};
}

/** @param {string} classes @param {string} text @param {unknown} address */
function link(classes, text, address) {
  if (typeof address !== "string" || !/^https?:\/\//.test(address)) return null;
  return host.can.openLinks ? button(classes, () => host.open(address), text) : remark(`${text}: ${address}`);
}

/** @param {number} number @param {string} [unit] */
function amount(number, unit = "") {
  const digits = number.toLocaleString("en", { maximumFractionDigits: 20 });
  return /^[$¥€£]$/.test(unit) ? unit + digits : digits + (language === "ja" || !unit ? "" : " ") + unit;
}

/** Writes 2027-01-12 with its weekday, and leaves any other text as it is. @param {string} text */
function withWeekday(text) {
  const day = new Date(text);
  if (!/^\d{4}-\d\d-\d\d$/.test(text) || Number.isNaN(day.getTime())) return text;
  return day.toLocaleDateString(language, { year: "numeric", month: "short", day: "numeric", weekday: "short", timeZone: "UTC" });
}
