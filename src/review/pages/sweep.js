const PLOT = { left: 62, right: 460, top: 16, bottom: 326 };
const MAX_LABELLED_POINTS = 16; // with more, only the unbeaten ones are named

const rows = [...document.querySelectorAll("tbody tr")].map((element, index) => ({
  element,
  index,
  label: element.querySelector(".name").textContent,
  error: Number(element.dataset.error),
  ms: Number(element.dataset.ms),
  unbeaten: element.querySelector(".unbeaten") !== null,
}));

function addShape(parent, kind, attributes, text = "") {
  const shape = document.createElementNS(parent.namespaceURI, kind);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

// A logarithmic axis between round numbers. Zero sits at its low end.
function makeAxis(values, from, to) {
  const positive = values.filter((value) => value > 0);
  const low = positive.length > 0 ? Math.min(...positive) : 1;
  const high = Math.max(low, ...positive);
  const steps = high / low > 300 ? [1] : [1, 2, 5];
  const round = [];
  for (let power = -12; power <= 12; power++) round.push(...steps.map((step) => Number(`${step}e${power}`)));
  const ticks = round.slice(round.findLastIndex((tick) => tick < low), round.findIndex((tick) => tick > high) + 1);
  const share = (value) => Math.log(Math.max(value, ticks[0]) / ticks[0]) / Math.log(ticks.at(-1) / ticks[0]);
  return { ticks, place: (value) => from + (to - from) * share(value) };
}

function drawAxes(plot, x, y) {
  const { left, right, top, bottom } = PLOT;
  for (const tick of x.ticks) {
    addShape(plot, "line", { class: "grid", x1: x.place(tick), x2: x.place(tick), y1: top, y2: bottom });
    addShape(plot, "text", { x: x.place(tick), y: bottom + 17, "text-anchor": "middle" }, tick);
  }
  for (const tick of y.ticks) {
    addShape(plot, "line", { class: "grid", x1: left, x2: right, y1: y.place(tick), y2: y.place(tick) });
    addShape(plot, "text", { x: left - 6, y: y.place(tick) + 4, "text-anchor": "end" }, tick);
  }
  addShape(plot, "text", { x: (left + right) / 2, y: bottom + 38, "text-anchor": "middle" }, "AO + render time, ms");
  addShape(plot, "text", { transform: `translate(10 ${bottom / 2}) rotate(-90)`, "text-anchor": "middle" },
    "Mean AO error");
}

function drawPlot(choose) {
  const plot = document.querySelector("#plot");
  const target = Number(document.querySelector("table").dataset.target);
  const x = makeAxis(rows.map((row) => row.ms), PLOT.left, PLOT.right);
  const y = makeAxis([target, ...rows.map((row) => row.error)], PLOT.bottom, PLOT.top);
  drawAxes(plot, x, y);
  if (target >= 0) {
    addShape(plot, "line", { class: "target", x1: PLOT.left, x2: PLOT.right, y1: y.place(target), y2: y.place(target) });
  }
  const front = rows.filter((row) => row.unbeaten).sort((a, b) => a.ms - b.ms);
  addShape(plot, "polyline", { class: "front", points: front.map((row) => [x.place(row.ms), y.place(row.error)]) });
  for (const row of rows) {
    const transform = `translate(${x.place(row.ms)} ${y.place(row.error)})`;
    row.point = addShape(plot, "g", { class: row.unbeaten ? "point unbeaten" : "point", transform });
    row.point.addEventListener("click", () => choose(row.index));
    addShape(row.point, "title", {}, row.label);
    addShape(row.point, "circle", { r: 5 });
    if (row.unbeaten || rows.length <= MAX_LABELLED_POINTS) {
      const anchor = x.place(row.ms) > PLOT.right - 80 ? "end" : "start";
      addShape(row.point, "text", { x: anchor === "end" ? -7 : 7, y: -7, "text-anchor": anchor },
        row.element.dataset.values);
    }
  }
}

addEventListener("load", () => {
  const viewer = new Viewer("slider");
  const rowMenu = document.querySelector("#row");
  const layerMenu = document.querySelector("#layer");
  const choose = (index) => {
    rowMenu.selectedIndex = index;
    for (const row of rows) {
      row.element.classList.toggle("chosen", row.index === index);
      row.point.classList.toggle("chosen", row.index === index);
    }
    const holders = [`reference-${rows[index].element.dataset.reference}-${layerMenu.value}`,
      `row-${index}-${layerMenu.value}`, `row-${index}-error`];
    viewer.show(Object.assign({}, ...holders.map((id) => picturesIn(document.getElementById(id)))));
  };

  document.querySelector("#compare").append(viewer.root);
  drawPlot(choose);
  for (const row of rows) {
    rowMenu.add(new Option(row.label));
    row.element.addEventListener("click", () => choose(row.index));
  }
  for (const menu of [rowMenu, layerMenu]) menu.addEventListener("change", () => choose(rowMenu.selectedIndex));
  choose(rows.find((row) => row.element.querySelector(".recommended"))?.index ?? 0);
});
