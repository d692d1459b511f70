addEventListener("load", () => {
  for (const holder of document.querySelectorAll(".pictures")) {
    const viewer = new Viewer("side");
    const { bounds, worst } = holder.dataset;
    holder.hidden = true;
    holder.after(viewer.root);
    viewer.show(picturesIn(holder), JSON.parse(bounds ?? "null"), JSON.parse(worst ?? "null"));
  }
});
