// Builds elements. A string becomes a text node, so no name or message is ever read as markup.

const byId = id => document.getElementById(id);

// Children may be nested in arrays. Those that are null, false or empty are left out.
function fill(node, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity).filter(Boolean)) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

const element = (tag, properties, ...children) =>
    fill(Object.assign(document.createElement(tag), properties), children);

const span = (className, ...children) => element("span", {className}, children);
const code = text => element("code", {}, text);
const cell = (content, className = "") => element("td", {className}, content);
const heading = (content, className = "") => element("th", {className}, content);
const row = (...cells) => element("tr", {}, cells);
const chosenRow = (isChosen, cells) => element("tr", {className: isChosen ? "chosen" : ""}, cells);

// A column has a title, a class for all its cells, and a function that draws an item's cell.
const headingsOf = columns => columns.map(({title, className}) => heading(title, className));
const cellsOf = (columns, item, index) => columns.map(({draw, className = ""}) => {
  const node = draw(item, index);
  node.className = `${node.className} ${className}`.trim();
  return node;
});

function fillTable(table, headings, rows) {
  const head = headings.map(one => one instanceof Node ? one : heading(one));
  return fill(table, element("thead", {}, row(head)), element("tbody", {}, rows));
}

// Each entry is a term and its description. One without a description is left out.
function fillTerms(list, entries) {
  return fill(
      list,
      entries.filter(([, description]) => description)
          .map(([term, description]) => [element("dt", {}, term), element("dd", {}, description)]));
}

// Each choice is a value and its label.
function fillSelect(select, choices, chosen) {
  fill(select, choices.map(([value, label]) => new Option(label, value))).value = chosen;
}

// A shell line with a button that copies it.
function commandLine(command) {
  const text = element("pre", {}, command);
  const onclick = () => {
    getSelection().selectAllChildren(text);
    // navigator.clipboard is missing on the plain HTTP of many CI servers.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  const onblur = () => button.textContent = "Copy";
  const button = element("button", {onclick, onblur}, "Copy");
  return element("div", {className: "command"}, text, button);
}

// Such a key press is the browser's: Alt and Left, for one, is Back.
const hasModifier = event => event.ctrlKey || event.metaKey || event.altKey;
