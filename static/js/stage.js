// The place where the workbench shows one petition.

export const stage = document.getElementById("stage");

export const find = (selector) => stage.querySelector(selector);

export const copyOf = (template) => document.getElementById(template).content.firstElementChild.cloneNode(true);

/** Says what has just been done. */
export function say(what, about) {
  const line = document.getElementById("last");
  line.textContent = `${line.dataset[what]} ${about}`;
}
