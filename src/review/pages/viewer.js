const MAX_SCALE = 64;
const GRID_SCALE = 16; // from here on, lines part the pixels
const FLICKER_MS = 500;
const MODES = ["side", "slider", "flicker", "heat"];
const CENTER = { x: 0, y: 0 };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Shows an image against its reference. All panes share one view: a centre in image pixels, and a scale.
// A "place" is in CSS pixels from a pane's centre.
class Viewer {
  // `chooseMode` is called with the mode that the user asks for.
  constructor(chooseMode) {
    this.root = cloneTemplate("viewer");
    this.panes = findAll(".pane", this.root);
    this.split = find(".split", this.root);
    this.view = null; // null fits the image to the pane
    this.picked = null; // the marked pixel
    this.pictures = null;

    this.root.addEventListener("click", ({ target }) => {
      if (target.dataset.mode) chooseMode(target.dataset.mode);
      if (target.dataset.zoom) this.zoom(target.dataset.zoom);
    });
    bindKeys(document, {
      ...Object.fromEntries(MODES.map((mode, index) => [index + 1, () => chooseMode(mode)])),
      z: () => this.zoom("pixel"),
    });
    this.split.addEventListener("input", () => this.draw());
    for (const pane of this.panes) new Gestures(this, find("canvas", pane));
    new ResizeObserver(() => this.draw()).observe(this.root);
  }

  // `holders` are elements with <img>s as reference, image and heat, of which the last, or all but one, may be
  // absent. The heat map's holder has its legend, the `bounds` of the changes and the `worst` pixel.
  show(holders, mode) {
    const images = holders.flatMap((holder) => findAll("img", holder));
    const width = Math.max(...images.map((picture) => picture.naturalWidth));
    const height = Math.max(...images.map((picture) => picture.naturalHeight));
    if (width !== this.width || height !== this.height) this.reset();
    Object.assign(this, { width, height });
    this.pictures = Object.fromEntries(images.map((picture) => [picture.dataset.role, picture]));
    const heatHolder = this.pictures.heat?.parentElement;
    this.bounds = JSON.parse(heatHolder?.dataset.bounds ?? "null");
    this.worst = JSON.parse(heatHolder?.dataset.worst ?? "null");
    find(".legend", this.root).replaceChildren(...(heatHolder ? find(".legend", heatHolder).cloneNode(true).childNodes : []));
    this.root.style.setProperty("--aspect", width / height);
    this.setMode(mode);
    this.inspect(this.picked);
  }

  reset() {
    this.view = this.picked = null;
  }

  // A mode that lacks its pictures gives way to the first.
  setMode(wanted) {
    const { reference, image, heat } = this.pictures;
    const available = { side: true, slider: reference && image, flicker: reference && image, heat };
    this.mode = MODES.includes(wanted) && available[wanted] ? wanted : MODES[0];
    for (const button of findAll("[data-mode]", this.root)) {
      button.disabled = !available[button.dataset.mode];
      button.setAttribute("aria-pressed", button.dataset.mode === this.mode);
    }
    this.split.hidden = this.mode !== "slider";
    find(".legend", this.root).hidden = this.mode !== "heat";
    clearInterval(this.flicker);
    this.flipped = false;
    if (this.mode === "flicker") {
      this.flicker = setInterval(() => {
        this.flipped = !this.flipped;
        this.draw();
      }, FLICKER_MS);
    }
    this.draw();
  }

  // For each pane, its picture, or the two that the divider parts.
  layout() {
    const { reference, image, heat } = this.pictures;
    switch (this.mode) {
      case "slider": return [[reference, image]];
      case "flicker": return [[this.flipped ? image : reference]];
      case "heat": return [[heat]];
      default: return [reference, image].filter(Boolean).map((picture) => [picture]);
    }
  }

  currentView() {
    const { clientWidth, clientHeight } = find("canvas", this.panes[0]);
    const fit = Math.min(clientWidth / this.width, clientHeight / this.height, MAX_SCALE);
    return this.view ?? { x: this.width / 2, y: this.height / 2, scale: fit >= 4 ? Math.floor(fit) : fit };
  }

  setView(x, y, scale) {
    this.view = { x: clamp(x, 0, this.width), y: clamp(y, 0, this.height), scale };
    this.draw();
  }

  // Null outside the image.
  pixelAt(place) {
    const view = this.currentView();
    const [x, y] = [Math.floor(view.x + place.x / view.scale), Math.floor(view.y + place.y / view.scale)];
    return x >= 0 && y >= 0 && x < this.width && y < this.height ? [x, y] : null;
  }

  pan(across, down) {
    const { x, y, scale } = this.currentView();
    this.setView(x + across / scale, y + down / scale, scale);
  }

  zoomAbout(place, factor) {
    const view = this.currentView();
    const scale = clamp(view.scale * factor, 1 / MAX_SCALE, MAX_SCALE);
    const shift = 1 / view.scale - 1 / scale;
    this.setView(view.x + place.x * shift, view.y + place.y * shift, scale);
  }

  zoom(how) {
    if (!this.pictures) return;
    if (how === "fit") {
      this.view = null;
      this.draw();
    } else if (how === "pixel") {
      const [x, y] = this.worst ?? this.picked ?? [this.width >> 1, this.height >> 1];
      this.setView(x + 0.5, y + 0.5, MAX_SCALE / 2);
      this.pick([x, y]);
    } else {
      this.zoomAbout(CENTER, how === "in" ? 2 : 0.5);
    }
  }

  moveDivider(share) {
    this.split.value = share;
    this.draw();
  }

  pick(pixel) {
    this.picked = pixel;
    this.inspect(pixel);
    this.draw();
  }

  // A view that does not show the whole image follows the mark.
  stepPick(across, down) {
    const [x, y] = this.picked ?? this.pixelAt(CENTER) ?? [0, 0];
    this.pick([clamp(x + across, 0, this.width - 1), clamp(y + down, 0, this.height - 1)]);
    if (this.view) this.setView(this.picked[0] + 0.5, this.picked[1] + 0.5, this.view.scale);
  }

  async inspect(pixel) {
    const request = (this.request = Symbol());
    const sides = pixel ? [this.pictures.reference, this.pictures.image].filter(Boolean) : [];
    const values = await Promise.all(sides.map(async (side) => `${side.alt}: ${await pixelText(side, ...pixel)}`));
    if (request !== this.request) return;
    find(".readout", this.root).value = pixel ? [`(${pixel.join(", ")})`, ...values].join("   ") : "";
  }

  draw() {
    if (!this.pictures || !this.root.offsetParent) return;
    const layout = this.layout();
    this.panes.forEach((pane, index) => (pane.hidden = !layout[index]));
    this.root.classList.toggle("zoomed", this.view !== null);
    const view = this.currentView();
    find(".scale", this.root).value = `${Math.round(view.scale * 100)}%`;
    layout.forEach((pictures, index) => {
      const pane = this.panes[index];
      findAll(".caption span", pane).forEach((caption, side) => (caption.textContent = pictures[side]?.alt ?? ""));
      this.drawPane(find("canvas", pane), pictures, view);
    });
  }

  drawPane(canvas, [first, second], view) {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const context = canvas.getContext("2d");
    const scale = view.scale * devicePixelRatio;
    const left = Math.round(canvas.width / 2 - view.x * scale);
    const top = Math.round(canvas.height / 2 - view.y * scale);
    const put = (picture) =>
      context.drawImage(picture, left, top, picture.naturalWidth * scale, picture.naturalHeight * scale);
    const outline = ([x, y, width, height], margin, color) => {
      const room = margin * devicePixelRatio;
      context.strokeStyle = color;
      context.lineWidth = 2 * devicePixelRatio;
      context.strokeRect(left + x * scale - room, top + y * scale - room, width * scale + 2 * room, height * scale + 2 * room);
    };
    context.imageSmoothingEnabled = scale < 2;
    context.imageSmoothingQuality = "high";
    put(first);
    if (second) drawPastDivider(context, Math.round(this.split.value * canvas.width), () => put(second));
    if (view.scale >= GRID_SCALE) drawGrid(context, left, top, scale);
    if (this.bounds) outline(this.bounds, 7, "#2fd8ff");
    if (this.picked) {
      outline([...this.picked, 1, 1], 3, "#000");
      outline([...this.picked, 1, 1], 1, "#fff");
    }
  }
}

function drawPastDivider(context, divider, drawPicture) {
  const { width, height } = context.canvas;
  context.save();
  context.beginPath();
  context.rect(divider, 0, width, height);
  context.clip();
  context.clearRect(0, 0, width, height);
  drawPicture();
  context.restore();
  context.fillStyle = "#ffa020"; // shows on white AO and on a dark picture
  context.fillRect(divider - devicePixelRatio, 0, 2 * devicePixelRatio, height);
  context.beginPath();
  context.arc(divider, height - 24 * devicePixelRatio, 9 * devicePixelRatio, 0, 2 * Math.PI);
  context.fill();
}

function drawGrid(context, left, top, spacing) {
  const { width, height } = context.canvas;
  context.fillStyle = "#8885";
  for (let x = left % spacing; x < width; x += spacing) context.fillRect(Math.round(x), 0, 1, height);
  for (let y = top % spacing; y < height; y += spacing) context.fillRect(0, Math.round(y), width, 1);
}
