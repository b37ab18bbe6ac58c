// The dialog that finds a subject, by search or by browsing the tree.

import { fields, fragment } from "./http.js";
import { report } from "./notices.js";

const dialog = document.getElementById("picker");
const [title, input, results] = ["h2", "input", ".results"].map((selector) => dialog.querySelector(selector));
let url, onPick, aborter, loaded;

const options = () => [...results.querySelectorAll('[role="option"]')];
const selected = () => results.querySelector('[aria-selected="true"]');

/** `purpose` is main, complement or area. `picked` gets the chosen subject's element. */
export function pick(purpose, petitionUrl, picked) {
  [url, onPick] = [`${petitionUrl}picker/`, picked];
  title.textContent = title.dataset[purpose];
  results.replaceChildren();
  dialog.showModal();
  browse("");
}

function browse(under, cameFrom) {
  input.value = "";
  input.focus();
  load({ under }, cameFrom);
}

function load(query, code) {
  aborter?.abort();
  aborter = new AbortController();
  results.ariaBusy = true;
  loaded = fragment(`${url}?${fields(query)}`, undefined, { signal: aborter.signal }).then(
    (content) => {
      results.replaceChildren(content);
      results.ariaBusy = false;
      select(options().find((option) => option.dataset.code === code) ?? options()[0]);
    },
    (error) => {
      if (error.name === "AbortError") return;
      dialog.close();
      report(error);
    },
  );
}

function select(option) {
  selected()?.removeAttribute("aria-selected");
  input.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.setAttribute("aria-selected", "true");
  option?.scrollIntoView({ block: "nearest" });
}

function choose(option) {
  if (!option || option.ariaDisabled || !dialog.open) return;
  dialog.close();
  onPick(option);
}

function goUp() {
  const { up, under } = results.firstElementChild?.dataset ?? {};
  if (under) browse(up, under);
}

const KEYS = {
  ArrowDown: () => select(selected()?.nextElementSibling ?? options()[0]),
  ArrowUp: () => select(selected()?.previousElementSibling ?? options().at(-1)),
  ArrowRight: () => selected()?.querySelector("[data-into]") && browse(selected().dataset.code),
  ArrowLeft: goUp,
  Enter: () => choose(selected()),
};

input.addEventListener("input", () => load({ q: input.value }));

input.addEventListener("keydown", async (event) => {
  const movesCaret = event.key === "ArrowLeft" ? input.value : event.key === "ArrowRight" && input.selectionStart < input.value.length;
  if (!KEYS[event.key] || movesCaret) return;
  event.preventDefault();
  // A fast typist's key acts on the results of what was typed, not on those still shown.
  for (let awaited; awaited !== loaded; ) await (awaited = loaded);
  KEYS[event.key]();
});

results.addEventListener("click", ({ target }) => {
  const option = target.closest('[role="option"]');
  if (target.closest("[data-up-button]")) goUp();
  else if (target.closest("[data-into]")) browse(option.dataset.code);
  else choose(option);
});
