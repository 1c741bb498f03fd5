// Sections that show their first items, with a button for more, and are hidden without any.

const FIRST_ITEMS = 5;
const FIRST_ROWS = 10;
const MORE_ITEMS = 100;

function fillInSteps(section, parent, items, draw, first) {
  const show = count => {
    const start = parent.children.length, left = items.length - start - count;
    parent.append(...items.slice(start, start + count).map((item, i) => draw(item, start + i)));
    const onclick = () => show(MORE_ITEMS).querySelector("a, button")?.focus();
    fill(
        section.querySelector("footer"),
        left > 0 && element("button", {onclick}, `Show more (${number(left)} left)`));
    return parent.children[start];
  };
  section.hidden = items.length === 0;
  show(first);
}

function drawShortList(id, items, draw) {
  fillInSteps(byId(id), fill(byId(id).querySelector("div")), items, draw, FIRST_ITEMS);
}

function drawShortTable(id, columns, items) {
  const table = fillTable(byId(id).querySelector("table"), headingsOf(columns), []);
  fillInSteps(
      byId(id), table.tBodies[0], items, (item, index) => row(cellsOf(columns, item, index)),
      FIRST_ROWS);
}
