// Building blocks. The rules' text only ever becomes a text node or an attribute's value, never markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replaces what is in `node`. Lists are flattened, and null and false are left out. */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const brief = (value) =>
  typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(5))) : String(value);
const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const joined = (items) => items.map((item, position) => [position > 0 && ", ", item]);
const lines = (texts) => texts.map((text) => html("div", {}, text));
const fault = (...text) => html("p", { class: "fault" }, text);
const note = (...text) => html("p", { class: "quiet" }, text);

/** A test for whether a text in lower case holds every word of `query`. */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

function searchBox(label, changed) {
  return html("input", { type: "search", placeholder: label, "aria-label": label, input: (event) => changed(event.target.value) });
}

function chooser(label, names, chosen, changed) {
  const options = names.map((name, position) => html("option", { selected: position === chosen ? "" : null }, name));
  return html("label", {}, label, html("select", { change: (event) => changed(event.target.selectedIndex) }, options));
}

function slider(label, length, value, changed) {
  return html("input", { type: "range", "aria-label": label, max: length - 1, value, input: (event) => changed(Number(event.target.value)) });
}

/** Draws a long list a part at a time into `target`. The button adds the next part. */
function pager(target, size, draw) {
  let items = [];
  const more = () => {
    target.append(...items.slice(target.childElementCount, target.childElementCount + size).map(draw));
    button.hidden = target.childElementCount === items.length;
    button.textContent = `Show more (${(items.length - target.childElementCount).toLocaleString("en")} left)`;
  };
  const button = html("button", { class: "more", click: more });
  return { button, show(all) { items = all; fill(target); more(); } };
}

/**
 * A table to search and sort. A column has a `name`, the `value` of a row to search and sort by, and perhaps a
 * `detail` under its name, a `class`, and a way to `draw` a row's cell. `update` gives it other rows.
 */
function grid(columns, rows, noun) {
  let query = "", order = null, texts = new Map();
  const [body, status] = [html("tbody"), html("span", { class: "quiet", role: "status" })];
  const cell = (column, row) => html("td", { class: column.class }, (column.draw ?? column.value)(row) ?? html("span", { class: "quiet" }, "–"));
  const pages = pager(body, 200, (row) => html("tr", {}, columns.map((column) => cell(column, row))));
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
  const text = (row) => {
    if (!texts.has(row)) texts.set(row, columns.map((column) => column.value(row) ?? "").join("\n").toLowerCase());
    return texts.get(row);
  };
  function refresh() {
    const matches = matcher(query);
    const found = rows.filter((row) => !query || matches(text(row)));
    // Empty cells go last either way.
    if (order) found.sort((...pair) => {
      const [a, b] = pair.map(order.column.value);
      return (a == null) - (b == null) || order.sign * compare(a, b);
    });
    status.textContent = (query ? `${found.length.toLocaleString("en")} of ` : "") + count(rows.length, noun);
    pages.show(found);
  }
  const headings = columns.map((column, position) => {
    const click = () => {
      order = { column, sign: order?.column === column ? -order.sign : 1 };
      headings.forEach((heading) => heading.removeAttribute("aria-sort"));
      headings[position].setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
      refresh();
    };
    return html("th", { class: column.class }, html("button", { click }, html("b", {}, column.name), html("small", {}, column.detail)));
  });
  refresh();
  const element = html("div", {},
    html("div", { class: "controls" }, searchBox("Search", (typed) => { query = typed; refresh(); }), status),
    html("div", { class: "card scroll" }, html("table", {}, html("thead", {}, html("tr", {}, headings)), body)),
    pages.button);
  return { element, update(others) { rows = others; texts = new Map(); refresh(); } };
}
