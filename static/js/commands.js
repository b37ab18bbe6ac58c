// What the workbench can be told to do, by a key or by a button with data-do.

import * as choice from "./choice.js";
import { act, decidable, focusText, next, petition, refresh, touched, undo } from "./flow.js";
import { fields, request } from "./http.js";
import { report } from "./notices.js";
import { pick } from "./picker.js";
import { find, say, stage } from "./stage.js";
import { jump, nextPassage, showOriginal } from "./text.js";

const ifDecidable = (command) => (source) => decidable() && command(source);
const ifShown = (command) => (source) => petition() && command(source);

/** Opens a dialog, and calls `then` with its form's data if it is submitted. */
function ask(id, then) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector("form");
  form.reset();
  form.onsubmit = () => {
    dialog.close();
    then(new URLSearchParams(new FormData(form)));
  };
  dialog.showModal();
}

function askRemark(purpose, then) {
  const title = document.getElementById("remark-title");
  title.textContent = title.dataset[purpose];
  ask("remark", then);
}

function copy() {
  const code = choice.main()?.querySelector(".code");
  if (!code) return;
  // The clipboard API is missing on plain HTTP, which is how many courts serve their own network.
  getSelection().selectAllChildren(code);
  document.addEventListener("copy", (event) => (event.clipboardData.setData("text/plain", code.textContent), event.preventDefault()), { once: true });
  if (document.execCommand("copy")) say("copy", code.textContent);
  getSelection().removeAllRanges();
}

async function remove() {
  const { url, name } = petition();
  await request(`${url}delete/`, fields({}));
  say("delete", name);
  next();
}

export const commands = {
  confirm: ifShown(() => {
    // On a settled petition that was only being looked at, Enter changes nothing.
    const settled = petition().state === "decided" && !petition().referral;
    if (!decidable() || (settled && !touched())) next();
    else if (choice.main()) act("decide", new URLSearchParams(new FormData(find(".choice"))));
    else commands.pickMain();
  }),
  next,
  undo,
  copy,
  skip: ifDecidable(() => act("skip")),
  close: ifDecidable(() => act("close")),
  askReviewer: () => find('[data-do="askReviewer"]') && askRemark("escalate", (body) => act("escalate", body)),
  askComment: ifShown(() => askRemark("comment", (body) => request(`${petition().url}comment/`, body).then(() => refresh(), report))),
  askDelete: () => ask("deletion", () => remove().catch(report)),
  pickMain: ifDecidable(() => pick("main", petition().url, choice.setMain)),
  pickComplement: ifDecidable(() => pick("complement", petition().url, choice.addComplement)),
  pickArea: () => find(".options") && pick("area", petition().url, (subject) => refresh(subject.dataset.code)),
  everyArea: () => refresh(""),
  takeListed: choice.setMain,
  addOffered: choice.addComplement,
  drop: (button) => choice.dropComplement(button?.closest(".chip") ?? choice.complements().at(-1)),
  title: () => jump("title"),
  facts: () => jump("facts"),
  requests: () => jump("requests"),
  passage: nextPassage,
  original: () => showOriginal() || find(".menu a[download]")?.click(),
  search: () => find(".find")?.select(),
  number: () => find('[name="number"]')?.select(),
  help: () => document.getElementById("help").showModal(),
};

document.addEventListener("click", (event) => {
  event.target.closest("[data-dismiss]:not(body)")?.closest("dialog").close();
  const source = event.target.closest("[data-do]");
  if (!source) return;
  event.preventDefault();
  focusText(); // So that Enter confirms next, instead of pressing this button again.
  commands[source.dataset.do](source);
});

stage.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (!form.dataset.then) return;
  request(form.action, new URLSearchParams(new FormData(form))).then(() => (form.dataset.then === "next" ? next() : refresh()), report);
});
