// Sets two listings side by side, and finds the words in which two lines differ.

// Pairing takes quadratic time, so a longer run of changes is paired by position.
const MOST_COMPARISONS = 10000;

// Returns pairs of indices into `a` and `b`, in order, with the greatest total score.
function bestPairs(a, b, score) {
  const width = b.length + 1, best = new Float64Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      best[i * width + j] = Math.max(
          best[(i + 1) * width + j], best[i * width + j + 1],
          best[(i + 1) * width + j + 1] + score(a[i], b[j]));
  const pairs = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const gain = score(a[i], b[j]), here = best[i * width + j];
    if (gain && here === best[(i + 1) * width + j + 1] + gain)
      pairs.push([i++, j++]);
    else if (here === best[(i + 1) * width + j])
      i++;
    else
      j++;
  }
  return pairs;
}

// Words are at the odd indices, and what separates them at the even ones.
const piecesOf = line => line.split(/([^\s,()]+)/);
const wordsOf = line => piecesOf(line).filter((_, index) => index % 2);

const withoutRegisterNumbers = word =>
    word.replace(/\b([vsa])\d+/g, "$1#")
        .replace(/\b([vsa])\[(\d+):(\d+)/g, (_, bank, low, high) => `${bank}[#${high - low + 1}`);

// The indices of the words of each line that the other line lacks.
function differingWords(a, b, ignoreRegisters) {
  const words = [a, b].map(line => wordsOf(ignoreRegisters ? withoutRegisterNumbers(line) : line));
  const differing = words.map(list => new Set(list.keys()));
  for (const pair of bestPairs(...words, (x, y) => Number(x === y)))
    pair.forEach((index, side) => differing[side].delete(index));
  return differing;
}

// The same operation in another encoding counts most, then the same result, then other operands.
function likeness(a, b) {
  const operation = words => words[0]?.replace(/_e(32|64)$/, "");
  return 4 * (operation(a) === operation(b)) + 2 * (a[1] !== undefined && a[1] === b[1]) +
      a.slice(2).filter(word => b.includes(word)).length / 2;
}

// Adds the rows of one run of changes, with each line of A beside the line of B most like it.
function addChangedRows(rows, a, b) {
  const words = lines => lines.map(({text}) => wordsOf(text));
  const pairs =
      a.length * b.length <= MOST_COMPARISONS ? bestPairs(words(a), words(b), likeness) : [];
  let i = 0, j = 0;
  const addUpTo = (endA, endB) => {
    while (i < endA || j < endB)
      rows.push({changed: true, a: i < endA ? a[i++] : null, b: j < endB ? b[j++] : null});
  };
  for (const [indexA, indexB] of pairs) {
    addUpTo(indexA, indexB);
    addUpTo(indexA + 1, indexB + 1);
  }
  addUpTo(a.length, b.length);
}

const linesOf = listing =>
    listing.split("\n").slice(0, -1).map((text, index) => ({text, number: index + 1}));

// Returns rows of {changed, a, b}, where a side is a numbered line or null, for the wanted lines.
// The edit script has '=' for a line of both listings, '-' for A's own and '+' for B's own.
function alignedRows(listings, ignoreRegisters, isWanted) {
  const lines = {a: linesOf(listings.a), b: linesOf(listings.b ?? listings.a)};
  const script = (ignoreRegisters ? listings.editsIgnoringRegisters : listings.edits) ||
      (listings.b === undefined ? "=".repeat(lines.a.length) :
                                  "-".repeat(lines.a.length) + "+".repeat(lines.b.length));
  const rows = [], removed = [], added = [], next = {a: 0, b: 0};
  const take = side => {
    const line = lines[side][next[side]++];
    return isWanted(side, line) && line;
  };
  for (const edit of script) {
    const a = edit !== "+" && take("a"), b = edit !== "-" && take("b");
    if (a && b) {
      addChangedRows(rows, removed.splice(0), added.splice(0));
      rows.push({changed: false, a, b});
    } else if (a) {
      removed.push(a);
    } else if (b) {
      added.push(b);
    }
  }
  addChangedRows(rows, removed, added);
  return rows;
}
