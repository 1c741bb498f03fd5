// Loops, A beside B: those of a target that changed, and all those of one function.

const OTHER_LOOP_FIGURES = [
  "bytes", "valu", "salu", "memory", "waits", "nops", "branches", "moves", "dual_issue", "matrix"
];

// Each has its figures under `a` and `b`, as a function does.
function loopsOf(fn) {
  const loopOf = ({a, b, changed}, index) => ({
    fn,
    changed,
    id: String(index + 1),
    depth: (b ?? a).depth,
    source: b?.source ?? a?.source,
    lines: {a: a?.lines ?? [], b: b?.lines ?? []},
    a: a?.figures,
    b: b?.figures,
  });
  return (fn.loops ?? []).map(loopOf);
}

const sourceText = ({source}) => source ? `${source.file.replace(/.*\//, "")}:${source.line}` : "";

function sourceCell(loop) {
  const title = loop.source ? `${loop.source.file}:${loop.source.line}` : "";
  return element("td", {className: "name", title}, sourceText(loop));
}

function otherLoopChanges(loop) {
  if (!loop.a || !loop.b) return span("faint", `only in ${loop.a ? "A" : "B"}`);
  const chip = figure => {
    const change = changeOf(loop, figure);
    return span("chip", `${figure.label} `, span(trendOf(change, figure), signed(change)));
  };
  const changed = measuredFigures(OTHER_LOOP_FIGURES).filter(figure => changeOf(loop, figure));
  return changed.length ? changed.map(chip) : !loop.changed && span("faint", "the same code");
}

// The columns that say something about these loops.
function loopColumns(loops) {
  const figureColumn = (key, title) =>
      loops.some(loop => (loop.a?.[key] ?? loop.b?.[key]) != null) &&
      {title, draw: loop => cell(changeText(loop.a?.[key], loop.b?.[key], {key}))};
  return [
    loops.some(loop => loop.source) &&
        {title: "source", className: "text source", draw: sourceCell},
    {title: "depth", className: "optional", draw: loop => cell(number(loop.depth))},
    figureColumn("slots", "slots"),
    figureColumn("cycles", "cycles/iteration"),
    {title: "other changes", className: "chips", draw: loop => cell(otherLoopChanges(loop))},
  ].filter(Boolean);
}

function drawChangedLoops() {
  const target = currentTarget();
  const all = target.functions.filter(fn => fn.a && fn.b).flatMap(loopsOf);
  const size = (loop, key) => Math.abs((loop.b?.[key] ?? 0) - (loop.a?.[key] ?? 0));
  const changed = greatestFirst(
      all.filter(loop => loop.changed), loop => [size(loop, "slots"), size(loop, "cycles")]);
  const columns = [
    nameColumn((loop, index) => functionLink(loop.fn, `changed-loop-${index}`, loop.id)),
    fileColumn(loop => loop.fn.file),
    {title: "loop", draw: loop => cell(loop.id)},
    ...loopColumns(changed),
  ];
  fill(
      byId("loops").querySelector("h2"), `Changed loops on ${target.cpu} `,
      span("faint", `${number(changed.length)} of ${number(all.length)}, largest change first`));
  drawShortTable("loops", columns, changed);
}

function drawLoopsOfFunction(loops, chosen) {
  const loopLink = loop => {
    const node = link(
        placeOf(loop.fn, loop === chosen ? "" : loop.id), {id: `loop-${loop.id}`},
        `loop ${loop.id}`);
    node.style.marginLeft = `${loop.depth - 1}em`;
    return node;
  };
  const columns = [{title: "", draw: loop => cell(loopLink(loop))}, ...loopColumns(loops)];
  fillTable(
      byId("function-loops"), headingsOf(columns),
      loops.map(loop => chosenRow(loop === chosen, cellsOf(columns, loop))));
  byId("loop-list").hidden = loops.length === 0;
}
