// What the reader has chosen. It lives in the address's fragment, so that a reload, Back and a
// shared link all show the same. The page is drawn from it alone, never from a form control.

const TABLE_KEYS = ["target", "figure", "show", "rule", "filter", "sort"];
const KEYS = [...TABLE_KEYS, "page", "function", "file", "loop", "registers", "lines"];
const NO_FUNCTION = {
  function: "",
  file: "",
  loop: ""
};

let state = {};

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries(KEYS.map(key => [key, fields.get(key) ?? ""]));
  state.target ||= currentTarget().cpu;
  draw();
}

const addressOf = choices =>
    `#${new URLSearchParams(Object.entries(choices).filter(([, value]) => value !== ""))}`;

function choose(changes, record) {
  const isOtherTable = TABLE_KEYS.some(key => key in changes && changes[key] !== state[key]);
  state = {...state, page: isOtherTable ? "" : state.page, ...changes};
  history[record](null, "", addressOf(state));
  draw();
}

// Back undoes a visit, such as to a target or a function. It skips adjustments, such as typing.
const visit = changes => choose(changes, "pushState");
const adjust = changes => choose(changes, "replaceState");

// A link with an id keeps the focus when the page is drawn again.
function link(changes, properties, ...children) {
  const onclick = event => {
    if (hasModifier(event) || event.shiftKey) return;
    event.preventDefault();
    visit(changes);
  };
  const href = addressOf({target: state.target, ...changes});
  return element("a", {href, onclick, ...properties}, children);
}

const placeOf = (fn, loop = "") => ({target: fn.cpu, function: fn.name, file: fn.file, loop});

const functionLink = (fn, id, loop) =>
    link(placeOf(fn, loop), {id, className: "name", title: nameOf(fn)}, nameOf(fn));

const currentTarget = () =>
    report.targets.find(({cpu}) => cpu === state.target) ?? report.targets[0] ?? NO_TARGET;
const currentFigure = () => figureByKey.get(state.figure) ?? figures[0];

const currentFunction = () => allFunctions.find(
    fn => fn.cpu === state.target && fn.name === state.function &&
        (!state.file || fn.file === state.file));
