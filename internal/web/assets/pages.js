// Conveniences for the public pages. Every page works without them.

const typingPause = 180; // ms
const pollPause = 2000;

/**
 * Searches as someone types, and hands over each list of results that is still wanted.
 * @param {HTMLInputElement} input
 * @param {string} address
 * @param {(results: DocumentFragment) => void} show
 */
function whileTyping(input, address, show) {
  let timer = 0;
  let latest = new AbortController();
  input.addEventListener("input", () => {
    clearTimeout(timer);
    latest.abort();
    const { signal } = (latest = new AbortController());
    timer = setTimeout(async () => {
      try {
        const reply = await fetch(`${address}?${new URLSearchParams({ query: input.value })}`, { signal });
        const results = document.createElement("template");
        results.innerHTML = await reply.text(); // the server's own markup, which has escaped every cell
        if (reply.ok && !signal.aborted) show(results.content);
      } catch {
        // Overtaken or offline. Submitting the form still searches, and says what is wrong.
      }
    }, typingPause);
  });
}

/** @param {HTMLFormElement} form */
function searchLive(form) {
  const input = form.querySelector("input");
  const list = form.parentElement?.querySelector("[data-results]");
  if (!input || !list || !form.dataset.live) return;
  // Screen readers hear the count, not the whole list.
  const status = Object.assign(document.createElement("p"), { className: "unseen", role: "status" });
  form.after(status);
  const { href: start } = location;
  whileTyping(input, form.dataset.live, (results) => {
    list.replaceChildren(results);
    // Back from an item, and reload, then come to the search that was typed.
    history.replaceState(null, "", input.value.trim() ? `${form.action}?${new URLSearchParams({ query: input.value })}` : start);
    status.textContent = list.querySelector("[data-status]")?.textContent ?? "";
  });
}

/** @param {HTMLInputElement} input */
function completeNames(input) {
  const names = Object.assign(document.createElement("datalist"), { id: `${input.id}-names` });
  names.dataset.added = ""; // history.js leaves it out
  input.after(names);
  input.setAttribute("list", names.id);
  whileTyping(input, input.dataset.complete ?? "", (results) => {
    // Browsers hide an option that lacks the typed text, so its label repeats that.
    const options = [...results.querySelectorAll("li strong")].slice(0, 12).map((name) => new Option(input.value, name.textContent ?? ""));
    names.replaceChildren(...options);
  });
}

/** @param {HTMLButtonElement} button */
function offerCopy(button) {
  const source = document.getElementById(button.dataset.copy ?? "");
  const label = button.querySelector("span");
  if (!source || !label || !navigator.clipboard) return;
  button.hidden = false;
  button.addEventListener("click", () => {
    navigator.clipboard.writeText(source.innerText).then(
      () => (label.textContent = button.dataset.done ?? ""),
      () => getSelection()?.selectAllChildren(source),
    );
  });
}

/**
 * Works the total out again when a choice changes. A select does so at once. A box waits for
 * Enter or the button, because leaving it may be the start of a tap on something else.
 * @param {HTMLFieldSetElement} cart
 */
function refreshOnChange(cart) {
  const button = cart.querySelector("[data-refresh-button]");
  if (!(button instanceof HTMLButtonElement)) return;
  cart.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement) button.click();
  });
  cart.addEventListener("input", () => {
    cart.form?.querySelector("[data-stale]")?.classList.add("primary");
    cart.form?.querySelector(".sum table")?.remove(); // it is no longer true
  });
  cart.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    button.click();
  });
}

for (const group of document.querySelectorAll("fieldset")) {
  if ("refresh" in group.dataset) refreshOnChange(group);
}
for (const form of document.forms) {
  if ("live" in form.dataset) searchLive(form);
  if ("poll" in form.dataset) setTimeout(() => HTMLFormElement.prototype.submit.call(form), pollPause);
}
for (const input of document.querySelectorAll("input")) {
  if ("complete" in input.dataset) completeNames(input);
}
for (const button of document.querySelectorAll("button")) {
  if ("copy" in button.dataset) offerCopy(button);
}

export {};
