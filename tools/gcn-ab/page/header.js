// The top of the page: the outcome, and what was compared with what.

function gateText() {
  const gated =
      figures.filter(figure => figure.gated)
          .map(({label, tolerance}) => tolerance ? `${label} by over ${tolerance}` : label);
  return `A regression is a function that is missing from B` +
      (gated.length ? `, or worse in any of: ${gated.join(", ")}.` : ".");
}

function outcomeBadges() {
  const badge = (count, text, colour) => span(`badge ${count ? colour : "faint"}`, text);
  const countBadge = (count, noun, colour) => badge(count, counted(count, noun), colour);
  const notRun = allFunctions.filter(hasVerdict("not-run")).length;
  const warnings = report.warnings?.length;
  return [
    wasRun && countBadge(allFunctions.filter(differs).length, "differing result", "alarm"),
    notRun && badge(notRun, `${number(notRun)} not run`, "worse"),
    countBadge(report.failures.length, "failure", "worse"),
    countBadge(report.regressions, "regression", "worse"),
    warnings && countBadge(warnings, "warning", "worse"),
  ];
}

function sideTerm(name) {
  const {command, environment, marks = []} = report.sides[name];
  const detail = (label, text) => element("div", {}, span("faint", label), code(text));
  return [
    name.toUpperCase(),
    [
      commandLine(command), environment && detail("GCN_OPTIONS: ", environment),
      marks.map(mark => detail("Marked: ", mark))
    ]
  ];
}

function drawHeader() {
  fill(byId("verdict"), outcomeBadges());
  const differences = report.differences ?? [];
  fill(byId("differences"), differences.map(text => element("li", {}, text))).hidden =
      differences.length === 0;
  fillTerms(byId("sides"), SIDES.map(sideTerm));
  fill(byId("notes"), [
    report.attribute && `Every function is marked ${report.attribute}.`, ...report.notes ?? [],
    gateText()
  ].filter(Boolean).join(" "));
}
