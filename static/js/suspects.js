// The queue of labels in doubt: one key answers and moves on, and an answer can be changed.

import { request } from "./http.js";
import { notice, report } from "./notices.js";

const questions = [...document.querySelectorAll(".question")];
const stops = [...questions, ...document.querySelectorAll("#onwards")];
const STEPS = { ArrowDown: 1, ArrowUp: -1 };
let sending = Promise.resolve();

function goTo(stop) {
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: "nearest" });
}

function count(name, change) {
  const figure = document.getElementById(name);
  figure.textContent = Number(figure.textContent) + change;
}

async function send(question, answer) {
  const before = question.querySelector('[aria-pressed="true"]');
  if (before === answer) return;
  question.querySelector(".notice")?.remove();
  try {
    await request(question.action, new URLSearchParams(new FormData(question, answer)));
  } catch (error) {
    question.lastElementChild.append(notice(document.body.dataset.notSaved, "error"));
    return report(error, document.body.dataset.notSaved);
  }
  question.elements.revision.value++;
  if (before) before.ariaPressed = "false";
  answer.ariaPressed = "true";
  count(before?.dataset.count ?? "waiting", -1);
  count(answer.dataset.count, 1);
}

for (const [at, question] of questions.entries()) {
  question.addEventListener("submit", (event) => {
    event.preventDefault();
    sending = sending.then(() => send(question, event.submitter));
    goTo(stops[at + 1]);
  });
}

document.getElementById("onwards")?.addEventListener("click", async (event) => {
  event.preventDefault();
  await sending;
  location.assign(event.target.href);
});

// The keys act only while the focus is in the queue.
document.addEventListener("keydown", (event) => {
  const at = stops.findIndex((stop) => stop.contains(event.target));
  if (at < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = [...stops[at].querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === event.key.toLowerCase());
  if (!control && !STEPS[event.key]) return;
  event.preventDefault();
  if (!control) goTo(stops[at + STEPS[event.key]]);
  else if (!event.repeat) control.click(); // A key held down must not answer what nobody has read.
});

// With nothing on the page to lose, show what a search found as soon as it ends.
document.addEventListener("htmx:afterSettle", () => questions.length || document.querySelector("[data-found]")?.click());

questions[0]?.focus({ preventScroll: true });
