// The pages. The address says which one is shown, so that links and the back button work.

const data = JSON.parse(document.getElementById("data").textContent);

const go = (route) => { location.hash = route; };
const isNumber = (format) => format === "NUMBER" || format === "INTEGER";
const heading = (name, detail) => html("h1", {}, name, html("small", {}, detail));
const statLink = (sheet, base, index) => html("a", { href: `#${base}/dependencies/${index}` }, sheet.stats[index].name);

function rangeOf({ bounds: [low, high] }) {
  return low && high ? `${low} to ${high}` : low ? `at least ${low}` : high && `at most ${high}`;
}

/** The columns of a table, for rows that are positions in it. */
function columnsIn(table) {
  return table.columns.map(([name, format], column) => ({
    name,
    detail: table.key.includes(name) ? `${format}, key` : format,
    class: isNumber(format) ? "number" : table.rows.some((row) => row[column]?.length > 40) ? "long" : "short",
    value: (row) => table.rows[row][column],
  }));
}

function statsTab(sheet, base) {
  const stat = (index) => sheet.stats[index];
  const columns = [
    { name: "Stat", value: (index) => stat(index).name, draw: (index) => statLink(sheet, base, index) },
    { name: "Value", class: "number", value: (index) => sheet.values?.[index] },
    { name: "Format", value: (index) => stat(index).format },
    { name: "Formula", value: (index) => stat(index).formula ?? "input",
      draw: (index) => (stat(index).formula == null ? html("i", { class: "quiet" }, "input") : html("code", {}, stat(index).formula)) },
    { name: "Range", class: "short", value: (index) => rangeOf(stat(index)) },
    { name: "Modifiers", class: "number", value: (index) => stat(index).modifiers.length || null },
    { name: "About", value: (index) => stat(index).description },
  ];
  const rows = [...sheet.stats.keys()];
  return [
    grid(columns.filter((column) => rows.some((row) => column.value(row) != null)), rows, "stat").element,
    sheet.terms.length > 0 && [html("h2", {}, `Every ${sheet.name}`), html("div", { class: "card" }, lines(sheet.terms))],
  ];
}

const TABS = { curves: ["Curves", curvesTab], dependencies: ["Dependencies", dependenciesTab], stats: ["Stats", statsTab] };

function sheetView(index, tab, chosen) {
  const [sheet, base] = [data.sheets[index], `sheet/${index}`];
  if (!Object.hasOwn(TABS, tab)) tab = sheet.sweeps.length > 0 ? "curves" : "stats";
  return [
    heading(sheet.name, count(sheet.stats.length, "stat")),
    html("div", { class: "tabs" }, Object.entries(TABS).map(([name, [label]]) =>
      html("a", { href: `#${base}/${name}`, "aria-current": name === tab ? "page" : null }, label))),
    sheet.fault && fault(`With its default inputs this sheet is refused. ${sheet.fault}`),
    TABS[tab][1](sheet, base, Number(chosen)),
  ];
}

function scopeView(index, position) {
  const sheet = data.sheets[index], scope = sheet.scopes[position], trials = sheet.trials[position];
  const [name, ...properties] = columnsIn(data.tables.find((table) => table.name === scope.name));
  const changes = (row) => trials[row].map(([stat, value]) => `${sheet.stats[stat].name} ${brief(sheet.values[stat])} → ${brief(value)}`);
  const isRefused = (row) => typeof trials[row] === "string";
  const effects = { name: "Effects", detail: "as written", class: "long",
    value: (row) => scope.objects[row][1].join("\n") || null, draw: (row) => html("code", {}, lines(scope.objects[row][1])) };
  const outcome = { name: "Changes", detail: `when added to this ${sheet.name}`, class: "long",
    value: (row) => (isRefused(row) ? trials[row] : changes(row).join("\n") || null),
    draw: (row) => (isRefused(row) ? html("span", { class: "bad" }, trials[row]) : changes(row).map((text) => html("span", { class: "change" }, text))) };
  // In a large scope most objects may have no effects, and those come last.
  const rows = [...scope.objects.keys()].sort((a, b) => (effects.value(a) == null) - (effects.value(b) == null));
  const used = [effects, outcome].filter((column) => rows.some((row) => column.value(row) != null));
  return [
    heading(scope.name, scope.is_exclusive && "one at a time"),
    grid([{ ...name, detail: "key" }, ...used, ...properties], rows, "object").element,
  ];
}

function listView(index) {
  const list = data.lists[index], isChance = list.drops_at_most_one;
  const every = [list.odds, ...list.parameters.flatMap((parameter) => parameter.sweep.map(([, odds]) => odds))];
  // All values of the parameters share one scale, so that bars can be compared as a slider moves.
  const longest = every.reduce((most, odds) => Math.max(most, typeof odds === "string" ? 0 : (odds[0]?.[1] ?? 0)), 0) || 1;
  const figure = (number) => String(Number(number.toPrecision(4)));
  const table = grid([
    { name: "Drop", class: "short", value: ([name]) => name },
    { name: "Odds", class: "track", value: ([, mean]) => mean, draw: ([, mean]) => html("div", { class: "bar", style: `width: ${(100 * mean) / longest}%` }) },
    { name: isChance ? "Chance" : "Per roll", class: "number", value: ([, mean]) => mean, draw: ([, mean]) => (isChance ? `${figure(mean * 100)}%` : figure(mean)) },
    { name: "Once in", class: "number", value: ([, mean]) => (mean > 0 && mean < 1 ? Number(figure(1 / mean)) : null) },
    { name: "Exactly", class: "number quiet", value: ([, , exact]) => exact, draw: ([, , exact]) => html("span", { title: exact }, clipped(exact, 24)) },
  ], [], "drop");
  const verdict = html("div");
  // One parameter varies at a time, so moving one puts the others back.
  const controls = list.parameters.map((parameter) => {
    const reading = html("b"), usual = Math.max(0, parameter.sweep.findIndex(([point]) => point === parameter.usual));
    const handle = parameter.sweep.length > 1 && slider(parameter.name, parameter.sweep.length, usual, (at) => {
      controls.forEach((control) => control.set());
      set(at);
      show(parameter.sweep[at][1]);
    });
    function set(at) {
      if (handle) handle.value = at ?? usual;
      reading.textContent = `${parameter.name} = ${brief(at == null ? parameter.usual : parameter.sweep[at][0])}`;
    }
    set();
    return { set, element: html("label", {}, handle, reading) };
  });
  function show(odds) {
    const shares = typeof odds === "string" ? [] : odds, total = shares.reduce((sum, [, mean]) => sum + mean, 0);
    const summary = isChance ? `Something drops on ${figure(total * 100)}% of rolls.` : `One roll drops ${figure(total)} things on average.`;
    fill(verdict, typeof odds === "string" ? fault(odds) : note(summary));
    table.update(shares);
  }
  show(list.odds);
  return [
    heading(list.name, "random list"),
    controls.length > 0 && html("div", { class: "controls" }, controls.map((control) => control.element),
      controls.length > 1 && html("span", { class: "quiet end" }, "One parameter varies at a time.")),
    verdict, table.element,
  ];
}

function tableView(index) {
  const table = data.tables[index];
  return [heading(table.name, count(table.columns.length, "column")), grid(columnsIn(table), [...table.rows.keys()], "row").element];
}

const written = (id) => () => document.getElementById(id).content.cloneNode(true);
const VIEWS = { overview: written("overview"), functions: written("functions"), sheet: sheetView, scope: scopeView, list: listView, table: tableView };
const links = [...document.querySelectorAll("nav a")];

function route() {
  const main = document.querySelector("main"), current = links.find((link) => `${location.hash}/`.startsWith(`${link.hash}/`));
  // A scope's table has no entry of its own. Any other unknown address may be that of an older report.
  const isKnown = current || data.tables[location.hash.match(/^#table\/(\d+)$/)?.[1]];
  const [view, ...parts] = isKnown ? location.hash.slice(1).split("/") : ["overview"];
  const hadFocus = main.contains(document.activeElement) && document.activeElement.matches("select");
  links.forEach((link) => link.removeAttribute("aria-current"));
  (isKnown ? current : links[0])?.setAttribute("aria-current", "page");
  fill(main, VIEWS[view](...parts));
  const [graph, chosen] = [main.querySelector(".graph"), main.querySelector(".chosen rect")?.getBBox()];
  graph?.scrollTo(chosen.x - graph.clientWidth / 2, chosen.y - graph.clientHeight / 2);
  if (hadFocus) main.querySelector("select")?.focus();
  scrollTo(0, 0);
}

document.getElementById("find").addEventListener("input", (event) =>
  links.forEach((link) => { link.hidden = !matcher(event.target.value)(link.title.toLowerCase()); }));
addEventListener("hashchange", route);
route();
