// Draws the JSON report. Names and messages enter the document as text nodes only.
"use strict";

const PAGE_ROWS = 100;
const CONTEXT_LINES = 3;
const CHUNK_LINES = 200;
const SIDE_COLUMNS = [ "instructions", "valu", "vgprs", "sgprs", "occupancy", "scratch", "cycles" ];

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const figureByKey = new Map(report.figures.map(figure => [figure.key, figure]));
const currentTarget = () => report.targets[byId("target").selectedIndex];
const currentFigure = () => report.figures[byId("figure").selectedIndex];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Figures

const number = value => value == null ? "" : value.toLocaleString("en-US");
const signed = value => (value > 0 ? "+" : "") + number(value);
const valueOf = (fn, side, figure) => fn[side]?.[figure.key] ?? null;

function changeOf(fn, figure) {
  const a = valueOf(fn, "a", figure), b = valueOf(fn, "b", figure);
  return a === null || b === null ? null : b - a;
}

// Null where there is no change to give, and infinite where A's value is zero.
function percentOf(fn, figure) {
  const change = changeOf(fn, figure);
  return change && 100 * change / valueOf(fn, "a", figure);
}

function verdictOf(change, figure) {
  if (!change)
    return "faint";
  return change > 0 === figure.higher_is_better ? "better" : "worse";
}

function percentText(a, b) {
  if (a === b)
    return "·";
  return a === 0 ? "new" : `${b > a ? "+" : ""}${(100 * (b - a) / a).toFixed(2)}%`;
}

const cell = (text, className = "") => element("td", {className}, text);
const percentCell = (a, b, figure) => cell(percentText(a, b), verdictOf(b - a, figure));
const countCell = (count, className) => cell(number(count), count ? className : "faint");
const row = cells => element("tr", {}, ...cells);

function fillTable(id, headings, rows) {
  const head =
      headings.map(heading => heading instanceof Node ? heading : element("th", {}, heading));
  byId(id).replaceChildren(element("thead", {}, row(head)), element("tbody", {}, ...rows));
}

// Summary

function drawHeader() {
  byId("side-a").textContent = report.sides.a.command;
  byId("side-b").textContent = report.sides.b.command;
  const gated = report.figures.filter(figure => figure.gated).map(figure => figure.label);
  byId("verdict").textContent =
      `Regressions (missing from B, or worse in ${gated.join(", ")}): ${report.regressions}. ` +
      `Failures: ${report.failures.length}.` +
      (report.attribute ? ` Every function is marked ${report.attribute}.` : "");

  byId("failures").hidden = report.failures.length === 0;
  for (const failure of report.failures) {
    const side = failure.side === "both" ? "both sides" : `side ${failure.side.toUpperCase()}`;
    byId("failures")
        .append(element("div", {className : "failure"},
                        element("strong", {}, `${failure.file} on ${failure.cpu}, ${side}`),
                        element("pre", {}, failure.cause),
                        element("pre", {className : "faint"}, failure.command ?? "")));
  }
}

function drawOverview() {
  const summed = report.figures.filter(({key}) => ["bytes", "valu", "cycles"].includes(key));
  const headings = [
    "target", "compared", "affected", "A bytes", "B bytes", ...summed.map(figure => figure.label),
    "shrank", "grew", "lost occupancy", "gained scratch", "only A", "only B"
  ];
  fillTable(
      "overview", headings,
      report.targets.map(({totals, ...target}) => row([
                           cell(target.cpu),
                           cell(number(target.compared)),
                           cell(number(target.affected)),
                           cell(number(totals.bytes?.a)),
                           cell(number(totals.bytes?.b)),
                           ...summed.map(figure => percentCell(totals[figure.key]?.a,
                                                               totals[figure.key]?.b, figure)),
                           countCell(totals.bytes?.helped, "better"),
                           countCell(totals.bytes?.hurt, "worse"),
                           countCell(totals.occupancy?.hurt, "worse"),
                           countCell(totals.scratch?.hurt, "worse"),
                           countCell(target.only_a, "worse"),
                           countCell(target.only_b, "better"),
                         ])));
}

function drawTotals() {
  const target = currentTarget();
  byId("totals-title").textContent = `Totals on ${target.cpu}`;
  const measured = report.figures.filter(figure => target.totals[figure.key]);
  fillTable("totals", [ "", "A", "B", "change", "in affected", "helped", "hurt" ],
            measured.map(figure => {
              const total = target.totals[figure.key];
              return row([
                cell(figure.label), cell(number(total.a)), cell(number(total.b)),
                percentCell(total.a, total.b, figure),
                percentCell(total.affected_a, total.affected_b, figure),
                countCell(total.helped, "better"), countCell(total.hurt, "worse")
              ]);
            }));
  const rules = Object.entries(target.rules);
  byId("rule-list").hidden = rules.length === 0;
  fillTable("rules", [ "rule", "A", "B" ],
            rules.map(([ name, fired ]) => row(
                          [ cell(name, "name"), countCell(fired.a, ""), countCell(fired.b, "") ])));
}

// Table of functions

const views = {
  "all" : () => true,
  "affected" : fn => fn.affected,
  "helped" : fn => verdictOf(changeOf(fn, currentFigure()), currentFigure()) === "better",
  "hurt" : fn => verdictOf(changeOf(fn, currentFigure()), currentFigure()) === "worse",
  "regressions" : fn => fn.regression,
  "on one side only" : fn => !fn.a || !fn.b,
};
const table = {
  sortKey : "change",
  descending : false,
  page : 0
};

function filteredFunctions() {
  const needle = byId("search").value.trim().toLowerCase();
  return currentTarget()
      .functions.filter(views[byId("show").value])
      .filter(fn =>
                  fn.name.toLowerCase().includes(needle) || fn.file.toLowerCase().includes(needle));
}

function changeColumn(key, title, figure) {
  const value = fn => changeOf(fn, figure);
  const text = change => change === null ? "" : change ? signed(change) : "·";
  return {key, title, value, draw : fn => cell(text(value(fn)), verdictOf(value(fn), figure))};
}

function tableColumns() {
  const figure = currentFigure();
  const textColumn = (key, title, className) => ({
    key,
    title,
    value : fn => fn[key],
    draw : fn => element("td", {className, title : fn[key]}, fn[key]),
  });
  const sideColumn = side => ({
    key : side,
    title : `${side.toUpperCase()} ${figure.label}`,
    value : fn => valueOf(fn, side, figure),
    draw : fn => fn[side] ? cell(number(valueOf(fn, side, figure))) : cell("missing", "worse"),
  });
  const percentColumn = {
    key : "percent",
    title : "%",
    value : fn => percentOf(fn, figure),
    draw : fn => changeOf(fn, figure) === null
                     ? cell("")
                     : percentCell(fn.a[figure.key], fn.b[figure.key], figure),
  };
  const others = SIDE_COLUMNS.filter(key => figureByKey.has(key)).map(key => figureByKey.get(key));
  return [
    textColumn("name", "function", "name"), textColumn("file", "file", "faint"), sideColumn("a"),
    sideColumn("b"), changeColumn("change", "change", figure), percentColumn,
    ...others.map(other => changeColumn(other.key, `Δ ${other.label}`, other))
  ];
}

function sortableHeading(column) {
  const sorted = column.key === table.sortKey;
  const onclick = () => {
    Object.assign(table,
                  {sortKey : column.key, descending : sorted && !table.descending, page : 0});
    drawTable();
    byId(`sort-${column.key}`).focus({preventScroll : true});
  };
  const heading =
      element("th", {}, element("button", {id : `sort-${column.key}`, onclick}, column.title));
  if (sorted)
    heading.setAttribute("aria-sort", table.descending ? "descending" : "ascending");
  return heading;
}

// Functions without a value come last in either direction.
function sortedBy(functions, column) {
  const direction = table.descending ? -1 : 1;
  return functions.map(fn => [column.value(fn), fn])
      .sort(([ x ], [ y ]) => (x === null) - (y === null) || direction * ((x > y) - (x < y)))
      .map(([, fn ]) => fn);
}

function drawTable() {
  const columns = tableColumns();
  const functions = sortedBy(filteredFunctions(), columns.find(({key}) => key === table.sortKey));
  const first = table.page * PAGE_ROWS, shown = functions.slice(first, first + PAGE_ROWS);
  fillTable("functions", columns.map(sortableHeading),
            shown.map(fn => element("tr", {
                        tabIndex : 0,
                        onclick : () => openAssembly(fn),
                        onkeydown : event => {
                          if (event.key === "Enter")
                            openAssembly(fn);
                        },
                      },
                                    ...columns.map(column => column.draw(fn)))));
  byId("count").textContent =
      shown.length
          ? `${number(first + 1)} to ${number(first + shown.length)} of ${number(functions.length)}`
          : "No function matches";
  byId("previous").disabled = table.page === 0;
  byId("next").disabled = first + PAGE_ROWS >= functions.length;
}

// Plot: one dot a function, its change against its value on side A

let dots = [];

function roundStep(range) {
  const power = 10 ** Math.floor(Math.log10(range / 5));
  return power * [ 1, 2, 5, 10 ].find(factor => range / (power * factor) <= 8);
}

function drawPlot() {
  const figure = currentFigure(), canvas = byId("plot"), pen = canvas.getContext("2d");
  const {clientWidth : width, clientHeight : height} = canvas;
  Object.assign(canvas, {width : width * devicePixelRatio, height : height * devicePixelRatio});
  pen.scale(devicePixelRatio, devicePixelRatio);
  const style = getComputedStyle(canvas), colour = name => style.getPropertyValue(`--${name}`);
  byId("plot-title").textContent = `Change in ${figure.label}, by function`;

  // A rise from zero has no percentage, and is drawn as a doubling of the smallest value.
  const points =
      filteredFunctions()
          .filter(fn => changeOf(fn, figure) !== null)
          .map(fn => ({
                 fn,
                 decade : Math.log10(Math.max(fn.a[figure.key], 1)),
                 percent : Number.isFinite(percentOf(fn, figure)) ? percentOf(fn, figure) : 100,
               }));
  const extreme = (pick, key, start) =>
      points.reduce((best, point) => pick(best, point[key]), start);
  const lastDecade = Math.ceil(extreme(Math.max, "decade", 1));
  const firstDecade = Math.floor(extreme(Math.min, "decade", lastDecade - 1));
  const lowest = extreme(Math.min, "percent", -0.5), highest = extreme(Math.max, "percent", 0.5);
  const step = roundStep(highest - lowest);
  const bottom = Math.floor(lowest / step), top = Math.ceil(highest / step);
  const area = {left : 56, right : width - 28, top : 10, bottom : height - 40};
  const xOf = decade =>
      area.left + (decade - firstDecade) / (lastDecade - firstDecade) * (area.right - area.left);
  const yOf = percent =>
      area.bottom - (percent / step - bottom) / (top - bottom) * (area.bottom - area.top);

  const fill = (name, ...rectangle) => {
    pen.fillStyle = colour(name);
    pen.fillRect(...rectangle);
  };
  const label = (text, x, y, textAlign) => {
    Object.assign(pen, {fillStyle : colour("faint"), font : "12px system-ui", textAlign});
    pen.fillText(text, x, y);
  };
  for (let decade = firstDecade; decade <= lastDecade; decade++) {
    fill("rule", xOf(decade), area.top, 1, area.bottom - area.top);
    label(number(10 ** decade), xOf(decade), area.bottom + 16, "center");
  }
  for (let tick = bottom; tick <= top; tick++) {
    fill(tick ? "rule" : "faint", area.left, yOf(tick * step), area.right - area.left, 1);
    label(`${signed(tick * step)}%`, area.left - 6, yOf(tick * step) + 4, "right");
  }
  label(`${figure.label} on side A`, (area.left + area.right) / 2, height - 4, "center");

  dots = points.map(({fn, decade, percent}) => ({fn, x : xOf(decade), y : yOf(percent)}));
  pen.globalAlpha = 0.65;
  for (const dot of dots) {
    pen.fillStyle = colour(verdictOf(changeOf(dot.fn, figure), figure));
    pen.beginPath();
    pen.arc(dot.x, dot.y, dots.length > 2000 ? 2 : 3.5, 0, 2 * Math.PI);
    pen.fill();
  }
  describeDot(null);
}

function dotNear(event) {
  let nearest = null, reach = 10;
  for (const dot of dots) {
    const distance = Math.hypot(dot.x - event.offsetX, dot.y - event.offsetY);
    if (distance < reach)
      [nearest, reach] = [ dot, distance ];
  }
  return nearest;
}

function describeDot(dot) {
  const {key} = currentFigure();
  byId("plot").style.cursor = dot ? "pointer" : "";
  byId("plot-caption").textContent =
      dot ? `${dot.fn.name} (${dot.fn.file}): ${number(dot.fn.a[key])} → ${number(dot.fn.b[key])}`
          : "Blue is better in B and orange is worse. Click a dot or a row for the assembly.";
}

// Side-by-side assembly

let listings = null;

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
  return new Response(new Blob([ bytes ]).stream().pipeThrough(new DecompressionStream("deflate")))
      .json();
}

// Lays the edit script out in rows, with a run of removed lines beside the added lines that follow.
function alignedRows(edits) {
  const linesOf = text => text.split("\n").slice(0, -1);
  const a = linesOf(listings.a), b = linesOf(listings.b ?? listings.a);
  const script = edits || (listings.b === undefined ? "=".repeat(a.length)
                                                    : "-".repeat(a.length) + "+".repeat(b.length));
  const rows = [];
  let nextA = 0, nextB = 0;
  for (const [run] of script.matchAll(/=|[-+]+/g)) {
    const changed = run !== "=";
    const endA = nextA + run.replaceAll("+", "").length,
          endB = nextB + run.replaceAll("-", "").length;
    while (nextA < endA || nextB < endB)
      rows.push(
          {changed, a : nextA < endA ? a[nextA++] : null, b : nextB < endB ? b[nextB++] : null});
  }
  return rows;
}

function drawAssembly() {
  const rows = alignedRows(byId("ignore-registers").checked ? listings.editsIgnoringRegisters
                                                            : listings.edits);
  const showAll = byId("all-lines").checked || !rows.some(({changed}) => changed);
  const nearChange = index =>
      rows.slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1)
          .some(({changed}) => changed);
  const half = (text, changed, className) =>
      element("span", {className : changed && text !== null ? className : ""}, text ?? "");

  const lines = [];
  let skipped = 0;
  const endGap = () => {
    if (skipped)
      lines.push(element("div", {className : "gap"}, `${number(skipped)} unchanged`));
    skipped = 0;
  };
  rows.forEach(({a, b, changed}, index) => {
    if (showAll || nearChange(index)) {
      endGap();
      lines.push(element("div", {className : "line"}, half(a, changed, "removed"),
                         half(b, changed, "added")));
    } else {
      skipped++;
    }
  });
  endGap();
  byId("listing").replaceChildren();
  for (let first = 0; first < lines.length; first += CHUNK_LINES)
    byId("listing").append(
        element("div", {className : "chunk"}, ...lines.slice(first, first + CHUNK_LINES)));
}

async function openAssembly(fn) {
  listings = await unpack(fn.listings);
  byId("assembly-title").textContent = `${fn.name} (${fn.file}) on ${currentTarget().cpu}`;
  const changes =
      report.figures.filter(figure => changeOf(fn, figure))
          .map(({key, label}) => `${label} ${number(fn.a[key])} → ${number(fn.b[key])}`);
  byId("assembly-figures").textContent =
      !fn.a || !fn.b
          ? `Only ${fn.a ? "A" : "B"} compiles it.`
          : changes.join(", ") || (fn.affected ? "No figure changes." : "The code is the same.");
  drawAssembly();
  if (!byId("assembly").open)
    byId("assembly").showModal();
  byId("listing").scrollTop = 0;
}

// Start

function drawSelection() {
  table.page = 0;
  drawTotals();
  drawTable();
  drawPlot();
}

function turnPage(step) {
  table.page += step;
  drawTable();
}

byId("target").append(...report.targets.map(target => new Option(target.cpu)));
byId("figure").append(...report.figures.map(figure => new Option(figure.label, figure.key)));
byId("show").append(...Object.keys(views).map(name => new Option(name)));
for (const id of ["target", "figure", "show"])
  byId(id).onchange = drawSelection;
for (const id of ["ignore-registers", "all-lines"])
  byId(id).onchange = drawAssembly;
byId("search").oninput = drawSelection;
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);
byId("close").onclick = () => byId("assembly").close();
byId("plot").onmousemove = event => describeDot(dotNear(event));
byId("plot").onclick = event => {
  const dot = dotNear(event);
  if (dot)
    openAssembly(dot.fn);
};
addEventListener("resize", drawPlot);
matchMedia("(prefers-color-scheme: dark)").onchange = drawPlot;

drawHeader();
drawOverview();
drawSelection();
