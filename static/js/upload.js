// A clerk's uploads: one request for each file, so that each is queued as soon as it arrives and fails alone.

import { form, note, noteFailure, onFiles } from "./dropzone.js";
import { request, words } from "./http.js";

onFiles(async (files, options, sent) => {
  if (options.get("number").trim() && files.length > 1) return note("", form.dataset.oneNumber, "error");
  for (const { path, file } of files) {
    options.set("file", file);
    try {
      const { created, url } = await (await request(form.action, options)).json();
      if (!created) note(path, form.dataset.duplicate, "", { href: url, textContent: words.open });
      if (options.get("number")) form.elements.number.value = "";
    } catch (error) {
      noteFailure(path, error);
    }
    sent(file.size);
    document.body.dispatchEvent(new Event("uploaded"));
  }
});
