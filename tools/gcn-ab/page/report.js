// The JSON report, as docs/gcn-ab.md describes it. A saved report may be of any release, so every
// field that the first one did not write is optional.

const report = JSON.parse(byId("report").textContent);
const SIDES = ["a", "b"];
const NO_TARGET = {
  cpu: "no target",
  totals: {},
  rules: {},
  functions: []
};

for (const target of report.targets)
  target.functions.forEach((fn, index) => Object.assign(fn, {cpu: target.cpu, index}));
const allFunctions = report.targets.flatMap(target => target.functions);
const wasRun = allFunctions.some(fn => fn.run);

const isMeasured = ({key}) => report.targets.some(target => target.totals[key]);
const figureByKey = new Map(report.figures.map(figure => [figure.key, figure]));
const measuredFigures = keys =>
    keys.map(key => figureByKey.get(key)).filter(Boolean).filter(isMeasured);

// Speed first, then size. Code without loops has nothing to say of the former.
const hasLoopSlots =
    report.targets.some(({totals}) => totals.loop_slots?.a || totals.loop_slots?.b);
const headlineFigures =
    (hasLoopSlots ? ["loop_slots", "bytes"] : ["bytes"]).map(key => figureByKey.get(key));
const figures = [...new Set([...headlineFigures, ...report.figures])];

const nameOf = fn => fn.demangled ?? fn.name;
const rulesOf = fn => new Map(Object.entries(fn.rules ?? {}));
const sideText = side => side === "both" ? "both sides" : `side ${side.toUpperCase()}`;

const commonFolder = allFunctions.reduce((folder, {file}) => {
  while (!file.startsWith(folder)) folder = folder.replace(/[^/]*\/?$/, "");
  return folder;
}, allFunctions[0]?.file.replace(/[^/]*$/, ""));

const shortPath = file => file.slice(commonFolder.length);
