// What a page shows is kept in its address, after the #, so that Back, Reload and a shared link restore it.
class Address {
  // `show` brings every control and picture into line with the address.
  constructor(show) {
    this.show = () => show(Object.fromEntries(this.fields()));
    addEventListener("hashchange", this.show);
    addEventListener("pageshow", this.show);
  }

  fields() {
    return new URLSearchParams(location.hash.slice(1));
  }

  // A step that Back undoes.
  visit(changes) {
    location.assign(this.changed(changes));
    this.show();
  }

  amend(changes) {
    location.replace(this.changed(changes));
    this.show();
  }

  changed(changes) {
    const fields = this.fields();
    for (const [name, value] of Object.entries(changes)) {
      if (value === "") fields.delete(name);
      else fields.set(name, value);
    }
    return `#${String(fields) || "all"}`; // a bare # would scroll to the top
  }
}

const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const cloneTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

// Calls actions[key] for a key that is pressed outside the text fields and menus.
function bindKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input[type=search], select")) return;
    event.preventDefault();
    action(event);
  });
}
