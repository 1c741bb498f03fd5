// The assembly of A beside that of B, and the way from one difference to the next.

const CONTEXT_LINES = 3;
const CHUNK_LINES = 200;

const listing = {
  differences: [], // the first row of each run of changed rows
  current: -1,
};

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")))
      .json();
}

function markedText(text, words) {
  return piecesOf(text).map(
      (piece, index) => words.has((index - 1) / 2) ? element("mark", {}, piece) : piece);
}

// The number is an attribute, so that a selection and a search find only code.
function halfRow(side, line, changed, words) {
  const node = span(side, line && (words ? markedText(line.text, words) : line.text));
  if (changed) node.classList.add(!line ? "absent" : side === "a" ? "removed" : "added");
  if (line?.isInLoop) node.classList.add("in-loop");
  node.dataset.line = line?.number ?? "";
  return node;
}

function listingRow({a, b, changed}) {
  const words = changed && a && b ? differingWords(a.text, b.text, Boolean(state.registers)) : [];
  return element(
      "div", {className: "line"}, halfRow("a", a, changed, words[0]),
      halfRow("b", b, changed, words[1]));
}

// The browser lays out only the chunks in view, which keeps the longest listings quick.
function chunksOf(nodes) {
  const chunks = [];
  for (let first = 0; first < nodes.length; first += CHUNK_LINES) {
    const chunk = element("div", {className: "chunk"}, nodes.slice(first, first + CHUNK_LINES));
    chunk.style.setProperty("--lines", chunk.children.length);
    chunks.push(chunk);
  }
  return chunks;
}

function gap(rows) {
  const onclick = () => {
    byId("listing").focus({preventScroll: true});
    button.replaceWith(...chunksOf(rows.map(listingRow)));
  };
  const button =
      element("button", {className: "gap", onclick}, counted(rows.length, "unchanged line"));
  return button;
}

function drawListing(rows, showsAll) {
  const isShown = index => showsAll ||
      rows.slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1)
          .some(({changed}) => changed);
  const nodes = [];
  Object.assign(listing, {differences: [], current: -1});
  for (let start = 0, end; start < rows.length; start = end) {
    for (end = start; end < rows.length && !isShown(end);) end++;
    // A gap would take as much room as the one line that it hides.
    if (end - start > 1) {
      nodes.push(gap(rows.slice(start, end)));
      continue;
    }
    end = start + 1;
    nodes.push(listingRow(rows[start]));
    if (rows[start].changed && !rows[start - 1]?.changed) listing.differences.push(nodes.at(-1));
  }
  fill(byId("listing"), chunksOf(nodes));
  drawPosition();
}

function drawPosition() {
  const count = listing.differences.length;
  fill(
      byId("position"),
      listing.current < 0 ? counted(count, "difference") :
                            `difference ${number(listing.current + 1)} of ${number(count)}`);
  byId("previous-difference").disabled = byId("next-difference").disabled = count === 0;
}

// Goes on from the current difference while that is in view, and otherwise from what is.
function stepThroughDifferences(step) {
  const {differences, current} = listing, count = differences.length;
  if (count === 0) return;
  const top = byId("listing-bar").getBoundingClientRect().bottom;
  const isAbove = node => node.getBoundingClientRect().bottom <= top;
  const isBelow = node => node.getBoundingClientRect().top >= innerHeight;
  let next = current + step;
  if (current < 0 || isAbove(differences[current]) || isBelow(differences[current]))
    next = firstIndexWhere(differences, node => !isAbove(node)) - (step < 0);
  differences[current]?.classList.remove("current");
  listing.current = (next + count) % count;
  differences[listing.current].classList.add("current");
  differences[listing.current].scrollIntoView({block: "center"});
  drawPosition();
}

// By bisection, since asking where a row is makes the browser lay out its chunk.
function firstIndexWhere(items, holds) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = holds(items[middle]) ? [low, middle] : [middle + 1, high];
  }
  return low;
}

function setUpListing() {
  byId("previous-difference").onclick = () => stepThroughDifferences(-1);
  byId("next-difference").onclick = () => stepThroughDifferences(1);
  addEventListener("keydown", event => {
    const step = {n: 1, p: -1}[event.key];
    if (step && byId("function").open && !hasModifier(event)) {
      event.preventDefault();
      stepThroughDifferences(step);
    }
  });
  // A selection stays on the side where it starts, so that what is copied is one side's code.
  byId("listing").onmousedown = event => {
    byId("listing").dataset.selecting = event.target.closest(".b") ? "b" : "a";
  };
}
