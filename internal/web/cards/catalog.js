// The layouts of a catalog's results: a list of matches, and one item.

/**
 * @typedef {Record<string, string | number | null>} Row
 * @typedef {{ id: string, name: string, rows?: Row[], more_rows?: number }} Item
 * @typedef {{ note?: string, warning?: string, data_date: string, units?: Record<string, string> }} Footer
 * @typedef {Footer & { total: number, matches: Item[], suggestions?: Item[], next_offset?: number,
 *   uncertain?: boolean, ignored?: string[], unapplied?: string[] }} Found
 */

const catalog = settings.catalog;
const matchesAtOnce = 5;

/** @param {Row} row @param {string} column @param {Footer} footer */
function cellText(row, column, footer) {
  const value = row[column] ?? "";
  if (typeof value === "string") return withWeekday(value);
  const unit = footer.units?.[column] ?? catalog.units[column] ?? "";
  return catalog.codes.includes(column) ? value + unit : amount(value, unit);
}

/** Divides the columns into those on which all rows agree, and the others. @param {Row[]} rows */
function columnsOf(rows) {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== catalog.image && column !== catalog.link);
  const varying = columns.filter((column) => rows.some((row) => row[column] !== rows[0][column]));
  return { columns, varying, common: columns.filter((column) => !varying.includes(column) && rows[0][column] !== null) };
}

/** @param {Item} item @param {string} column */
const addressOf = (item, column) => item.rows?.map((row) => row[column]).find((cell) => typeof cell === "string");

/** @param {Item} item @param {string} size */
function picture(item, size) {
  const address = addressOf(item, catalog.image);
  if (!address || !catalog.origins.some((origin) => address.toLowerCase().startsWith(`${origin}/`))) return null;
  const made = Object.assign(element(`img.${size}`), { alt: "", referrerPolicy: "no-referrer", src: address });
  made.addEventListener("error", () => made.remove());
  return made;
}

/** @param {Footer} footer */
function footnotes(footer) {
  const day = withWeekday(footer.data_date);
  const date = pick(`As of ${day}`, `${day} 時点の情報です。`);
  return [footer.warning && notice("warn", footer.warning), remark(present([footer.note, date]).join("\n"))];
}

/** Tells an item in a line: what its rows have in common, and the span of its prices. @param {Item} item @param {Footer} footer */
function summary(item, footer) {
  const rows = item.more_rows ? [] : (item.rows ?? []); // a summary of some rows could mislead
  const { columns, common } = columnsOf(rows);
  const pricedBy = (/** @type {string} */ column) => rows.filter((row) => typeof row[column] === "number");
  const amounts = columns.filter((column) => !catalog.codes.includes(column) && pricedBy(column).length > 0);
  const price = catalog.price || (amounts.at(-1) ?? "");
  const priced = pricedBy(price).sort((a, b) => Number(a[price]) - Number(b[price]));
  const ends = new Set([...priced.slice(0, 1), ...priced.slice(-1)].map((row) => cellText(row, price, footer)));
  const traits = common.filter((column) => column !== price || priced.length === 0)
    .map((column) => (typeof rows[0][column] === "number" ? `${column} ` : "") + cellText(rows[0], column, footer));
  return [
    picture(item, "thumbnail"),
    element("span.match",
      element("span.grow", element("strong", item.name), element("span.muted.small", traits.join(pick(" · ", "・")))),
      ends.size > 0 && element("span.amount", element("small", price), " ", [...ends].join(pick(" – ", "〜")))),
  ];
}

/** @param {Item} item @param {Footer} footer */
function listed(item, footer) {
  const open = async () => {
    const list = [...main.childNodes];
    const isWhole = item.rows && !item.more_rows;
    const opened = isWhole ? { ...footer, ...item } : /** @type {Item & Footer} */ (await call(catalog.get, { id: item.id }));
    display([button("back", () => display(list), pick("‹ Back to the list", "‹ 一覧に戻る")), ...itemCard(opened)]);
    main.querySelector("button")?.focus();
  };
  const opens = (item.rows && !item.more_rows) || (catalog.get && host.can.serverTools);
  const parts = summary(item, footer);
  return element("li", opens ? button("item", open, ...parts) : element("div.item", ...parts));
}

/** @param {object} input @param {Found} found @returns {Part[]} */
function listCard(input, found) {
  const list = element("ul.list");
  const unshown = [...(found.matches.length > 0 ? found.matches : (found.suggestions ?? []))];
  let nextOffset = host.can.serverTools ? found.next_offset : undefined;
  const showMore = async () => {
    if (unshown.length === 0 && nextOffset) {
      const page = /** @type {Found} */ (await call(settings.tool, { ...input, offset: nextOffset }));
      unshown.push(...page.matches);
      nextOffset = page.next_offset;
    }
    list.append(...unshown.splice(0, matchesAtOnce).map((item) => listed(item, found)));
    more.hidden = unshown.length === 0 && !nextOffset;
  };
  const more = button("button.small", showMore, pick("Show more", "もっと見る"));
  showMore();
  const count = amount(found.total);
  const unused = [...(found.ignored ?? []), ...(found.unapplied ?? [])].join(pick(", ", "、"));
  return [
    element("h1", found.total > 0 ? pick(`${count} found`, `${count} 件見つかりました`) : pick("Nothing was found", "見つかりませんでした")),
    found.uncertain && notice("plain", pick("Not an exact match. Please check the name.", "完全には一致していません。名前をお確かめください。")),
    found.total > 0 && unused && notice("plain", pick("Searched without: ", "次の言葉は検索に使っていません：") + unused),
    found.total === 0 && list.hasChildNodes() && element("h2", pick("Similar, but not a match", "似ているもの")),
    list.hasChildNodes() && list, more, ...footnotes(found),
  ];
}

/** @param {Row[]} rows @param {string[]} columns @param {Footer} footer */
function priceTable(rows, columns, footer) {
  const aligned = (/** @type {string} */ column) => (rows.some((row) => typeof row[column] === "number") ? ".num" : "");
  const line = (/** @type {Row} */ row) => columns.map((column) => element(`td${aligned(column)}`, cellText(row, column, footer)));
  const table = element("table",
    element("thead", element("tr", ...columns.map((column) => element(`th${aligned(column)}`, column)))),
    element("tbody", ...rows.map((row) => element("tr", ...line(row)))));
  return Object.assign(element("div.scroll", table), { tabIndex: 0 });
}

/** @param {Item & Footer} item @returns {Part[]} */
function itemCard(item) {
  const rows = item.rows ?? [];
  const { common, varying } = columnsOf(rows);
  const named = JSON.stringify(item.id === item.name ? item.name : `${item.name} [${item.id}]`); // quoted, as it is the shop's text
  const choose = () => host.say(pick(`I choose ${named}.`, `${named} にします。`));
  return [
    picture(item, "picture"),
    element("h1", item.name),
    element("dl.traits", ...common.map((column) => fact(column, cellText(rows[0], column, item)))),
    varying.length > 0 && priceTable(rows, varying, item),
    !!item.more_rows && remark(pick("Further rows are left out.", "続きの行は省略しています。")),
    ...footnotes(item),
    element("div.actions",
      host.can.message && button("button.primary", choose, pick("Choose this", "これにする")),
      link("button", pick("See its page", "詳しいページを見る"), addressOf(item, catalog.link))),
  ];
}
