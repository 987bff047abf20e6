// What depends on what, from inputs on the left to results on the right.

const NODE = { height: 24, rowGap: 14, columnGap: 52, letter: 7, mostLetters: 26 };
const MOST_NODES = 70;

/** Everything that `next` leads to from `start`, nearest first. */
function reached(start, next) {
  const found = new Set(next(start));
  for (const stat of found) next(stat).forEach((further) => found.add(further));
  return found;
}

/** The stats in columns. Each is right of all that it reads, and level with them if there is room. */
function columnsOf(shown, reads) {
  const [depths, rows, columns] = [new Map(), new Map(), []];
  const depth = (stat) => {
    if (!depths.has(stat)) {
      // Through the locals of objects, a stat can seem to read itself.
      depths.set(stat, 0);
      depths.set(stat, Math.max(-1, ...reads(stat).map(depth)) + 1);
    }
    return depths.get(stat);
  };
  shown.forEach((stat) => (columns[depth(stat)] ??= []).push(stat));
  const used = columns.filter(Boolean), tallest = Math.max(...used.map((column) => column.length));
  const align = (column, neighbours) => {
    const wanted = (stat) => neighbours(stat).reduce((sum, other, _, all) => sum + (rows.get(other) ?? 0) / all.length, 0);
    let next = 0;
    column.sort((a, b) => wanted(a) - wanted(b)).forEach((stat, position) => {
      rows.set(stat, Math.min(Math.max(next, Math.floor(wanted(stat))), tallest - column.length + position));
      next = rows.get(stat) + 1;
    });
  };
  used.forEach((column) => align(column, reads));
  align(used[0], (stat) => [...shown].filter((reader) => reads(reader).includes(stat)));
  return { columns: used, rows };
}

function drawGraph(sheet, base, shown, role) {
  const reads = (stat) => sheet.stats[stat].reads.filter((read) => shown.has(read));
  const [{ columns, rows }, boxes] = [columnsOf(shown, reads), new Map()];
  const label = (stat) => clipped(sheet.stats[stat].name, NODE.mostLetters);
  const [pitch, half] = [NODE.height + NODE.rowGap, NODE.height / 2];
  let x = 1;
  const lanes = columns.map((column) => {
    const lane = { x, width: 20 + NODE.letter * Math.max(...column.map((stat) => label(stat).length)) };
    column.forEach((stat) => boxes.set(stat, { ...lane, y: NODE.rowGap + rows.get(stat) * pitch }));
    x += lane.width + NODE.columnGap;
    return lane;
  });
  const edge = (from, to) => {
    const [a, b] = [boxes.get(from), boxes.get(to)];
    const kind = ["before", "after"].find((side) => [from, to].every((stat) => [side, "chosen"].includes(role(stat))));
    // It crosses other columns between their rows, so that it never seems to touch a stat there.
    const gutter = b.y + half + (a.y < b.y ? -pitch : pitch) / 2;
    const crossed = lanes.filter((lane) => a.x < lane.x && lane.x < b.x).map((lane) => [lane.x, gutter, lane.width]);
    let [x, y] = [a.x + a.width, a.y + half];
    const route = [`M${x} ${y}`, ...[...crossed, [b.x, b.y + half, 0]].map(([left, level, width]) => {
      const curve = `C${x + NODE.columnGap / 2} ${y} ${left - NODE.columnGap / 2} ${level} ${left} ${level}h${width}`;
      [x, y] = [left + width, level];
      return curve;
    })];
    return svg("path", { class: kind, d: route.join("") });
  };
  const node = ([stat, box]) => svg("a", { href: `#${base}/dependencies/${stat}`, class: role(stat) },
    svg("title", {}, sheet.stats[stat].name),
    svg("rect", { ...box, height: NODE.height, rx: sheet.stats[stat].formula == null ? NODE.height / 2 : 4 }),
    svg("text", { x: box.x + box.width / 2, y: box.y + 16, "text-anchor": "middle" }, label(stat)));
  const height = (Math.max(...rows.values()) + 1) * pitch + NODE.rowGap;
  return svg("svg", { width: x - NODE.columnGap + 1, height },
    [...shown].map((stat) => reads(stat).map((read) => edge(read, stat))), [...boxes].map(node));
}

function details(sheet, base, chosen, readers) {
  const stat = sheet.stats[chosen], links = (stats) => joined(stats.map((index) => statLink(sheet, base, index)));
  const tableLink = (name) => html("a", { href: `#table/${data.tables.findIndex((table) => table.name === name)}` }, name);
  const entries = {
    Stat: [html("b", {}, stat.name), ` ${stat.format}`, stat.formula == null && " input", sheet.values && ` = ${brief(sheet.values[chosen])}`],
    About: stat.description ?? [],
    Formula: stat.formula ? [html("code", {}, stat.formula)] : [],
    Range: rangeOf(stat) ?? [],
    Modifiers: stat.modifiers.map(([source, text]) => html("div", {}, `${source ?? "Always"}: `, html("code", {}, text))),
    Reads: links(stat.reads),
    Tables: joined(stat.tables.map(tableLink)),
    "Read by": links(readers),
    Place: stat.place,
  };
  return html("dl", { class: "card details" },
    Object.entries(entries).map(([term, value]) => value.length > 0 && [html("dt", {}, term), html("dd", {}, value)]));
}

/** `chosen` is a stat. Without it, the one with the most direct links. */
function dependenciesTab(sheet, base, chosen) {
  if (sheet.stats.length === 0) return note("This sheet has no stats.");
  const readers = sheet.stats.map(() => []);
  sheet.stats.forEach((stat, reader) => stat.reads.forEach((read) => readers[read].push(reader)));
  const weights = sheet.stats.map((stat, index) => (stat.reads.length + 0.1) * (readers[index].length + 0.1));
  if (!sheet.stats[chosen]) chosen = weights.reduce((best, weight, index) => (weight > weights[best] ? index : best), 0);
  const [before, after] = [reached(chosen, (stat) => sheet.stats[stat].reads), reached(chosen, (stat) => readers[stat])];
  const role = (stat) => (stat === chosen ? "chosen" : before.has(stat) ? "before" : after.has(stat) ? "after" : null);
  const linked = [...sheet.stats.keys()].filter((stat) => sheet.stats[stat].reads.length + readers[stat].length > 0);
  const near = [before, after].flatMap((side) => [...side].slice(0, MOST_NODES / 2));
  const shown = new Set([...(linked.length <= MOST_NODES ? linked : near), chosen]);
  const missing = [...before, ...after].filter((stat) => !shown.has(stat)).length;
  return [
    html("div", { class: "controls" },
      chooser("Stat", sheet.stats.map((stat) => stat.name), chosen, (index) => go(`${base}/dependencies/${index}`)),
      html("span", { class: "before" }, `depends on ${count(before.size, "stat")}`),
      html("span", { class: "after" }, `affects ${count(after.size, "stat")}`),
      html("span", { class: "quiet end" }, missing > 0 && `The ${missing} furthest are not drawn. `, "Inputs are round.")),
    html("div", { class: "card graph" }, drawGraph(sheet, base, shown, role)),
    details(sheet, base, chosen, readers[chosen]),
  ];
}
