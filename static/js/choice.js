// The subjects chosen for the petition on the stage. A subject is an element with data-code and data-name.

import { copyOf, find, stage } from "./stage.js";

export const main = () => find('.option:has([name="main"]:checked)');

export const inPlace = (place) => find(`.option[data-place="${place}"]`);

export const complements = () => [...stage.querySelectorAll(".complements .chip")];

const chipFor = (code) => complements().find((chip) => chip.dataset.code === code);

export function setMain(subject) {
  const { code, name } = subject.dataset;
  let option = [...stage.querySelectorAll(".option")].find((one) => one.dataset.code === code);
  if (!option) {
    option = copyOf("picked");
    Object.assign(option.dataset, { code, name });
    option.querySelector("input").value = code;
    option.querySelector(".subject").replaceWith(subject.querySelector(".subject").cloneNode(true));
    find(".picked")?.remove();
    find(".options").prepend(option);
  }
  const radio = option.querySelector("input");
  radio.checked = true;
  radio.dispatchEvent(new Event("change", { bubbles: true }));
}

export function addComplement(subject) {
  const { code, name } = subject.dataset;
  if (!find(".complements") || chipFor(code) || code === main()?.dataset.code) return;
  const chip = copyOf("chip");
  Object.assign(chip.dataset, { code, name });
  chip.querySelector("input").value = code;
  chip.querySelector("span").textContent = `${code} ${name}`;
  find(".complements").append(chip);
  redraw();
}

export function dropComplement(chip) {
  chip?.remove();
  redraw();
}

export function toggleComplement(subject) {
  const chip = chipFor(subject.dataset.code);
  if (chip) dropComplement(chip);
  else addComplement(subject);
}

/** Selects the first of these as the main subject, and the others as complements. */
export function restore([first, ...others]) {
  if (!find(".options")) return;
  if (first) setMain(first);
  others.forEach(addComplement);
  redraw();
}

/** Equal for equal choices. */
export const fingerprint = () => [main(), ...complements()].map((subject) => subject?.dataset.code).join();

function redraw() {
  const code = main()?.dataset.code;
  chipFor(code)?.remove();
  find(".chosen")?.replaceChildren(code ?? "");
  for (const offer of stage.querySelectorAll(".offered")) offer.hidden = offer.dataset.code === code || !!chipFor(offer.dataset.code);
}

stage.addEventListener("change", ({ target }) => target.name === "main" && redraw());
