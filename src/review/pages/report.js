// Turns the report's sections, which come ranked, into an overview beside one finding at a time.

const COPIED_MS = 1500;

const findings = findAll(".check").map((section) => ({
  section,
  name: find(".name", section).textContent,
  status: section.dataset.status,
  text: findAll(".name, .message, .notes", section).map((part) => part.textContent).join("\n").toLowerCase(),
  views: findAll(".view", section),
}));

// The clipboard is closed to pages that come over plain HTTP; there the user copies from a prompt.
function copyOnClick(button, makeText) {
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(makeText());
      button.classList.add("copied");
      setTimeout(() => button.classList.remove("copied"), COPIED_MS);
    } catch {
      prompt("Copy this command:", makeText());
    }
  });
}

function addToOverview(finding, choose) {
  const entry = cloneTemplate("entry");
  const { section, views } = finding;
  find(".name", entry).textContent = finding.name;
  find(".note", entry).append(find(".badge", section).cloneNode(true), ` ${section.dataset.brief}`);
  for (const picture of views.length > 0 ? findAll("img", views[0]).slice(-2) : []) {
    find(".thumbnails", entry).append(Object.assign(new Image(), { loading: "lazy", alt: "", src: picture.src }));
  }
  entry.addEventListener("click", choose);
  finding.entry = find("#overview").appendChild(entry);
}

function addViewButtons({ section, views }, choose) {
  const buttons = Object.assign(document.createElement("div"), { className: "toolbar views" });
  for (const view of views) {
    const button = buttons.appendChild(document.createElement("button"));
    button.textContent = view.dataset.name;
    button.classList.toggle("unchanged", "passed" in view.dataset);
    button.addEventListener("click", () => choose(view.dataset.name));
  }
  find(".view", section).before(buttons);
}

class Report {
  constructor() {
    this.address = new Address((fields) => this.show(fields));
    this.viewer = new Viewer((mode) => this.address.amend({ mode }));
    for (const finding of findings) this.prepare(finding);
    for (const status of new Set(findings.map((finding) => finding.status))) find("#status").add(new Option(status));
    for (const id of ["filter", "status"]) {
      find(`#${id}`).addEventListener("input", ({ target }) => this.address.amend({ [id]: target.value }));
    }
    find("#previous").addEventListener("click", () => this.step(-1));
    find("#next").addEventListener("click", () => this.step(1));
    bindKeys(document, { k: () => this.step(-1), j: () => this.step(1), "/": () => find("#filter").focus() });
    const { acceptCommand, acceptFlags } = find("main").dataset;
    copyOnClick(find("#accept-shown"), () => [acceptCommand, ...new Set(this.operands()), acceptFlags].join(" "));
    find("nav").hidden = find("#steps").hidden = findings.length === 1;
    document.body.classList.add("scripted");
    this.address.show();
  }

  prepare(finding) {
    addToOverview(finding, () => {
      this.choose(finding);
      find("#steps").scrollIntoView({ block: "nearest" });
    });
    if (finding.views.length > 1) addViewButtons(finding, (view) => this.address.amend({ view }));
    const accept = find(".accept", finding.section);
    if (accept) copyOnClick(find("button", accept), () => find("code", accept).textContent);
  }

  operands() {
    return this.shown.map(({ section }) => section.dataset.operand).filter(Boolean);
  }

  choose(finding) {
    this.address.visit({ check: finding.name, view: "" });
  }

  step(by) {
    const finding = this.shown[this.shown.indexOf(this.chosen) + by];
    if (finding) this.choose(finding);
  }

  show({ check, view, mode, filter = "", status = "" }) {
    const words = filter.toLowerCase().split(" ");
    this.shown = findings.filter((finding) =>
      (!status || finding.status === status) && words.every((word) => finding.text.includes(word)));
    const chosen = this.shown.find((finding) => finding.name === check) ?? this.shown[0];
    if (chosen !== this.chosen) this.viewer.reset();
    this.chosen = chosen;
    if (find("#filter").value !== filter) find("#filter").value = filter;
    find("#status").value = status;
    this.showOverview();
    if (chosen?.views.length > 0) this.showView(chosen.views.find((each) => each.dataset.name === view) ?? chosen.views[0], mode);
  }

  showOverview() {
    const shown = new Set(this.shown);
    for (const finding of findings) {
      finding.entry.hidden = !shown.has(finding);
      finding.section.hidden = finding !== this.chosen;
      find("button", finding.entry).setAttribute("aria-current", finding === this.chosen);
    }
    const index = this.shown.indexOf(this.chosen);
    find("#position").value = this.chosen ? `${index + 1} of ${shown.size}` : "Nothing matches the filter.";
    find("#previous").disabled = index <= 0;
    find("#next").disabled = index + 1 >= shown.size;
    find("#shown").value = `${shown.size} of ${findings.length} shown`;
    find("#accept-shown").hidden = this.operands().length === 0;
    find("#accept-shown").textContent = `Copy a command to accept ${this.operands().length}`;
    if (this.chosen) scrollWithin(find("#overview"), this.chosen.entry);
  }

  showView(chosen, mode) {
    const { section, views } = this.chosen;
    for (const view of views) view.hidden = view !== chosen;
    findAll(".views button", section).forEach((button, index) => button.setAttribute("aria-pressed", views[index] === chosen));
    // Moving the viewer would take the focus from it.
    const focused = this.viewer.root.contains(document.activeElement) ? document.activeElement : null;
    if (this.viewer.root.parentElement !== chosen) chosen.append(this.viewer.root);
    this.viewer.show([find(".pictures", chosen)], mode);
    focused?.focus({ preventScroll: true });
  }
}

// Unlike scrollIntoView, this leaves the page where it is.
function scrollWithin(list, item) {
  list.scrollTop = clamp(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight, item.offsetTop);
}

if (findings.length > 0) addEventListener("load", () => new Report());
