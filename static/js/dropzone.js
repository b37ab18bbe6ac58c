// Files chosen in the upload form or dropped anywhere on its page, folders included.

import { Refusal } from "./http.js";
import { notice } from "./notices.js";

export const form = document.getElementById("upload");
const notes = document.getElementById("upload-notes");
const bar = form.querySelector("progress");

export function note(name, text, kind, link) {
  notes.append(notice(name ? `${name}: ${text}` : text, kind, link));
}

export function noteFailure(name, error) {
  note(name, error instanceof Refusal ? error.message : form.dataset.failed, "error");
}

/** Calls `send` with each choice of [{path, file}], and with a function to tell it of bytes sent. */
export function onFiles(send) {
  let queue = Promise.resolve();
  let choices = 0;

  function take(chosen) {
    if (!choices) {
      notes.replaceChildren();
      Object.assign(bar, { hidden: false, value: 0, max: 1 });
    }
    const files = chosen.filter(({ file }) => !file.name.startsWith("~$") && !file.name.startsWith("."));
    const fitting = files.filter(({ file }) => file.size <= Number(form.dataset.limit));
    for (const { path } of files.filter((one) => !fitting.includes(one))) note(path, form.dataset.tooLarge, "error");
    bar.max += fitting.reduce((sum, { file }) => sum + file.size, 0);
    // Read now, so that ticking or unticking "sealed" for the next files does not reach these.
    const options = new FormData(form);
    options.delete("file");
    choices += 1;
    queue = queue
      .then(() => fitting.length && send(fitting, options, (bytes) => (bar.value += bytes)))
      .catch((error) => noteFailure("", error))
      .finally(() => (bar.hidden = !--choices));
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    take([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    target.value = "";
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dragging"));
  addEventListener("drop", async (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      const file = item.getAsFile();
      return entry?.isDirectory ? filesUnder(entry) : { path: file.name, file };
    });
    take((await Promise.all(found)).flat());
  });
  addEventListener("beforeunload", (event) => choices && event.preventDefault());
}

async function filesUnder(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader();
  const files = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of some) files.push(...(await filesUnder(child)));
  }
  return files;
}
