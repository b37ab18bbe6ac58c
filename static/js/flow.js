// The run of petitions. The next one is claimed and loaded while this one is read, so moving on waits for nothing.

import * as choice from "./choice.js";
import { Refusal, fields, fragment, pause, request } from "./http.js";
import { clear, report } from "./notices.js";
import * as outbox from "./outbox.js";
import { copyOf, find, say, stage } from "./stage.js";
import { jump } from "./text.js";

const POLL = 1500;
const RENEW = 120_000;
const selection = document.getElementById("selection");
const filters = Object.fromEntries([...new FormData(selection)].filter(([, value]) => value));
const undoButton = document.querySelector('[data-do="undo"]');

const ahead = [];
const done = [];
let fetching = Promise.resolve();
let shownAt, poll;
let turn = 0; // Rises whenever the stage changes, so that a late answer for an earlier one is dropped.

/** The data of the petition on the stage, if there is one. */
export const petition = () => find(".case[data-id]")?.dataset;

export const decidable = () => petition()?.decidable !== undefined;

/** Whether the person has changed the selection that the petition opened with. */
export const touched = () => petition().asShown !== choice.fingerprint();

const onHand = () => [petition(), ...ahead.map((one) => one.dataset)].filter(Boolean).map(({ id }) => id);

const hold = (ids, options) => request(selection.dataset.hold, fields(ids), options);

function show(element) {
  turn += 1;
  clearTimeout(poll);
  clear("refusal");
  if (element !== stage.firstElementChild) stage.replaceChildren(element);
  const { url, left, state } = element.dataset;
  if (left) document.getElementById("left").textContent = left;
  history.replaceState(null, "", (url ?? selection.action) + location.search);
  if (!url) return;
  shownAt = performance.now();
  choice.restore(find(".standing")?.content.children ?? []);
  element.dataset.asShown ??= choice.fingerprint();
  jump("title");
  focusText();
  if (["queued", "processing"].includes(state)) poll = setTimeout(refreshUnlessTyping, POLL);
}

function refreshUnlessTyping() {
  if (document.activeElement.matches("input, textarea")) poll = setTimeout(refreshUnlessTyping, POLL);
  else refresh();
}

export const focusText = () => find(".text")?.focus({ preventScroll: true });

/** Claims one more petition, unless one is waiting already. Resolves to the empty queue's page if there is none. */
function fetchAhead() {
  const claim = async () => {
    if (ahead.length) return null;
    const besides = [...onHand(), ...outbox.unsent()];
    const element = (await fragment(selection.dataset.next, fields({ ...filters, besides }))).firstElementChild;
    if (!element.dataset.id) return element;
    if (!onHand().includes(element.dataset.id)) ahead.push(element);
    return null;
  };
  return (fetching = fetching.then(claim, claim));
}

/** After the paint, so that the work for the next petition never delays this one. */
const prefetch = () => requestAnimationFrame(() => setTimeout(() => fetchAhead().catch(() => {})));

export async function next() {
  if (!ahead.length) {
    if (petition()) show(copyOf("loading"));
    const mine = ++turn;
    const empty = await outbox.flush().then(fetchAhead).then(
      (page) => (outbox.unsent().length || clear("connection"), page),
      (error) => report(error),
    );
    if (mine !== turn) return;
    if (!ahead.length) {
      if (empty && !empty.isEqualNode(stage.firstElementChild)) show(empty);
      clearTimeout(poll);
      poll = setTimeout(next, POLL);
      return;
    }
  }
  show(ahead.shift());
  prefetch();
}

/** Sends a decision, a skip, a closing or a request for a reviewer, and moves on without waiting. */
export function act(action, body = new URLSearchParams()) {
  const { id, url, name, revision, state, referral } = petition();
  body.set("revision", revision);
  body.set("seconds", ((performance.now() - shownAt) / 1000).toFixed(1));
  outbox.send({ id, url, name, action, body: body.toString() });
  say(action, action === "decide" ? `${choice.main().dataset.code} · ${name}` : name);
  // A second opinion or an adjudication is final: undoing it would also wipe out what came before.
  if (action === "skip" || (state === "ready" && !referral)) done.push({ url, name, action, revision: Number(revision) + 1 });
  else done.length = 0;
  undoButton.disabled = !done.length;
  next();
}

export async function undo() {
  const last = done.pop();
  if (!last) return;
  undoButton.disabled = !done.length;
  const leaving = find(".case[data-id]");
  if (leaving) ahead.unshift(leaving);
  show(copyOf("loading"));
  try {
    await outbox.flush();
    if (last.action !== "skip") await request(`${last.url}reopen/`, fields({ revision: last.revision, only_own: true }));
    show((await fragment(`${last.url}case/`)).firstElementChild);
    say("undo", last.name);
    hold({ hold: onHand() }).catch(report);
  } catch (error) {
    if (!(error instanceof Refusal)) done.push(last);
    undoButton.disabled = !done.length;
    await next();
    report(error);
  }
}

/** Draws the petition again. With a `root`, or a blank one, it is ranked anew and so loses its selection. */
export async function refresh(root) {
  const [mine, before, scrolled, started] = [turn, petition(), find(".text")?.scrollTop, shownAt];
  if (!before) return;
  const kept = [root === undefined && touched() ? choice.main() : null, ...choice.complements()];
  try {
    const element = (await fragment(`${before.url}case/?${fields({ root: root ?? before.root })}`)).firstElementChild;
    if (mine !== turn) return;
    show(element);
    if (element.dataset.revision === before.revision) choice.restore(kept);
    if (scrolled !== undefined) [find(".text").scrollTop, shownAt] = [scrolled, started];
  } catch (error) {
    if (error.status === 404) return next(); // Sealing it may have put it out of sight.
    report(error);
    await pause(POLL);
    if (mine === turn && !(error instanceof Refusal)) refresh(root);
  }
}

if (petition()) {
  show(stage.firstElementChild);
  hold({ hold: onHand() }).then(() => decidable() && petition().state === "ready" && prefetch(), report);
} else next();

setInterval(() => document.hidden || hold({ hold: onHand() }).catch(() => {}), RENEW);
addEventListener("pagehide", () => hold({ release: onHand() }, { keepalive: true }).catch(() => {}));
