// Turns the mouse, fingers and keys on a viewer's canvas into panning, zooming and picking.

const TAP_SLOP = 6; // CSS pixels that a click or a tap may wander
const DIVIDER_REACH = { mouse: 10, pen: 16, touch: 24 };
const PAN_STEP = 48;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Gestures {
  constructor(viewer, canvas) {
    Object.assign(this, { viewer, canvas });
    this.pointers = new Map(); // the place of each that is down
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => viewer.inspect(viewer.picked));
    canvas.addEventListener("dblclick", (event) => viewer.zoomAbout(this.placeOf(event), event.shiftKey ? 0.5 : 2));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    bindKeys(canvas, {
      ...Object.fromEntries(Object.keys(ARROWS).map((key) => [key, (event) => this.arrow(event)])),
      "+": () => viewer.zoom("in"),
      "=": () => viewer.zoom("in"),
      "-": () => viewer.zoom("out"),
      0: () => viewer.zoom("fit"),
      Enter: () => viewer.pick(viewer.pixelAt(CENTER)),
    });
  }

  // In CSS pixels from the canvas's centre.
  placeOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return { x: clientX - box.left - box.width / 2, y: clientY - box.top - box.height / 2 };
  }

  isOnDivider(event) {
    const divider = (this.viewer.split.value - 0.5) * this.canvas.clientWidth;
    const reach = DIVIDER_REACH[event.pointerType] ?? DIVIDER_REACH.mouse;
    return this.viewer.mode === "slider" && Math.abs(this.placeOf(event).x - divider) <= reach;
  }

  // The pointers' midpoint, and the distance between two.
  grip() {
    const [a, b = a] = this.pointers.values();
    return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
  }

  press(event) {
    if (event.button !== 0) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.placeOf(event));
    this.isTap = this.pointers.size === 1;
    this.holdsDivider = this.isTap && this.isOnDivider(event);
  }

  move(event) {
    const place = this.placeOf(event);
    if (!this.pointers.has(event.pointerId)) {
      this.canvas.classList.toggle("on-divider", this.isOnDivider(event));
      this.viewer.inspect(this.viewer.pixelAt(place));
      return;
    }
    const before = this.grip();
    if (this.isTap && Math.hypot(place.x - before.x, place.y - before.y) <= TAP_SLOP) return;
    this.isTap = false;
    this.pointers.set(event.pointerId, place);
    const after = this.grip();
    if (this.holdsDivider) {
      this.viewer.moveDivider(0.5 + place.x / this.canvas.clientWidth);
      return;
    }
    this.viewer.pan(before.x - after.x, before.y - after.y);
    if (before.span > 0 && after.span > 0) this.viewer.zoomAbout(after, after.span / before.span);
  }

  release(event) {
    if (this.pointers.delete(event.pointerId) && this.isTap) this.viewer.pick(this.viewer.pixelAt(this.placeOf(event)));
  }

  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.viewer.zoomAbout(this.placeOf(event), 2 ** (-Math.sign(event.deltaY) / 4));
  }

  arrow({ key, shiftKey }) {
    const [x, y] = ARROWS[key];
    if (shiftKey) this.viewer.stepPick(x, y);
    else this.viewer.pan(x * PAN_STEP, y * PAN_STEP);
  }
}
