// Draws the page from the state, at the start and after each change.

// A part is drawn again only when one of its keys changes, so it keeps what the reader unfolded.
const PARTS = [
  {keys: [], draw: drawHeader},
  {keys: [], draw: drawProblems},
  {keys: ["target"], draw: drawChangedLoops},
  {keys: ["target", "figure"], draw: drawSummary},
  {keys: [...TABLE_KEYS, "page"], draw: drawTable},
  {keys: TABLE_KEYS, draw: drawPlot},
  {keys: ["target", "function", "file", "loop", "registers", "lines"], draw: drawFunction},
];

// An address can outlive its report, as when a job writes the page again.
function noticeText() {
  if (state.target !== currentTarget().cpu) return `This report has no target ${state.target}.`;
  if (state.figure && state.figure !== currentFigure().key)
    return `This report has no figure ${state.figure}.`;
  if (state.function && !currentFunction())
    return `This report has no function ${state.function} on ${state.target}.`;
  return "";
}

function draw() {
  const focused = document.activeElement;
  for (const part of PARTS) {
    const choices = JSON.stringify(state, part.keys);
    if (choices !== part.choices) part.draw();
    part.choices = choices;
  }
  fill(byId("notice"), noticeText());
  if (!focused.isConnected && focused.id) byId(focused.id)?.focus({preventScroll: true});
}

setUpSummary();
setUpTable();
setUpPlot();
setUpListing();
setUpFunction();
addEventListener("popstate", readAddress);
readAddress();
