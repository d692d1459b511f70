// A sweep's rows as points of error against time. Each bears its row's number, and none covers another.

const PLOT_HEIGHT = 380;
const MARGIN = { left: 66, right: 16, top: 14, bottom: 46 };
const BAND = 44; // of an axis, for what has no logarithm
const MAX_NUMBERED_POINTS = 48;
const SERIES_COLORS = ["#3b6fd8", "#c85a12", "#1f8a5b", "#b8398f", "#7a56c9", "#8a7514", "#12869b", "#c8373f"];

function addShape(parent, kind, attributes, text = "") {
  const shape = document.createElementNS(parent.namespaceURI, kind);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

function roundNumbersAround(values, most) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  let ticks = [];
  for (const steps of [[1, 2, 5], [1]]) {
    const round = Array.from({ length: 37 }, (_, index) => steps.map((step) => Number(`${step}e${index - 24}`))).flat();
    ticks = round.slice(round.findLastIndex((tick) => tick < low), round.findIndex((tick) => tick > high) + 1);
    if (ticks.length <= most) break;
  }
  const stride = Math.ceil(ticks.length / most);
  return { low: ticks[0], high: ticks.at(-1), ticks: ticks.filter((_, index) => index % stride === 0) };
}

// A logarithmic axis. Zero and NaN go in a band of their own before it, which is called `bandName`.
function makeAxis(values, from, to, bandName) {
  const positive = values.filter((value) => value > 0);
  const band = positive.length < values.length ? Math.sign(to - from) * BAND : 0;
  const start = from + 1.5 * band;
  const { low, high, ticks } =
    positive.length > 0 ? roundNumbersAround(positive, Math.abs(to - start) / 40) : { ticks: [] };
  const place = (value) =>
    value > 0 ? start + ((to - start) * Math.log(value / low)) / Math.log(high / low) : from + band / 2;
  const labelled = ticks.map((tick) => [place(tick), tick]);
  return { place, gap: band ? from + band : null, ticks: band ? [[place(0), bandName], ...labelled] : labelled };
}

function drawAxes(plot, { left, right, top, bottom }, x, y, measure) {
  const upright = (at, kind) => addShape(plot, "line", { class: kind, x1: at, x2: at, y1: top, y2: bottom });
  const level = (at, kind) => addShape(plot, "line", { class: kind, x1: left, x2: right, y1: at, y2: at });
  for (const [at, text] of x.ticks) {
    upright(at, "grid");
    addShape(plot, "text", { x: at, y: bottom + 17, "text-anchor": "middle" }, text);
  }
  for (const [at, text] of y.ticks) {
    level(at, "grid");
    addShape(plot, "text", { class: "error-tick", x: left - 6, y: at + 4, "text-anchor": "end" }, text);
  }
  if (x.gap) upright(x.gap, "gap");
  if (y.gap) level(y.gap, "gap");
  addShape(plot, "text", { x: (left + right) / 2, y: bottom + 38, "text-anchor": "middle" }, "Total time, ms");
  addShape(plot, "text", { transform: `translate(11 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, `${measure}, mean`);
  return level;
}

// The nearest place to `spot` whose marker would touch no other. Sideways is tried first, which keeps its error true.
function freePlace(spot, taken, spacing, area) {
  const isFree = ({ x, y }) =>
    x >= area.left && x <= area.right && y >= area.top && y <= area.bottom &&
    taken.every((other) => Math.hypot(other.x - x, other.y - y) >= spacing);
  const beside = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5].map((step) => ({ x: spot.x + step * (spacing + 1) / 2, y: spot.y }));
  for (let distance = 0; distance < PLOT_HEIGHT; distance += spacing / 2) {
    const turns = 12 + 4 * Math.floor(distance / spacing);
    const around = Array.from({ length: turns }, (_, turn) => (2 * Math.PI * turn) / turns)
      .map((angle) => ({ x: spot.x + distance * Math.cos(angle), y: spot.y + distance * Math.sin(angle) }));
    const place = (distance === 0 ? beside : around).find(isFree);
    if (place) return place;
  }
  return spot;
}

// A colour for each value of the first varied key.
function seriesColors(rows) {
  const names = [...new Set(rows.map((row) => row.series))];
  return names.length <= SERIES_COLORS.length
    ? new Map(names.map((name, index) => [name, SERIES_COLORS[index]]))
    : new Map();
}

function drawKey(holder, rows, target) {
  const add = (kind, text, color = "") => {
    const item = holder.appendChild(document.createElement("span"));
    item.append(Object.assign(document.createElement("i"), { className: kind }), text);
    item.firstChild.style.background = color;
  };
  for (const [name, color] of seriesColors(rows)) add("dot", name, color);
  add("front", "unbeaten");
  if (target >= 0) add("target", `target of ${target}`);
  holder.append("Numbers are the table's. A point that would cover another is moved, with a line to its place.");
}

// Gives each row its `point`.
function drawPlot(plot, rows, target, measure) {
  const width = plot.clientWidth;
  const area = { left: MARGIN.left, right: width - MARGIN.right, top: MARGIN.top, bottom: PLOT_HEIGHT - MARGIN.bottom };
  plot.replaceChildren();
  plot.setAttribute("height", PLOT_HEIGHT);
  const x = makeAxis(rows.map((row) => row.ms), area.left, area.right, "untimed");
  const y = makeAxis([...rows.map((row) => row.error), ...(target >= 0 ? [target] : [])], area.bottom, area.top, "0");
  const level = drawAxes(plot, area, x, y, measure);
  if (target >= 0) level(y.place(target), "target");
  const front = rows.filter((row) => row.unbeaten).sort((a, b) => a.ms - b.ms);
  addShape(plot, "polyline", { class: "front", points: front.map((row) => [x.place(row.ms), y.place(row.error)]) });

  const leaders = addShape(plot, "g", { class: "leaders" });
  const numbered = rows.length <= MAX_NUMBERED_POINTS;
  const radius = numbered ? 10 : 4;
  const colors = seriesColors(rows);
  const taken = [];
  for (const row of [...front, ...rows.filter((each) => !each.unbeaten)]) {
    const spot = { x: x.place(row.ms), y: y.place(row.error) };
    const place = freePlace(spot, taken, 2 * radius + 3, area);
    taken.push(place);
    addShape(leaders, "line", { x1: spot.x, y1: spot.y, x2: place.x, y2: place.y });
    addShape(leaders, "circle", { cx: spot.x, cy: spot.y, r: 2 });
    row.point = addShape(plot, "g", {
      class: "point", transform: `translate(${place.x} ${place.y})`, tabindex: 0, role: "button", "data-row": row.index,
    });
    addShape(row.point, "title", {}, row.label);
    addShape(row.point, "circle", { r: radius, fill: colors.get(row.series) ?? SERIES_COLORS[0] });
    if (numbered) addShape(row.point, "text", { y: 4, "text-anchor": "middle" }, row.index + 1);
  }
}
