// The workbench's keyboard.

import * as choice from "./choice.js";
import { commands } from "./commands.js";
import { focusText } from "./flow.js";

const KEYS = {
  "/": "pickMain", "+": "pickComplement", "=": "pickComplement", "-": "drop", "?": "help",
  a: "pickArea", p: "skip", z: "undo", r: "askReviewer", m: "askComment", x: "close", c: "copy",
  t: "title", f: "facts", d: "requests", e: "passage", b: "search", o: "original", n: "number",
}; // prettier-ignore

const singleKeys = document.getElementById("single-keys");
singleKeys.checked = !localStorage["triagem-no-single-keys"];
singleKeys.onchange = () => (localStorage["triagem-no-single-keys"] = singleKeys.checked ? "" : "off");

function commandFor(event) {
  if (event.key === "Enter") return event.target.closest("a, button, summary") ? null : commands.confirm;
  if (!singleKeys.checked) return null;
  const suggestion = choice.inPlace(/^Numpad/.test(event.code) ? event.key : event.code.match(/^Digit(\d)/)?.[1]);
  if (suggestion && !KEYS[event.key]) return () => (event.shiftKey ? choice.toggleComplement : choice.setMain)(suggestion);
  return commands[KEYS[event.key.toLowerCase()]];
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target.matches("#remark textarea") && key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    target.form.requestSubmit();
  }
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (key === "Escape") return focusText();
  // Many Brazilian laptops type / and ? with AltGr, which Windows reports as Ctrl and Alt.
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (chord || target.matches('input:not([type="radio"]), textarea, select')) return;
  const command = commandFor(event);
  if (!command) return;
  event.preventDefault();
  // A key held down must not decide petitions that nobody has read.
  if (!event.repeat) command();
});
