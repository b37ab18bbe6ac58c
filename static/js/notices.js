// Messages that scripts show. Whatever they quote goes in as text.

import { Refusal, words } from "./http.js";

export function notice(text, kind, link) {
  const element = Object.assign(document.createElement("p"), { className: `notice ${kind}`, textContent: text });
  if (link) element.append(" ", Object.assign(document.createElement("a"), link));
  return element;
}

/** Stays until it is dismissed, or until another with the same `id` takes its place. */
export function toast(text, kind, { id, link } = {}) {
  const element = notice(text, kind, link);
  const dismiss = Object.assign(document.createElement("button"), { className: "quiet", textContent: "×" });
  dismiss.ariaLabel = words.dismiss;
  dismiss.onclick = () => element.remove();
  element.append(dismiss);
  if (id) {
    clear(id);
    element.id = id;
  }
  document.getElementById("toasts").append(element);
}

export const clear = (id) => document.getElementById(id)?.remove();

export function report(error, offline = words.offline) {
  if (error.status === 401) {
    const href = `${words.signInUrl}?next=${encodeURIComponent(location.pathname + location.search)}`;
    toast(words.signedOut, "warning", { id: "connection", link: { href, textContent: words.signIn } });
  } else if (error instanceof Refusal) toast(error.message, "error", { id: "refusal" });
  else toast(offline, "warning", { id: "connection" });
}
