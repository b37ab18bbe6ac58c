// Requests to Triagem's own pages.

export const words = document.body.dataset;

/** The server said no, and why. */
export class Refusal extends Error {
  constructor(status, { detail, later }) {
    super(detail);
    Object.assign(this, { status, later });
  }
}

/** GETs `url`, or POSTs `body` to it. Throws a Refusal for 4xx, and another error if it is worth retrying. */
export async function request(url, body, options = {}) {
  const token = document.cookie.match(/(?:^|; )triagem_csrf=([^;]*)/)?.[1] ?? "";
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { Accept: "application/json", "X-CSRFToken": token, "X-Person": words.person },
    body,
    ...options,
  });
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.ok) return response;
  throw new Refusal(response.status, await response.json().catch(() => ({ detail: response.statusText })));
}

export async function fragment(url, body, options) {
  const template = document.createElement("template");
  template.innerHTML = await (await request(url, body, options)).text();
  return document.adoptNode(template.content);
}

/** Like URLSearchParams, but an array repeats its parameter. */
export function fields(values) {
  return new URLSearchParams(Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one])));
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
