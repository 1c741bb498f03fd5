// What needs attention, on all targets: wrong results, failures, warnings and regressions.

const problem = (...children) => element("div", {className: "problem"}, children);

const wrongResult = (fn, index) => problem(
    element("strong", {}, functionLink(fn, `wrong-${index}`)),
    ` in ${shortPath(fn.file)} on ${fn.cpu}`,
    fillTerms(element("dl", {}), differenceTerms(fn.run)));

const failedInput = ({file, cpu, side, kind, cause, command}) => problem(
    span("chip worse", kind), element("strong", {}, file), ` on ${cpu}, ${sideText(side)}`,
    element("pre", {}, cause), command && commandLine(command));

const warning = ({text, side, file, cpu, count}) => problem(
    element("pre", {}, text),
    span(
        "faint", `On ${sideText(side)}`, count > 1 && `, ${number(count)} times`,
        file && `, ${count > 1 ? "first " : ""}in ${file}`, cpu && ` on ${cpu}`));

const gatedLosses = fn =>
    figures.filter(figure => figure.gated && trendOf(changeOf(fn, figure), figure) === "worse");

// Keys for greatestFirst. Figures have different units, so it is their shares that are compared.
function severityOf(fn) {
  const greatest = measure => Math.max(0, ...gatedLosses(fn).map(f => Math.abs(measure(fn, f))));
  return [!fn.b, greatest(percentOf), greatest(changeOf)];
}

function lossChips(fn) {
  return [
    fn.b ? gatedLosses(fn).map(figure => labelledChange(fn, figure)) :
           span("chip worse", "missing from B"),
    fn.blame?.rule && span("chip", "blamed: ", code(fn.blame.rule))
  ];
}

function drawRegressions() {
  const columns = [
    {title: "target", draw: fn => cell(fn.cpu)},
    nameColumn((fn, index) => functionLink(fn, `regression-${index}`)),
    fileColumn(fn => fn.file),
    {title: "loss", className: "chips", draw: fn => cell(lossChips(fn))},
  ];
  drawShortTable(
      "regressions", columns, greatestFirst(allFunctions.filter(fn => fn.regression), severityOf));
}

function drawProblems() {
  drawShortList("wrong", allFunctions.filter(differs), wrongResult);
  drawShortList("failures", report.failures, failedInput);
  drawShortList("warnings", report.warnings ?? [], warning);
  drawRegressions();
}
