// Decisions are written to this browser's storage first and removed once the server has them,
// so that neither a lost connection nor an expired session loses one. The server ignores repeats.

import { Refusal, request, words } from "./http.js";
import { clear, report, toast } from "./notices.js";

const PREFIX = `triagem-outbox-${words.person}-`;
const RETRY = 3000;
let sending = Promise.resolve();
let retry;

const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).sort();

/** The ids of the petitions that have something unsent. */
export const unsent = () => keys().map((key) => JSON.parse(localStorage[key]).id);

/** `entry` has the petition's `id`, `name` and `url`, and the `action` and `body` to post. */
export function send(entry) {
  localStorage[`${PREFIX}${Date.now()}-${entry.id}`] = JSON.stringify(entry);
  return flush();
}

/** Resolves once everything has been sent, or has to wait. */
export function flush() {
  return (sending = sending.then(sendAll));
}

async function sendAll() {
  clearTimeout(retry);
  for (const key of keys()) {
    const entry = JSON.parse(localStorage.getItem(key));
    if (!entry) continue; // Another tab sent it.
    try {
      await request(`${entry.url}${entry.action}/`, new URLSearchParams(entry.body), { keepalive: true });
      clear("connection");
      clear(key);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status === 401) {
        report(error, words.unsent);
        retry = setTimeout(flush, RETRY);
        return;
      }
      const options = { id: key, link: { href: entry.url, textContent: words.open } };
      toast(`${error.later ? words.waiting : words.notSaved}: ${entry.name}. ${error.message}`, error.later ? "warning" : "error", options);
      if (error.later) {
        clearTimeout(retry);
        retry = setTimeout(flush, 10 * RETRY);
        continue;
      }
    }
    localStorage.removeItem(key);
  }
}
