"use strict";

const MAX_SCALE = 64;
const GRID_SCALE = 16; // from here on, lines part the pixels
const FLICKER_MS = 500;

// Shows an image against its reference. All views share one centre and scale, in image pixels.
class Viewer {
  constructor(mode) {
    this.root = document.querySelector("#viewer").content.firstElementChild.cloneNode(true);
    this.panes = [...this.root.querySelectorAll(".pane")];
    this.split = this.root.querySelector(".split");
    this.legend = this.root.querySelector(".legend");
    this.legend.append(document.querySelector("#legend").content.cloneNode(true));
    this.mode = mode;
    this.view = null; // null fits the image to the pane
    this.pictures = null;

    this.root.addEventListener("click", ({ target }) => {
      if (target.dataset.mode) this.setMode(target.dataset.mode);
      if (target.dataset.zoom) this.zoom(target.dataset.zoom);
    });
    this.split.addEventListener("input", () => this.draw());
    for (const pane of this.panes) this.listen(pane.querySelector("canvas"));
    new ResizeObserver(() => this.draw()).observe(this.root);
    // A page may have hundreds of viewers; only those near the screen hold canvases.
    new IntersectionObserver((entries) => {
      this.away = !entries.at(-1).isIntersecting;
      this.draw();
    }, { rootMargin: "100%" }).observe(this.root);
  }

  // `pictures` has <img> elements as reference, image and heat; the last, or all but one, may be absent.
  // `bounds` [x, y, width, height] encloses the changes, and `worst` [x, y] is the largest.
  show(pictures, bounds, worst) {
    Object.assign(this, { pictures, bounds, worst });
    const present = Object.values(pictures);
    const width = Math.max(...present.map((picture) => picture.naturalWidth));
    const height = Math.max(...present.map((picture) => picture.naturalHeight));
    if (width !== this.width || height !== this.height) this.view = null;
    Object.assign(this, { width, height });
    this.root.querySelector(".modes").hidden = present.length < 2;
    this.root.querySelector("[data-mode=heat]").hidden = !pictures.heat;
    this.setMode(this.mode);
  }

  setMode(mode) {
    this.mode = mode;
    for (const button of this.root.querySelectorAll("[data-mode]")) {
      button.setAttribute("aria-pressed", button.dataset.mode === mode);
    }
    this.split.hidden = mode !== "slider";
    this.legend.hidden = mode !== "heat";
    clearInterval(this.flicker);
    this.flipped = false;
    if (mode === "flicker") {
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
    const { clientWidth, clientHeight } = this.panes[0].querySelector("canvas");
    const fit = Math.min(clientWidth / this.width, clientHeight / this.height, MAX_SCALE);
    return this.view ?? { x: this.width / 2, y: this.height / 2, scale: fit >= 2 ? Math.floor(fit) : fit };
  }

  zoom(how) {
    const view = this.currentView();
    if (how === "in" || how === "out") {
      this.zoomAbout(view, how === "in" ? 2 : 0.5);
    } else if (how === "pixel") {
      const [x, y] = this.worst ?? [Math.floor(view.x), Math.floor(view.y)];
      this.view = { x: x + 0.5, y: y + 0.5, scale: MAX_SCALE / 2 };
      this.inspect(x, y);
    } else {
      this.view = null;
    }
    this.draw();
  }

  zoomAbout(point, factor) {
    const view = this.currentView();
    const scale = Math.min(Math.max(view.scale * factor, 1 / MAX_SCALE), MAX_SCALE);
    const kept = view.scale / scale;
    this.view = { x: point.x + (view.x - point.x) * kept, y: point.y + (view.y - point.y) * kept, scale };
    this.draw();
  }

  listen(canvas) {
    const pointAt = ({ clientX, clientY }) => {
      const { x, y, scale } = this.currentView();
      const box = canvas.getBoundingClientRect();
      return {
        x: x + (clientX - box.left - box.width / 2) / scale,
        y: y + (clientY - box.top - box.height / 2) / scale,
      };
    };
    let held = null;
    canvas.addEventListener("pointerdown", (event) => {
      held = pointAt(event);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("lostpointercapture", () => (held = null));
    canvas.addEventListener("pointermove", (event) => {
      const point = pointAt(event);
      if (held) {
        const view = this.currentView();
        this.view = { ...view, x: view.x + held.x - point.x, y: view.y + held.y - point.y };
        this.draw();
      } else {
        this.inspect(Math.floor(point.x), Math.floor(point.y));
      }
    });
    canvas.addEventListener("dblclick", (event) => this.zoomAbout(pointAt(event), event.shiftKey ? 0.5 : 2));
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomAbout(pointAt(event), 2 ** (-Math.sign(event.deltaY) / 4));
    }, { passive: false });
  }

  inspect(x, y) {
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    const values = [this.pictures.reference, this.pictures.image].filter(Boolean).map((picture) => {
      probe.clearRect(0, 0, 1, 1);
      probe.drawImage(picture, x, y, 1, 1, 0, 0, 1, 1);
      return `${picture.alt}: ${probe.getImageData(0, 0, 1, 1).data.join(" ")}`;
    });
    const inside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    this.root.querySelector(".readout").value = inside ? [`(${x}, ${y})`, ...values].join("   ") : "";
  }

  draw() {
    if (!this.pictures) return;
    const layout = this.layout();
    this.panes.forEach((pane, index) => (pane.hidden = !layout[index]));
    const view = this.currentView();
    this.root.querySelector(".scale").value = `${Math.round(view.scale * 100)}%`;
    layout.forEach((pictures, index) => {
      const pane = this.panes[index];
      pane.querySelectorAll(".caption span").forEach((caption, side) => {
        caption.textContent = pictures[side]?.alt ?? "";
      });
      const canvas = pane.querySelector("canvas");
      canvas.width = this.away ? 0 : canvas.clientWidth * devicePixelRatio;
      canvas.height = this.away ? 0 : canvas.clientHeight * devicePixelRatio;
      this.paint(canvas, pictures, view);
    });
  }

  paint(canvas, [first, second], view) {
    const pen = canvas.getContext("2d");
    const scale = view.scale * devicePixelRatio;
    const left = Math.round(canvas.width / 2 - view.x * scale);
    const top = Math.round(canvas.height / 2 - view.y * scale);
    const put = (picture) =>
      pen.drawImage(picture, left, top, picture.naturalWidth * scale, picture.naturalHeight * scale);
    pen.imageSmoothingEnabled = scale < 2;
    pen.imageSmoothingQuality = "high";
    put(first);
    if (second) {
      const divider = Math.round(this.split.value * canvas.width);
      pen.save();
      pen.beginPath();
      pen.rect(divider, 0, canvas.width, canvas.height);
      pen.clip();
      pen.clearRect(0, 0, canvas.width, canvas.height);
      put(second);
      pen.restore();
      pen.fillStyle = "#ffa020"; // shows on white AO and on a dark picture
      pen.fillRect(divider - 1, 0, 2, canvas.height);
    }
    if (view.scale >= GRID_SCALE) {
      pen.fillStyle = "#8885";
      for (let x = left % scale; x < canvas.width; x += scale) pen.fillRect(Math.round(x), 0, 1, canvas.height);
      for (let y = top % scale; y < canvas.height; y += scale) pen.fillRect(0, Math.round(y), canvas.width, 1);
    }
    if (this.bounds) {
      const [x, y, width, height] = this.bounds.map((length) => length * scale);
      const margin = 4 * devicePixelRatio;
      pen.strokeStyle = "#2fd8ff";
      pen.lineWidth = devicePixelRatio;
      pen.strokeRect(left + x - margin, top + y - margin, width + 2 * margin, height + 2 * margin);
    }
  }
}

// The <img> elements within `holder`, by role.
function picturesIn(holder) {
  return Object.fromEntries([...holder.querySelectorAll("img")].map((picture) => [picture.dataset.role, picture]));
}
