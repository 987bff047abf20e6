// Each stat of a sheet, plotted against one input.

const PLOT = { width: 300, height: 138, left: 44, right: 290, top: 8, bottom: 118 };

/** Round numbers that divide the range into about `parts`, from at or below `low` to at or above `high`. */
function ticks(low, high, parts) {
  const rough = high / parts - low / parts;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const least = Number.isInteger(low) && Number.isInteger(high) && high - low > 1 ? 1 : 0;
  const step = Math.max(least, unit * [1, 2, 5, 10].find((factor) => unit * factor >= rough));
  const first = Math.floor(low / step), length = Math.ceil(high / step) - first + 1;
  if (!(length > 1 && length < 20)) return [low, high];
  const round = Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(15)));
  return round.every(Number.isFinite) ? round : [low, high];
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const tickLabel = (value) =>
  typeof value !== "number" ? value : Math.abs(value) >= 1e15 ? value.toExponential(0) : Math.abs(value) >= 1e4 ? compact.format(value) : brief(value);
const linear = (low, high, from, to) => (value) => from + (high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5) * (to - from);

/** Where each point is along the bottom, and the labels there. */
function across(points, isNumeric) {
  const width = (PLOT.right - PLOT.left) / points.length;
  if (!isNumeric) {
    const at = points.map((_, index) => PLOT.left + width * (index + 0.5));
    const labels = width < 28 ? [] : points.map((point, index) => [at[index], clipped(String(point), Math.floor(width / 5.6))]);
    return { at, width, labels };
  }
  const [low, high] = [points[0], points.at(-1)];
  const scale = linear(low, high, PLOT.left, PLOT.right);
  const inner = ticks(low, high, 5).filter((tick) => scale(tick) > PLOT.left + 24 && scale(tick) < PLOT.right - 24);
  return { at: points.map(scale), width, labels: [low, ...inner, high].map((tick) => [scale(tick), tickLabel(tick)]) };
}

/** The height of a value, and the levels to mark. What is not a number gets a level of its own. */
function upwards(values, fromZero) {
  const known = values.filter((value) => value != null);
  if (typeof known[0] !== "number") {
    const kinds = [...new Set(known)];
    const scale = linear(-0.5, kinds.length - 0.5, PLOT.bottom, PLOT.top);
    return { height: (value) => scale(kinds.indexOf(value)), levels: kinds.length <= 8 ? kinds : [], isNumeric: false };
  }
  const [least, greatest] = [Math.min(...known), Math.max(...known)];
  const nearZero = fromZero || least < greatest / 2;
  const levels = ticks(nearZero ? Math.min(least, 0) : least, fromZero ? Math.max(greatest, 0) : greatest, 4);
  return { height: linear(levels[0], levels.at(-1), PLOT.bottom, PLOT.top), levels, isNumeric: true };
}

function plot(values, axis, isNumeric) {
  const y = upwards(values, !isNumeric);
  const marks = values.map((value, index) => {
    const x = axis.at[index];
    if (value == null) return svg("rect", { class: "gap", x: x - axis.width / 2, width: axis.width, y: PLOT.top, height: PLOT.bottom - PLOT.top });
    if (isNumeric) return null;
    if (!y.isNumeric) return svg("circle", { cx: x, cy: y.height(value), r: 2.5 });
    const [top, base] = [y.height(value), y.height(0)], width = Math.min(axis.width * 0.7, 36);
    return svg("rect", { class: "column", x: x - width / 2, width, y: Math.min(top, base), height: Math.abs(base - top) });
  });
  const route = values.map((value, index) => {
    if (value == null) return "";
    const [x, height] = [axis.at[index], y.height(value)];
    return values[index - 1] == null ? `M${x} ${height}h0` : y.isNumeric ? `L${x} ${height}` : `H${x}V${height}`;
  });
  const [cursor, dot] = [svg("line", { class: "cursor", y1: PLOT.top, y2: PLOT.bottom }), svg("circle", { r: 3.5 })];
  const element = svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img" },
    y.levels.map((level) => [
      svg("line", { class: "level", x1: PLOT.left, x2: PLOT.right, y1: y.height(level), y2: y.height(level) }),
      svg("text", { x: PLOT.left - 6, y: y.height(level) + 3, "text-anchor": "end" }, clipped(tickLabel(level), 7)),
    ]),
    marks,
    axis.labels.map(([x, label]) => svg("text", { x, y: PLOT.height - 5, "text-anchor": "middle" }, label)),
    isNumeric && svg("path", { class: "curve", d: route.join("") }), cursor, dot);
  const point = (index) => {
    filled(cursor, { x1: axis.at[index], x2: axis.at[index] }, []);
    filled(dot, { cx: axis.at[index], cy: y.height(values[index] ?? y.levels[0]), opacity: Number(values[index] != null) }, []);
  };
  return { element, point };
}

const varies = ([, values]) => new Set(values.filter((value) => value != null)).size > 1;

function nearest(numbers, wanted) {
  const distances = numbers.map((number) => Math.abs(number - wanted));
  return Math.max(0, distances.indexOf(Math.min(...distances)));
}

/** `chosen` is the position of an input among the sweeps. Without it, the one that moves the most stats. */
function curvesTab(sheet, base, chosen) {
  if (sheet.sweeps.length === 0) return note("This sheet has no number, Boolean or row as an input, so there is nothing to plot against.");
  const reach = sheet.sweeps.map((sweep) => sweep.curves.filter(varies).length);
  chosen = sheet.sweeps[chosen] ? chosen : reach.indexOf(Math.max(...reach));
  const sweep = sheet.sweeps[chosen], input = sheet.stats[sweep.input];
  const isNumeric = isNumber(input.format), axis = across(sweep.points, isNumeric);
  const [curves, faults, pointers] = [sweep.curves.filter(varies), new Map(sweep.faults), new Map()];
  const usual = sheet.values?.[sweep.input];
  let position = isNumeric ? nearest(sweep.points, usual) : Math.max(0, sweep.points.indexOf(usual));

  const [reading, refusal, cards] = [html("b"), html("p", { class: "bad" }), html("div", { class: "plots" })];
  const handle = slider(input.name, sweep.points.length, position, move);
  function move(index) {
    handle.value = position = index;
    reading.textContent = `${input.name} = ${brief(sweep.points[index])}`;
    refusal.textContent = faults.get(index) ?? "";
    pointers.forEach((point) => point(index));
  }
  const pages = pager(cards, 48, ([index, values]) => {
    const [stat, drawn, output] = [sheet.stats[index], plot(values, axis, isNumeric), html("output")];
    drawn.element.setAttribute("aria-label", `${stat.name} against ${input.name}`);
    drawn.element.addEventListener("pointermove", (event) => {
      const box = drawn.element.getBoundingClientRect();
      move(nearest(axis.at, ((event.clientX - box.left) / box.width) * PLOT.width));
    });
    pointers.set(index, (at) => { drawn.point(at); output.textContent = brief(values[at] ?? "refused"); });
    pointers.get(index)(position);
    const rule = [stat.formula ?? "input", stat.modifiers.length > 0 && count(stat.modifiers.length, "modifier")].filter(Boolean).join(", then ");
    return html("section", { class: "card plot" },
      html("header", {}, html("h3", {}, statLink(sheet, base, index)), output),
      html("code", { class: "quiet", title: rule }, rule), drawn.element);
  });
  const filter = (query) => pages.show(curves.filter(([index]) => matcher(query)(sheet.stats[index].name.toLowerCase())));
  filter("");
  move(position);
  const flat = sweep.curves.filter((curve) => !varies(curve)).map(([index]) => statLink(sheet, base, index));
  const first = sweep.faults[0];
  return [
    html("div", { class: "controls" },
      chooser("Plot against", sheet.sweeps.map((each) => sheet.stats[each.input].name), chosen, (index) => go(`${base}/curves/${index}`)),
      handle, reading, html("span", { class: "end" }, searchBox("Filter stats", filter))),
    first && fault(`Refused at ${count(faults.size, "point")}, first at ${input.name} = ${brief(sweep.points[first[0]])}. ${first[1]}`),
    cards, pages.button, refusal,
    curves.length === 0 && note(`No stat changes with ${input.name} here.`),
    flat.length > 0 && note(`These depend on ${input.name}, but stay the same here: `, joined(flat), "."),
    sweep.left_out > 0 && note(`${count(sweep.left_out, "more row")} of ${input.format} did not fit.`),
  ];
}
