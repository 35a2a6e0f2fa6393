// Makes Back and reload work on a form, its preview and its receipt, with nothing
// personal in an address or on the server.
//
// A browser can show the reply to a post again only by posting again. So each such
// entry of the history is turned into a plain visit to the form, and the page as it
// was left is put back from sessionStorage, which ends with the tab. The pages from
// an empty form to its receipt are one flow. Once it has a receipt, that is all it keeps.

/** @typedef {{ flow: string, entry: string }} Place */

const currentPage = () => /** @type {HTMLElement} */ (document.querySelector("[data-step]"));
const newID = () => Math.random().toString(36).slice(2);

/** Storage may be forbidden or full. Back then shows an empty form. @template T @param {() => T} use */
function withStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

// The session is part of the key, so that nobody is shown what another member of staff left.
const prefix = `madoguchi/${currentPage().dataset.session}/`;
/** @param {string} key */
const read = (key) => withStorage(() => sessionStorage.getItem(prefix + key));
/** @param {string} key @param {string} value */
const write = (key, value) => withStorage(() => sessionStorage.setItem(prefix + key, value));

/** Returns the page with what was typed, but without mistakes that may have been corrected since. */
function snapshot() {
  for (const box of currentPage().querySelectorAll("input, textarea, option")) {
    if (box instanceof HTMLOptionElement) box.defaultSelected = box.selected;
    else if (box instanceof HTMLTextAreaElement) box.defaultValue = box.value;
    else if (box instanceof HTMLInputElement && box.type !== "file") Object.assign(box, { defaultValue: box.value, defaultChecked: box.checked });
  }
  const copy = /** @type {HTMLElement} */ (currentPage().cloneNode(true));
  for (const passing of copy.querySelectorAll(".problem, [role=alert], [data-added]")) passing.remove();
  for (const box of copy.querySelectorAll("[aria-invalid]")) {
    box.removeAttribute("aria-invalid");
    box.removeAttribute("autofocus");
  }
  return copy.outerHTML;
}

/** @param {Place} place */
function keep({ flow, entry }) {
  if (read(`${flow}/receipt`)) return;
  if (currentPage().dataset.step !== "done") {
    write(`${flow}/${entry}`, snapshot());
    return;
  }
  const drafts = withStorage(() => Object.keys(sessionStorage).filter((key) => key.startsWith(`${prefix}${flow}/`)));
  for (const key of drafts ?? []) sessionStorage.removeItem(key);
  write(`${flow}/receipt`, snapshot());
}

/** @param {Place} place */
function restore({ flow, entry }) {
  const html = read(`${flow}/receipt`) ?? read(`${flow}/${entry}`);
  if (html) currentPage().outerHTML = html; // the server's own markup, as the browser wrote it out
  currentPage().querySelector("[data-again]")?.removeAttribute("hidden");
}

function followFlow() {
  const wasPosted = "posted" in currentPage().dataset;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  /** @type {Place | null} */
  const earlier = navigation?.type === "navigate" ? null : history.state;
  const place = earlier ?? { flow: (wasPosted && read("latest")) || newID(), entry: newID() };
  history.replaceState(place, "", location.href);
  if (earlier && !wasPosted) restore(place);
  keep(place);
  write("latest", place.flow);
  addEventListener("submit", () => keep(place));
  addEventListener("pagehide", () => keep(place));
  addEventListener("pageshow", ({ persisted }) => {
    write("latest", place.flow);
    if (persisted && read(`${place.flow}/receipt`)) restore(place);
  });
}

/** A link's own address always says how things stand, so nothing is kept. */
function followLink() {
  history.replaceState(null, "", location.href);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

if (currentPage().dataset.step === "link") followLink();
else followFlow();

export {};
