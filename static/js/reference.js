// The API's browsable reference.

const root = document.documentElement;
const chosen = root.dataset.theme;
const dark = chosen === "dark" || (chosen !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
root.classList.toggle("dark-mode", dark);

const domNode = document.getElementById("reference");
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, deepLinking: true, validatorUrl: null });
