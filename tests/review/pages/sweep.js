// The first row has no AO, and the second has disc AO.
run(async () => {
  const canvas = shownCanvases()[0];
  const pixels = () => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  // Apart from the divider, the canvas is grey where it is opaque.
  const hasShade = () => pixels().some((value, index, all) => index % 4 === 0 && value < 200 && all[index + 3] > 0);
  expect("scene", find("header .name").textContent, HOSTILE);
  expect("label", find("#row").options[0].text, "ao.method=none objects.0.name=<b>&lt");
  expect("points", document.querySelectorAll("#plot .point").length, 2);
  expect("the worse row is higher", rows[0].point.getBoundingClientRect().top < rows[1].point.getBoundingClientRect().top, true);
  expect("the recommended row is chosen", find("#row").selectedIndex, 1);

  rows[0].point.dispatchEvent(new Event("click"));
  expect("chosen in the plot", find("#row").selectedIndex, 0);
  setControl(".split", 0, "input");
  expect("shade without AO", hasShade(), false);
  setControl(".split", 1, "input");
  expect("shade in the reference", hasShade(), true);

  setControl("#layer", "color", "change");
  expect("the final picture's background", colorAt(canvas, 0.3, 0.25), [144, 32, 48]);
});
