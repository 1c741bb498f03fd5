// Figures: their changes, and how those are written.

const number = value => value == null ? "" : value.toLocaleString("en-US");
const signed = value => (value > 0 ? "+" : "") + number(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
// Rounds down, so that only the whole is 100%.
const share = fraction => fraction == null ? "" : `${Math.floor(100 * fraction + 1e-9)}%`;

const valueOf = (fn, side, figure) => fn[side]?.[figure.key] ?? null;

// Of anything with figures under `a` and `b`. Null where a side lacks the figure.
function changeOf(fn, figure) {
  const a = valueOf(fn, "a", figure), b = valueOf(fn, "b", figure);
  return a === null || b === null ? null : b - a;
}

// Infinite where A's value is zero.
function percentOf(fn, figure) {
  const change = changeOf(fn, figure);
  return change && 100 * change / valueOf(fn, "a", figure);
}

// Also the name of a class and of a colour in the style sheet.
function trendOf(change, figure) {
  if (!change) return "faint";
  return change > 0 === Boolean(figure.higher_is_better) ? "better" : "worse";
}

function percentText(a, b) {
  if (a == null || b == null) return "";
  if (a === b) return "·";
  return a === 0 ? "from 0" : `${b > a ? "+" : ""}${(100 * (b - a) / a).toFixed(2)}%`;
}

function changeText(a, b, figure) {
  if (a === b) return span("faint", number(a));
  const trend = a == null || b == null ? "" : trendOf(b - a, figure);
  return span(`change ${trend}`, `${number(a) || "none"} → ${number(b) || "none"}`);
}

const percentCell = (a, b, figure) => cell(percentText(a, b), trendOf(b - a, figure));
const countCell = (count, className) => cell(number(count), count ? className : "faint");

const labelledChange = (fn, figure) =>
    span("chip", `${figure.label} `, changeText(fn.a[figure.key], fn.b[figure.key], figure));

// Orders by lists of keys, with the greatest first.
function greatestFirst(items, keysOf) {
  const compare = ([x], [y]) => {
    const index = x.findIndex((key, i) => key !== y[i]);
    return index < 0 ? 0 : x[index] > y[index] ? -1 : 1;
  };
  return items.map(item => [keysOf(item), item]).sort(compare).map(([, item]) => item);
}
