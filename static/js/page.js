// What every signed-in page does.

import { clear, report } from "./notices.js";
import { flush } from "./outbox.js";

flush();

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) clear("connection");
  else if (detail.xhr.status === 401) location.reload();
});
document.addEventListener("htmx:sendError", (event) => report(event));

document.addEventListener("change", ({ target }) => {
  if (target.type !== "search") target.closest("form[data-submit-on-change]")?.requestSubmit();
});

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(event.target)) menu.open = false;
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
});
