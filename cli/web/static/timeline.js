// The slider: the page follows it, and so does the address.

import { inTurn, redraw } from "./page.js";

const slider = document.getElementById("slider");
const page = document.body.dataset;
const past = new URLSearchParams(location.search).get("corrected") ? "?corrected=1" : "";
const address = () => `${slider.dataset.address}/${slider.value}${past}`;

slider.addEventListener(
  "input",
  inTurn(async () => {
    page.source = address();
    await redraw();
    slider.max = page.head;
  }),
);
// Browsers limit how often an address may change, so it waits for the slider to be let go.
slider.addEventListener("change", () => history.replaceState(null, "", address()));

addEventListener("recorded", () => {
  slider.max = page.head;
  slider.value = document.getElementById("point").dataset.position;
});
