// The totals: a row for each target, and all figures and rules of the chosen one.

const totalOf = (target, {key}) => target.totals[key] ?? {};

const changeOfTotal = className => figure => ({
  title: figure.label,
  className,
  draw: target => percentCell(totalOf(target, figure).a, totalOf(target, figure).b, figure),
});

const countColumn = (title, count, colour, className) =>
    ({title, className, draw: target => countCell(count(target), colour)});

function targetColumns() {
  const [main] = headlineFigures;
  const targetLink = ({cpu}) => link({target: cpu, ...NO_FUNCTION}, {id: `target-${cpu}`}, cpu);
  const hurtIn = key => target => totalOf(target, {key}).hurt;
  const hasOneSided = report.targets.some(target => target.only_a || target.only_b);
  return [
    {title: "target", draw: target => cell(targetLink(target))},
    countColumn("compared", target => target.compared),
    countColumn("affected", target => target.affected, "", "optional"),
    headlineFigures.map(changeOfTotal("headline")),
    measuredFigures(["loop_cycles", "executed", "valu"]).map(changeOfTotal("optional")),
    countColumn(`helped in ${main.label}`, target => totalOf(target, main).helped, "better"),
    countColumn("hurt", hurtIn(main.key), "worse"),
    countColumn("lost occupancy", hurtIn("occupancy"), "worse", "optional"),
    countColumn("gained scratch", hurtIn("scratch"), "worse", "optional"),
    hasOneSided && countColumn("only A", target => target.only_a, "worse"),
    hasOneSided && countColumn("only B", target => target.only_b, "better"),
    wasRun && countColumn("same result", target => target.run?.same),
    wasRun && countColumn("differ", target => target.run?.differs, "alarm"),
    wasRun && countColumn("not run", target => target.run?.not_run, "worse"),
    wasRun && {title: "code run", draw: ({run}) => cell(share(run?.coverage))},
  ].flat()
      .filter(Boolean);
}

function drawTargets() {
  const columns = targetColumns();
  const isChosen = target => target === currentTarget() && report.targets.length > 1;
  fillTable(
      byId("overview"), headingsOf(columns),
      report.targets.map(target => chosenRow(isChosen(target), cellsOf(columns, target))));
}

function drawTotals(target) {
  const totalRow = figure => {
    const total = totalOf(target, figure);
    const name = link({figure: figure.key}, {id: `figure-${figure.key}`}, figure.label);
    return chosenRow(figure === currentFigure(), [
      cell(name), cell(number(total.a)), cell(number(total.b)),
      percentCell(total.a, total.b, figure),
      percentCell(total.affected_a, total.affected_b, figure), countCell(total.helped, "better"),
      countCell(total.hurt, "worse")
    ]);
  };
  const isZero = figure => totalOf(target, figure).a === 0 && totalOf(target, figure).b === 0;
  const zero = figures.filter(isZero).map(({label}) => label).join(", ");
  fill(byId("totals-title"), `Totals on ${target.cpu}`);
  fillTable(
      byId("totals"), [heading(""), "A", "B", "change", "in affected", "helped", "hurt"],
      figures.filter(figure => target.totals[figure.key] && !isZero(figure)).map(totalRow));
  fill(byId("zero-totals"), zero && `Zero on both sides: ${zero}.`);
}

function drawRules(target) {
  const rules = Object.entries(target.rules);
  byId("rules").hidden = rules.length === 0;
  fillTable(
      byId("rules").lastChild, ["rule", "A", "B"],
      rules.map(([name, {a, b}]) => row(cell(name, "name"), countCell(a, ""), countCell(b, ""))));
}

function drawSummary() {
  const target = currentTarget();
  fillSelect(byId("target"), report.targets.map(({cpu}) => [cpu, cpu]), target.cpu);
  fillSelect(byId("figure"), figures.map(({key, label}) => [key, label]), currentFigure().key);
  drawTargets();
  drawTotals(target);
  drawRules(target);
  drawCausesOfNotRunning(target);
}

function setUpSummary() {
  byId("target").onchange = event => visit({target: event.target.value, ...NO_FUNCTION});
  byId("figure").onchange = event => adjust({figure: event.target.value});
}
