// Keeps a sweep's table, plot, menus and viewer on one row and layer.

const MAX_UNSCROLLED_ROWS = 32;

const table = find("table");
const headings = findAll("th", table);
const rows = findAll("tbody tr").map((element, index) => ({
  element,
  index,
  label: element.dataset.label,
  series: element.dataset.series,
  error: Number(element.dataset.error),
  ms: Number(element.dataset.ms),
  unbeaten: find(".unbeaten", element) !== null,
}));

// Figures go by their value, with those that are absent last; text goes with its numbers in order.
function sortRows(column, descending) {
  const order = (a, b) => {
    const [first, second] = [a, b].map((row) => row.element.cells[column]);
    const sign = descending ? -1 : 1;
    const [x, y] = [first, second].map((cell) => parseFloat(cell.dataset.value ?? cell.textContent));
    if (isNaN(x) !== isNaN(y)) return isNaN(x) ? 1 : -1;
    return sign * (x - y || first.textContent.localeCompare(second.textContent, "en", { numeric: true }));
  };
  const sorted = [...rows].sort(order).map((row) => row.element);
  const body = table.tBodies[0];
  if (sorted.some((element, index) => element !== body.rows[index])) body.append(...sorted);
  headings.forEach((heading, index) =>
    heading.setAttribute("aria-sort", index !== column ? "none" : descending ? "descending" : "ascending"));
}

function showFigures(row) {
  find("#figures").replaceChildren(...findAll("td.figure", row.element).map((cell) => {
    const item = document.createElement("div");
    item.appendChild(document.createElement("dt")).textContent = headings[cell.cellIndex].textContent;
    item.appendChild(document.createElement("dd")).textContent = cell.textContent;
    return item;
  }));
}

class Sweep {
  constructor() {
    this.address = new Address((fields) => this.show(fields));
    this.viewer = new Viewer((mode) => this.address.amend({ mode }));
    find("#compare").append(this.viewer.root);
    for (const row of rows) find("#row").add(new Option(`${row.index + 1}. ${row.label}`));
    find("#row").addEventListener("change", ({ target }) => this.choose(target.selectedIndex));
    find("#layer").addEventListener("change", ({ target }) => this.address.visit({ layer: target.value }));
    bindKeys(document, { k: () => this.step(-1), j: () => this.step(1) });
    this.prepareTable();
    this.preparePlot();
    this.address.show();
  }

  prepareTable() {
    find(".scroller").classList.toggle("long", rows.length > MAX_UNSCROLLED_ROWS);
    for (const row of rows) row.element.addEventListener("click", () => this.choose(row.index));
    headings.forEach((heading, column) => heading.addEventListener("click", () =>
      this.address.amend({ sort: column, order: heading.getAttribute("aria-sort") === "ascending" ? "descending" : "" })));
  }

  preparePlot() {
    const plot = find("#plot");
    const target = Number(table.dataset.target);
    const rowOf = (event) => rows[event.target.closest(".point")?.dataset.row];
    const choose = (event) => rowOf(event) && this.choose(rowOf(event).index);
    plot.addEventListener("click", choose);
    bindKeys(plot, { Enter: choose, " ": choose });
    for (const type of ["pointerover", "focusin"]) {
      find("#chart").addEventListener(type, (event) => this.name(rowOf(event) ?? this.chosen));
    }
    drawKey(find("#key"), rows, target);
    const fit = () => {
      if (plot.clientWidth === this.plotWidth) return;
      this.plotWidth = plot.clientWidth;
      drawPlot(plot, rows, target, table.dataset.measure);
      this.chosen?.point.classList.add("chosen");
    };
    fit();
    addEventListener("resize", fit);
  }

  name(row) {
    find("#pointed").value = `${row.index + 1}. ${row.label}`;
  }

  choose(index) {
    this.address.visit({ row: index + 1 });
  }

  // In the table's present order.
  step(by) {
    const element = table.tBodies[0].rows[this.chosen.element.sectionRowIndex + by];
    if (element) this.choose(rows.findIndex((row) => row.element === element));
  }

  show({ row: number, layer, mode = "slider", sort, order }) {
    const chosen = rows[number - 1] ?? rows.find((row) => find(".recommended", row.element)) ?? rows[0];
    this.chosen = chosen;
    for (const row of rows) {
      for (const part of [row.element, row.point]) part.classList.toggle("chosen", row === chosen);
    }
    this.name(chosen);
    showFigures(chosen);
    sortRows(headings[sort] ? Number(sort) : 0, order === "descending");
    find("#row").selectedIndex = chosen.index;

    // An image from elsewhere has only the one layer.
    const layers = [...find("#layer").options];
    for (const option of layers) option.disabled = !find(`#row-${chosen.index}-${option.value}`);
    const shown = layers.find((option) => option.value === layer && !option.disabled) ?? layers[0];
    shown.selected = true;
    this.viewer.show([`#reference-${chosen.element.dataset.reference}`, `#row-${chosen.index}`]
      .map((id) => find(`${id}-${shown.value}`)), mode);
  }
}

addEventListener("load", () => new Sweep());
