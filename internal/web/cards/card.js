// The layouts of times, quotes and requests, and the choice among all layouts.

/**
 * @typedef {{ date: string, times: string[], closed?: boolean }} Day
 * @typedef {{ days: Day[], next_free?: Day }} Times
 * @typedef {{ name: string, variant?: string, quantity: number, amount?: number, minimum?: boolean }} Line
 * @typedef {{ lines: Line[], subtotal?: number, shipping?: number, tax?: number, total?: number,
 *   minimum?: boolean, tax_included?: boolean, notes?: string[] }} Quote
 * @typedef {{ status?: string, preview?: string, confirmation_token?: string, confirmation_link?: string,
 *   receipt?: string, message?: string, link?: string, job_id?: string }} Step
 */

/** @param {Day} day */
function dayOfTimes(day) {
  const date = withWeekday(day.date);
  const chip = (/** @type {string} */ time) => {
    const choose = () => host.say(pick(`I would like ${time} on ${date}.`, `${date} ${time} でお願いします。`));
    return host.can.message ? button("chip", choose, time) : element("span.chip", time);
  };
  const none = day.closed ? pick("Closed", "休業日") : pick("No free times", "空きはありません");
  return element("section.stack.tight", element("h2", date),
    day.times.length > 0 ? element("p.row", ...day.times.map(chip)) : remark(none));
}

/** @param {Times} times @returns {Part[]} */
function timesCard({ days, next_free: next }) {
  return [
    element("h1", settings.title), ...days.map(dayOfTimes),
    next && remark(pick("The next day with a free time:", "次に空きがある日：")), next && dayOfTimes(next),
  ];
}

/** @param {number | undefined} yen @param {boolean} [isMinimum] */
function price(yen, isMinimum) {
  if (yen === undefined) return pick("Ask the shop", "お店にご確認ください");
  return isMinimum ? pick(`from ${amount(yen, "¥")}`, `${amount(yen, "円")}〜`) : amount(yen, pick("¥", "円"));
}

/** @param {Quote} quote @returns {Part[]} */
function quoteCard(quote) {
  const name = (/** @type {Line} */ line) => present([line.name, line.variant, line.quantity > 1 && `× ${line.quantity}`]).join(" ");
  const part = (/** @type {string} */ label, /** @type {number | undefined} */ yen) => yen !== undefined && fact(label, price(yen));
  const total = fact(pick("Total, with tax", "合計（税込）"), price(quote.total, quote.minimum));
  total.classList.toggle("total", quote.total !== undefined);
  return [
    element("h1", settings.title),
    element("dl.facts.sum",
      ...quote.lines.map((line) => fact(name(line), price(line.amount, line.minimum))),
      quote.lines.length > 1 && part(pick("Subtotal", "小計"), quote.subtotal),
      part(pick("Shipping", "送料"), quote.shipping || undefined),
      !quote.tax_included && part(pick("Tax", "消費税"), quote.tax),
      total,
      quote.tax_included && part(pick("Of which tax", "うち消費税"), quote.tax)),
    remark(quote.notes?.join("\n")),
  ];
}

/**
 * Lays out a preview's text, and drops none of it. An answer is a line "label: value",
 * with any further lines indented, so that they cannot pass for another answer.
 * @param {string} text
 */
function previewParts(text) {
  /** @type {HTMLElement[]} */
  const parts = [];
  for (const passage of text.split(/\n(?! )/).filter((line) => line && line !== settings.title)) {
    const [first, ...further] = passage.split("\n");
    const [, label, value] = /^(?:- )?(.{1,40}?): (.*)$/.exec(first) ?? [];
    if (!label) {
      parts.push(element("p.muted.small.lines", passage));
      continue;
    }
    if (parts.at(-1)?.localName !== "dl") parts.push(element("dl.facts"));
    parts.at(-1)?.append(fact(label, withWeekday(value), ...further.map((line) => element("span.small", line.trim()))));
  }
  return parts;
}

/** @param {object} input @param {Step} step @returns {Part[]} */
function previewCard(input, step) {
  // The token acts once, so pressing after the assistant has confirmed only shows the receipt.
  const confirm = async () => {
    /** @type {Step} */
    const next = await call(settings.tool, { ...input, confirmation_token: step.confirmation_token });
    display(next.preview ? previewCard(input, next) : doneCard(next));
    host.inform(`The person pressed the button that confirms ${settings.tool}. Its result: ${JSON.stringify(next)}`);
  };
  const canConfirm = step.confirmation_token && host.can.serverTools;
  return [
    element("h1", settings.title), ...previewParts(step.preview ?? ""),
    element("div.actions",
      canConfirm && button("button.primary", confirm, pick("Confirm and send", "この内容で送信する")),
      link("button.primary", pick("Open the page that confirms", "確認ページを開く"), step.confirmation_link)),
  ];
}

/** @param {Step} step @returns {Part[]} */
function doneCard(step) {
  if (step.job_id) return [Object.assign(notice("plain", pick("Working on it.", "処理しています。")), { role: "status" })];
  const done = element("div.empty",
    element("h1", step.receipt && step.status === "submitted" ? pick("Your request has been received", "受け付けました") : pick("Done", "完了しました")),
    typeof step.receipt === "string" && element("dl.receipt", fact(pick("Receipt number", "受付番号"), step.receipt)),
    typeof step.message === "string" && element("p.lines", step.message),
    link("button", pick("See the details", "内容を確認する"), step.link));
  return [Object.assign(done, { role: "status" })];
}

/** @param {object} input @param {object} result @returns {Part[]} */
function cardOf(input, result) {
  const step = /** @type {Step} */ (result);
  if (step.status === "confirmation_required") return previewCard(input, step);
  if (step.status === "declined" || step.job_id) return [];
  if ("confirmation_token" in input || "receipt" in result) return doneCard(step);
  if ("matches" in result) return listCard(input, /** @type {Found} */ (result));
  if ("data_date" in result) return itemCard(/** @type {Item & Footer} */ (result));
  if ("days" in result) return timesCard(/** @type {Times} */ (result));
  if ("tax_included" in result) return quoteCard(/** @type {Quote} */ (result));
  return [];
}

// An error is written for the assistant, which explains it or tries again. The card then stays empty.
host.connect((input, result) => display(result.isError ? [] : cardOf(input, result.structuredContent ?? {})));
