// Conveniences for a form's boxes. The form works without them. What they add to the
// page is marked data-added, for history.js to leave out.

/** Puts a calendar beside a box that also takes a date in words. @param {Element} part */
function offerCalendars(part) {
  for (const box of part.querySelectorAll("input")) {
    if (box.dataset.calendar === undefined) continue;
    const calendar = Object.assign(document.createElement("input"), { type: "date", className: "calendar", ariaLabel: box.dataset.calendar });
    calendar.dataset.added = "";
    calendar.tabIndex = -1; // with a keyboard, typing is quicker
    calendar.addEventListener("click", () => {
      calendar.value = /^\d{4}-\d\d-\d\d$/.test(box.value) ? box.value : "";
      calendar.showPicker?.();
    });
    calendar.addEventListener("change", () => (box.value = calendar.value));
    box.after(calendar);
  }
}

/** @param {HTMLElement} list @returns {HTMLElement[]} */
const rowsOf = (list) => [.../** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll(":scope > .stack > [data-row]"))];

/** Numbers a list's rows from 0, since the server reads up to the first gap. @param {HTMLElement} list */
function renumber(list) {
  const rows = rowsOf(list);
  rows.forEach((row, index) => {
    const from = row.dataset.row ?? "";
    const to = `${list.dataset.rows}[${index}]`;
    for (const part of [row, ...row.querySelectorAll("*")]) {
      for (const name of ["name", "id", "for", "aria-describedby", "data-row", "data-rows"]) {
        const value = part.getAttribute(name);
        if (value) part.setAttribute(name, value.replace(from, to));
      }
    }
  });
  list.querySelector(":scope > .row > button")?.toggleAttribute("disabled", rows.length >= Number(list.dataset.most));
}

/** @param {HTMLElement} list */
function addRow(list) {
  const template = /** @type {HTMLTemplateElement} */ (list.querySelector(":scope > template"));
  const row = /** @type {HTMLElement} */ (document.importNode(template.content, true).firstElementChild);
  list.querySelector(":scope > .stack")?.append(row);
  renumber(list);
  offerCalendars(row);
  row.querySelector("input")?.focus();
}

addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  const list = button?.closest("[data-rows]");
  if (!(list instanceof HTMLElement) || !button?.matches("[data-add], [data-remove]")) return;
  event.preventDefault();
  if (button.matches("[data-add]")) {
    addRow(list);
    return;
  }
  button.closest("[data-row]")?.remove();
  renumber(list);
  /** @type {HTMLElement} */ (list.querySelector(":scope > .row > button")).focus({ preventScroll: true });
});

// Of typing in a box and ticking one of its candidates, the later counts.
addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const [box, offeredFor, ...candidates] = target.closest("[data-candidates]")?.querySelectorAll("input") ?? [];
  if (target === box) for (const candidate of candidates) candidate.checked = false;
  else if (candidates.includes(target)) offeredFor.value = box.value;
});

offerCalendars(document.body);

export {};
