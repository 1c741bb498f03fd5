// What --run found: whether B computes what A does.

const hasVerdict = verdict => fn => fn.run?.verdict === verdict;
const differs = hasVerdict("differs");

function verdictSummary(run) {
  if (run.verdict === "differs") return span("alarm", "differs");
  if (run.verdict === "not-run")
    return element("span", {className: "faint", title: run.cause ?? ""}, "not run");
  return span("", "same ", span("faint", share(run.coverage), run.hashed && ", hashed"));
}

function coverageText(run) {
  return `${share(run.coverage)} of B's instructions executed (${number(run.covered)} of ` +
      `${number(run.instructions)}), in ${counted(run.draws, "draw")}`;
}

function hashedText(run) {
  const remark = span("faint", " gave a hash of the inputs in place of the real result");
  return run.hashed && [code(run.hashed), remark];
}

function blamedText({rule, rewrite}) {
  if (!rule) return rewrite && `None: ${rewrite}`;
  return [span("chip name alarm", rule), rewrite && span("faint", code(rewrite))];
}

// Entries for fillTerms.
function differenceTerms(run) {
  return [
    ["Difference", code(run.cause)],
    ["Blamed rule", blamedText(run)],
    ["Hashed", hashedText(run)],
    ["To repeat", run.command && commandLine(run.command)],
  ];
}

function verdictTerms(run) {
  if (run.verdict === "not-run")
    return [["Run", ["Not run", run.cause && [": ", code(run.cause)]]]];
  if (run.verdict === "same")
    return [["Run", `Same results. ${coverageText(run)}.`], ["Hashed", hashedText(run)]];
  return [
    ["Run", [span("alarm", "B's result differs from A's."), ` ${coverageText(run)}.`]],
    ...differenceTerms(run)
  ];
}

function drawCausesOfNotRunning(target) {
  const counts = new Map();
  for (const {run} of target.functions)
    if (run?.verdict === "not-run") counts.set(run.cause, (counts.get(run.cause) ?? 0) + 1);
  byId("not-run").hidden = counts.size === 0;
  fillTable(
      byId("not-run").lastChild, ["cause", "functions"],
      greatestFirst([...counts], ([, count]) => [count])
          .map(([cause, count]) => row(cell(cause, "wrap"), cell(number(count)))));
}
