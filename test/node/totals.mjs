// An independent reference for order totals, written from docs/orders.md in exact fractions.
// It prints seeded orders, one a line, each with its right totals and with those that
// some plausible mistakes would give. Usage: node totals.mjs SEED COUNT

/** @typedef {[bigint, bigint]} Fraction */
/** @typedef {{kind: string, price: string, cents: number, rate: string, per: string, quantity: number, pieces?: number, between?: string, lots?: number[], prices?: string[], lotCents?: number[]}} Line */
/** @typedef {{tax: string, rounding: string, shipping: number, freeFrom: number, day: string, surcharge: string, perItem: boolean, lines: Line[]}} Order */

let state = Number(process.argv[2]);
/** @param {number} n */
function below(n) {
  state = (state * 48271) % 2147483647;
  return state % n;
}
/** @type {<T>(list: T[]) => T} */
const pick = (list) => list[below(list.length)];

/** @param {number} cents */
function spell(cents) {
  const plain = String(cents / 100);
  const grouped = (cents / 100).toLocaleString("en-US");
  const wide = plain.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit)));
  return pick([plain, `${grouped}円`, `¥${grouped}`, `${wide}円`]);
}

const someCents = () => (below(4) ? 100 * (1 + below(pick([200, 20000]))) : 1 + below(99999));
const someRate = () => pick(["", "standard", "reduced", "軽減", "8%", "0", "5"]);

/** @returns {Line} */
function someGoods() {
  const cents = someCents();
  const line = { kind: "goods", cents, price: spell(cents), rate: someRate(), per: "", quantity: 1 + below(pick([3, 400])) };
  if (below(12) === 0) return { ...line, price: `${line.price}～` };
  if (below(40) === 0) return { ...line, price: pick(["応相談", "", "時価"]), cents: -1 };
  if (below(3)) return line;
  const between = pick(["next", "prorate", "tiers"]);
  const lots = [between === "tiers" ? 1 : 10, 30 + below(50), 100 + below(200)];
  const lotCents = lots.map(someCents);
  return { ...line, between, lots, lotCents, prices: lotCents.map(spell), pieces: between === "tiers" ? 1 : pick([10 + below(300), pick(lots)]) };
}

/** @returns {Order} */
function someOrder() {
  const lines = Array.from({ length: 1 + below(pick([1, 6])) }, someGoods);
  const option = { rate: someRate(), quantity: 0 };
  const [byPiece, byOrder, percent] = [1 + below(900), someCents(), 1 + below(60)];
  if (lines.length === 1 && below(2)) lines.push({ ...option, kind: "piece", cents: byPiece, price: spell(byPiece), per: "1枚あたり" });
  if (below(3) === 0) lines.unshift({ ...option, kind: "order", cents: byOrder, price: spell(byOrder), per: "1件" });
  if (below(3) === 0) {
    const sign = pick([1, -1]);
    lines.push({ ...option, kind: "percent", cents: 100 * sign * percent, price: `${percent}%${sign > 0 ? "増" : "引"}`, per: "order" });
  }
  return {
    tax: pick(["add", "included"]), rounding: pick(["floor", "floor", "round", "ceil"]), shipping: pick([0, 800, 555]), freeFrom: pick([0, 10000]),
    day: pick(["2027-03-27", "2027-03-31", "2027-04-01", "2027-04-04", "2029-04-01"]),
    surcharge: pick(["", "550", "15%"]), perItem: below(2) === 0, lines,
  };
}

/** @type {(value: Fraction, how: string) => bigint} */
function whole([top, bottom], how) {
  if (top < 0n) return -whole([-top, bottom], how);
  return how === "floor" ? top / bottom : how === "ceil" ? (top + bottom - 1n) / bottom : (2n * top + bottom) / (2n * bottom);
}

/** The test's config taxes food at 1% from 2027-04-01 to 2029-03-31. @type {(text: string, day: string) => bigint} */
function rateOf(text, day) {
  if (text === "" || text === "standard") return 10n;
  if (text === "reduced" || text === "軽減") return day >= "2027-04-01" && day <= "2029-03-31" ? 1n : 8n;
  return BigInt(parseInt(text));
}

/** @type {(line: Line, mistake: string) => Fraction | null} */
function costOf(line, mistake) {
  const { lots, lotCents, quantity, pieces = 1, between } = line;
  if (!lots || !lotCents) return line.cents < 0 ? null : [BigInt(line.cents * quantity), 100n];
  if (between === "next" && mistake !== "nearest smaller lot") {
    const at = lots.findIndex((lot) => lot >= pieces);
    return at < 0 ? null : [BigInt(lotCents[at] * quantity), 100n];
  }
  const at = lots.filter((lot) => lot <= (between === "tiers" ? quantity : pieces)).length - 1;
  const cost = BigInt(lotCents[at] * quantity);
  return between === "prorate" ? [cost * BigInt(pieces), 100n * BigInt(lots[at])] : [cost, 100n];
}

/** @param {Order} order @param {string} mistake */
function totals(order, mistake) {
  const day = mistake === "today's rate" ? "2027-01-04" : order.day;
  /** @type {{amount: bigint, rate: bigint}[]} */
  const charges = [];
  /** @type {(cost: Fraction, rate: bigint) => void} */
  const charge = (cost, rate) => void charges.push({ amount: whole(cost, order.rounding), rate });
  const goods = order.lines.filter((line) => line.kind === "goods");
  for (const line of goods) {
    const cost = costOf(line, mistake);
    if (!cost) return "needs the shop";
    charge(cost, rateOf(line.rate, day));
  }
  /** @type {(list: typeof charges) => Map<bigint, bigint>} */
  const byRate = (list) => list.reduce((sums, c) => sums.set(c.rate, (sums.get(c.rate) ?? 0n) + c.amount), new Map());
  /** @param {number} cents */
  const chargePercent = (cents) => {
    const base = byRate(mistake === "percent of options too" ? charges : charges.slice(0, goods.length));
    for (const [rate, sum] of base) charge([sum * BigInt(cents), 10000n], rate);
  };
  for (const line of order.lines) {
    if (line.kind === "order") charge([BigInt(line.cents), 100n], rateOf(line.rate, day));
    if (line.kind === "piece") charge([BigInt(line.cents * goods[0].quantity * (goods[0].pieces ?? 1)), 100n], rateOf(line.rate, day));
    if (line.kind === "percent") chargePercent(line.cents);
  }
  if (order.surcharge && new Date(order.day).getUTCDay() % 6 === 0) {
    const count = order.perItem ? goods.reduce((sum, line) => sum + line.quantity, 0) : 1;
    if (order.surcharge.endsWith("%")) chargePercent(100 * parseInt(order.surcharge));
    else charge([BigInt(Number(order.surcharge) * count), 1n], 10n);
  }
  const subtotal = charges.reduce((sum, c) => sum + c.amount, 0n);
  const shipping = order.freeFrom && subtotal >= order.freeFrom ? 0n : BigInt(order.shipping);
  if (mistake !== "untaxed shipping") charges.push({ amount: shipping, rate: 10n });
  const taxed = mistake === "tax by the line" ? charges.map((c) => [c.rate, c.amount]) : [...byRate(charges)];
  const tax = taxed.reduce((sum, [rate, amount]) => sum + whole([amount * rate, order.tax === "add" ? 100n : 100n + rate], order.rounding), 0n);
  const isMinimum = goods.some((line) => !line.lots && line.price.endsWith("～"));
  return `${subtotal} ${shipping} ${tax} ${subtotal + shipping + (order.tax === "add" ? tax : 0n)} ${isMinimum}`;
}

const mistakes = ["tax by the line", "untaxed shipping", "today's rate", "percent of options too", "nearest smaller lot"];
for (let i = 0; i < Number(process.argv[3]); i++) {
  const order = someOrder();
  const wrong = Object.fromEntries(mistakes.map((mistake) => [mistake, totals(order, mistake)]));
  console.log(JSON.stringify({ ...order, want: totals(order, ""), wrong }));
}

export {};
