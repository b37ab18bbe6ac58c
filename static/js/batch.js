// An administrator's bulk upload: opens a batch, sends its files a few at a time, and starts it.

import { form, note, noteFailure, onFiles } from "./dropzone.js";
import { Refusal, fields, pause, request, words } from "./http.js";

const FILES_AT_ONCE = 25;
const BYTES_AT_ONCE = 32 * 2 ** 20;
const TRIES = 60; // Two minutes, which outlasts a restart.

function* groups(files) {
  let group = [];
  let bytes = 0;
  for (const one of files) {
    if (group.length === FILES_AT_ONCE || (group.length && bytes + one.file.size > BYTES_AT_ONCE)) {
      yield group;
      [group, bytes] = [[], 0];
    }
    group.push(one);
    bytes += one.file.size;
  }
  yield group;
}

async function insist(url, body, tries = TRIES) {
  try {
    await request(url, body);
  } catch (error) {
    if (error instanceof Refusal || tries === 1) throw error;
    await pause(2000);
    await insist(url, body, tries - 1);
  }
}

/** A group that arrives twice is harmless: its files are counted as duplicates. */
function sendGroup(url, group) {
  const body = new FormData();
  for (const { path, file } of group) {
    body.append("path", path);
    body.append("file", file);
  }
  return insist(url, body);
}

onFiles(async (files, options, sent) => {
  const tops = [...new Set(files.map(({ path }) => path.split("/")[0]))];
  options.set("name", tops.length > 2 ? `${tops[0]} +${tops.length - 1}` : tops.join(", "));
  const { url } = await (await request(form.action, options)).json();
  for (const group of groups(files)) {
    try {
      await sendGroup(`${url}files/`, group);
    } catch (error) {
      noteFailure(group[0].path, error);
      return note("", options.get("name"), "", { href: url, textContent: words.open });
    }
    for (const { file } of group) sent(file.size);
  }
  await insist(`${url}act/`, fields({ action: "start" })).catch((error) => {
    if (error.status !== 409) throw error; // Otherwise it had started, and only the answer was lost.
  });
  setTimeout(() => location.assign(url));
});
