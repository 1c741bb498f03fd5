// The table of functions, with its filters, order and pages.

const PAGE_ROWS = 100;
const OTHER_FIGURES = ["loop_slots", "bytes", "valu", "vgprs", "occupancy", "scratch"];

const hasTrend = trend => fn => trendOf(changeOf(fn, currentFigure()), currentFigure()) === trend;

const RUN_VIEWS = [
  {key: "differs", label: "result differs", shows: differs},
  {key: "not-run", label: "not run", shows: hasVerdict("not-run")},
  {key: "hashed", label: "run with a hash", shows: fn => fn.run?.hashed},
];

const VIEWS = [
  {key: "", label: "all", shows: () => true},
  {key: "affected", label: "affected", shows: fn => fn.affected},
  {key: "helped", label: "helped", shows: hasTrend("better")},
  {key: "hurt", label: "hurt", shows: hasTrend("worse")},
  {key: "regressions", label: "regressions", shows: fn => fn.regression},
  {key: "one-sided", label: "on one side only", shows: fn => !fn.a || !fn.b},
  ...wasRun ? RUN_VIEWS : [],
];

const currentView = () => VIEWS.find(({key}) => key === state.show) ?? VIEWS[0];

function filteredFunctions() {
  const needle = state.filter.trim().toLowerCase();
  const matches =
      fn => [fn.name, nameOf(fn), fn.file].some(text => text.toLowerCase().includes(needle));
  return currentTarget()
      .functions.filter(currentView().shows)
      .filter(fn => matches(fn) && (!state.rule || rulesOf(fn).has(state.rule)));
}

function changeColumn(key, title, figure, className) {
  const value = fn => changeOf(fn, figure);
  const text = change => change === null ? "" : change ? signed(change) : "·";
  const draw = fn => cell(text(value(fn)), trendOf(value(fn), figure));
  return {key, title, className, value, draw};
}

const sideColumn = (side, figure) => ({
  key: side,
  title: side.toUpperCase(),
  value: fn => valueOf(fn, side, figure),
  draw: fn => fn[side] ? cell(number(valueOf(fn, side, figure))) : cell("missing", "worse"),
});

const nameColumn = drawLink => ({
  key: "name",
  title: "function",
  className: "text stretch",
  value: nameOf,
  draw: (item, index) => cell(drawLink(item, index)),
});

const fileColumn = fileOf => ({
  key: "file",
  title: "file",
  className: "text file",
  value: fileOf,
  draw: item => element("td", {className: "faint", title: fileOf(item)}, shortPath(fileOf(item))),
});

const RUN_COLUMN = {
  key: "run",
  title: "run",
  className: "text",
  value: fn => fn.run ? {"differs": -2, "not-run": -1}[fn.run.verdict] ?? fn.run.coverage : null,
  draw: fn => cell(fn.run && verdictSummary(fn.run)),
};

function tableColumns() {
  const figure = currentFigure();
  const percentColumn = {
    key: "percent",
    title: "%",
    value: fn => percentOf(fn, figure),
    draw: fn => percentCell(valueOf(fn, "a", figure), valueOf(fn, "b", figure), figure),
  };
  const others = measuredFigures(OTHER_FIGURES).filter(other => other !== figure);
  return [
    nameColumn(fn => functionLink(fn, `function-${fn.index}`)), fileColumn(fn => fn.file),
    sideColumn("a", figure), sideColumn("b", figure), changeColumn("change", "change", figure),
    percentColumn, ...wasRun ? [RUN_COLUMN] : [],
    ...others.map(other => changeColumn(other.key, `Δ\u00a0${other.label}`, other, "optional"))
  ];
}

// state.sort is a column's key, after a '-' for descending order.
function sortableHeading({key, title, className}) {
  const onclick = () => adjust({sort: state.sort === key ? `-${key}` : key});
  const node = heading(element("button", {id: `sort-${key}`, onclick}, title), className);
  if (state.sort.replace(/^-/, "") === key)
    node.ariaSort = state.sort === key ? "ascending" : "descending";
  return node;
}

function inOrder(functions, columns) {
  const column = columns.find(({key}) => key === state.sort.replace(/^-/, ""));
  if (column) {
    const hasValue = fn => column.value(fn) !== null;
    const sorted = greatestFirst(functions.filter(hasValue), fn => [column.value(fn)]);
    return [
      ...state.sort === column.key ? sorted.reverse() : sorted,
      ...functions.filter(fn => !hasValue(fn))
    ];
  }
  if (state.show === "regressions") return greatestFirst(functions, severityOf);
  const figures = [currentFigure(), ...headlineFigures];
  return greatestFirst(
      functions,
      fn => [differs(fn), !fn.b, !fn.a, ...figures.map(figure => Math.abs(changeOf(fn, figure)))]);
}

function functionRow(fn, columns) {
  const cells = cellsOf(columns, fn);
  const onclick = event => {
    if (!event.target.closest("a") && getSelection().isCollapsed) {
      cells[0].firstChild.focus();
      visit(placeOf(fn));
    }
  };
  return element("tr", {onclick}, cells);
}

function drawFilters() {
  const rules = new Set(currentTarget().functions.flatMap(fn => [...rulesOf(fn).keys()]));
  if (state.rule) rules.add(state.rule);
  byId("rule").parentNode.hidden = rules.size === 0;
  fillSelect(
      byId("rule"), [["", "any"], ...[...rules].sort().map(rule => [rule, rule])], state.rule);
  fillSelect(byId("show"), VIEWS.map(({key, label}) => [key, label]), currentView().key);
  if (byId("filter").value !== state.filter) byId("filter").value = state.filter;
}

function drawTable() {
  drawFilters();
  fill(byId("functions-title"), `Functions on ${currentTarget().cpu}: ${currentFigure().label}`);
  const columns = tableColumns(), functions = inOrder(filteredFunctions(), columns);
  const pages = Math.ceil(functions.length / PAGE_ROWS);
  const page = Math.max(Math.min(parseInt(state.page) || 1, pages), 1);
  const first = (page - 1) * PAGE_ROWS, shown = functions.slice(first, first + PAGE_ROWS);
  fillTable(
      byId("functions"), columns.map(sortableHeading), shown.map(fn => functionRow(fn, columns)));
  fill(
      byId("count"),
      shown.length ?
          `${number(first + 1)} to ${number(first + shown.length)} of ${number(functions.length)}` :
          "No function matches");
  for (const [id, to] of [["previous", page - 1], ["next", page + 1]])
    Object.assign(byId(id), {
      hidden: pages < 2,
      disabled: to < 1 || to > pages,
      onclick: () => adjust({page: String(to)}),
    });
}

function setUpTable() {
  for (const key of ["filter", "show", "rule"])
    byId(key)[key === "filter" ? "oninput" : "onchange"] = event =>
        adjust({[key]: event.target.value});
}
