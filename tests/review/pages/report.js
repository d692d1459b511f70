// The background of the failing scene has gone from blue to red.
run(async () => {
  const [expected, actual] = [[16, 32, 48], [144, 32, 48]];
  const sky = (canvas) => colorAt(canvas, 0.3, 0.25);
  expect("first on the page", find(".name").textContent, HOSTILE);
  expect("passes", find("#passes .name").textContent, "scenes/a-passing.scene.yaml");
  expect("side by side", shownCanvases().map(sky), [expected, actual]);

  find("[data-mode=slider]").click();
  expect("left of the divider", shownCanvases().map(sky), expected);
  setControl(".split", 0.1, "input");
  expect("right of the divider", shownCanvases().map(sky), actual);

  find("[data-mode=flicker]").click();
  expect("flicker at first", shownCanvases().map(sky), expected);
  await pause(1.5 * FLICKER_MS);
  expect("flicker later", shownCanvases().map(sky), actual);

  find("[data-mode=heat]").click();
  expect("heat of 128 levels", shownCanvases().map(sky), [255, 219, 122]);

  find("[data-mode=side]").click();
  find("[data-zoom=pixel]").click();
  expect("scale", find(".scale").value, "3200%");
  expect("readout", find(".readout").value, "(0, 0)   Expected: 16 32 48 255   Actual: 144 32 48 255");
  expect("the pixel in the middle", shownCanvases().map((canvas) => colorAt(canvas, 0.5, 0.5)), [expected, actual]);
  find("[data-zoom=out]").click();
  expect("scale", find(".scale").value, "1600%");
});
