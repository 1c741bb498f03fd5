// The dialog for one function: its figures, rules, verdict, loops and assembly.

const dialog = {
  fn: null,
  listings: null, // a promise
  drawings: 0,    // tells a drawing that has waited for the listings whether it is the last
};

function figureChanges(fn) {
  if (!fn.a || !fn.b) return span("worse", `Only ${fn.a ? "A" : "B"} has this function.`);
  const changed = figures.filter(figure => changeOf(fn, figure));
  if (changed.length) return changed.map(figure => labelledChange(fn, figure));
  return fn.affected ? "The code differs, but no figure does." : "The code is the same.";
}

function ruleChips(fn) {
  const chip = ([name, {a, b}]) => span(
      "chip", code(name), span("faint", a ? ` A ${number(a)}, B ${number(b)}` : ` ${number(b)}`));
  const rules = greatestFirst([...rulesOf(fn)], ([, {b}]) => [b]);
  return rules.length > 0 && rules.map(chip);
}

function functionTerms(fn) {
  const failures = report.failures.filter(
      ({file, cpu}) => cpu === fn.cpu && (file === fn.file || file === fn.file_a));
  return [
    ["Name", fn.demangled && code(fn.demangled)],
    ["Symbol", (fn.demangled || fn.name.length > 40) && span("faint", code(fn.name))],
    ["File of A", fn.file_a && code(fn.file_a)],
    [fn.file_a ? "File of B" : "File", code(fn.file)],
    ...SIDES.map(
        side => [`Mark of ${side.toUpperCase()}`, fn.marks?.[side] && code(fn.marks[side])]),
    ...fn.run ? verdictTerms(fn.run) : [],
    ["Changes", figureChanges(fn)],
    ["Failure", failures.length > 0 && failures.map(failedInput)],
    ["Blame", fn.blame && [fn.blame.rule && span("chip name worse", fn.blame.rule), fn.blame.text]],
    ["Rules", ruleChips(fn)],
  ];
}

const covers = (ranges, number) =>
    ranges.some(([first, last]) => first <= number && number <= last);

function markLoopLines(rows, loops) {
  for (const side of SIDES) {
    const ranges = loops.filter(({depth}) => depth === 1).flatMap(({lines}) => lines[side]);
    for (const {[side]: line} of rows)
      if (line) line.isInLoop = covers(ranges, line.number);
  }
}

async function drawAssembly(fn, loops, loop) {
  const drawing = dialog.drawings;
  byId("listing").ariaBusy = true;
  const listings = await dialog.listings;
  if (drawing !== dialog.drawings) return;
  const isWanted = (side, line) => !loop || covers(loop.lines[side], line.number);
  const rows = alignedRows(listings, Boolean(state.registers), isWanted);
  markLoopLines(rows, loops);

  // Beside a side without assembly, every line would look changed.
  const unlisted = SIDES.filter(side => fn[side] && !(listings[side] ?? listings.a));
  if (unlisted.length) rows.forEach(one => one.changed = false);
  const names = unlisted.map(side => side.toUpperCase()).join(" and ");
  fill(byId("unlisted"), names && `No assembly of ${names}: a saved report keeps none.`);
  byId("assembly").hidden = !listings.a && !listings.b;
  byId("stepping").hidden = unlisted.length > 0;

  drawListing(rows, Boolean(state.lines) || !rows.some(({changed}) => changed));
  byId("listing").ariaBusy = false;
}

function drawListingBar(loops, loop) {
  const choice = one => [one.id, `loop ${one.id} ${sourceText(one)}`];
  fillSelect(byId("loop"), [["", "whole function"], ...loops.map(choice)], loop?.id ?? "");
  byId("loop").hidden = loops.length === 0;
  for (const key of ["registers", "lines"]) byId(key).checked = Boolean(state[key]);
}

function openFunction(fn) {
  Object.assign(dialog, {fn, listings: fn.listings ? unpack(fn.listings) : {a: ""}});
  fill(byId("function-title"), nameOf(fn));
  fill(byId("function-target"), `${fn.kernel ? "kernel" : "function"} on ${fn.cpu}`);
  fillTerms(byId("function-terms"), functionTerms(fn));
  fill(byId("listing"));
  if (!byId("function").open) byId("function").showModal();
  byId("function").scrollTop = 0;
}

function drawFunction() {
  const fn = currentFunction();
  dialog.drawings++;
  document.title = fn ? `${nameOf(fn)} on ${fn.cpu} · gcn-ab report` : "gcn-ab report";
  if (!fn) {
    dialog.fn = null;
    byId("function").close();
    return;
  }
  const loops = loopsOf(fn), loop = loops.find(({id}) => id === state.loop);
  drawLoopsOfFunction(loops, loop);
  drawListingBar(loops, loop);
  if (fn !== dialog.fn) openFunction(fn);
  drawAssembly(fn, loops, loop);
}

function setUpFunction() {
  const node = byId("function");
  byId("close").onclick = () => node.close();
  // The event comes late, by when the address may have opened the dialog again.
  node.onclose = () => {
    if (dialog.fn && !node.open) visit(NO_FUNCTION);
  };
  byId("loop").onchange = event => {
    visit({loop: event.target.value});
    node.scrollTop = Math.min(node.scrollTop, byId("facts").offsetHeight);
  };
  for (const key of ["registers", "lines"])
    byId(key).onchange = event =>
        adjust({[key]: event.target.checked ? (key === "lines" ? "all" : "ignored") : ""});
}
