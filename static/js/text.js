// Moving about the petition's text.

import { find, stage } from "./stage.js";

const MARGIN = 24;
const PARAGRAPH_GAP = 14; // Any more would show a sliver of the line above.
const MOST_MATCHES = 1000;
let matches = [];
let current = -1;

function scrollTo(target, margin) {
  const text = find(".text");
  showOriginal(false);
  text.scrollTop += target.getBoundingClientRect().top - text.getBoundingClientRect().top - margin;
}

export function jump(anchor) {
  const target = find(`[data-anchor="${anchor}"]`);
  if (target) scrollTo(target, PARAGRAPH_GAP);
}

/** Highlights the passages behind the suggestion in this place, or none. */
export function highlight(place) {
  find(".text")?.setAttribute("data-for", place ?? "");
}

export function nextPassage() {
  const text = find(".text");
  if (!text?.dataset.for) return;
  showOriginal(false);
  const passages = [...text.querySelectorAll(`.for-${text.dataset.for}`)];
  const below = text.getBoundingClientRect().top + 4 * MARGIN;
  const target = passages.find((passage) => passage.getBoundingClientRect().top > below) ?? passages[0];
  const before = text.scrollTop;
  if (target) scrollTo(target, 3 * MARGIN);
  if (target && text.scrollTop === before) scrollTo(passages[0], 3 * MARGIN);
}

/** Returns false if the original is of a kind that the browser cannot show. */
export function showOriginal(show = find(".original")?.hidden) {
  const frame = find(".original");
  if (!frame) return false;
  if (show && !frame.src) frame.src = frame.dataset.src;
  frame.hidden = !show;
  find(".text").hidden = show;
  return true;
}

/** Keeps the text's length, so that an offset in it is an offset in the page. */
const fold = (text) => text.replace(/[^\0-\x7f]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();

function rangesOf(wanted) {
  const ranges = [];
  for (const paragraph of wanted.length > 1 ? find(".text").children : []) {
    const folded = fold(paragraph.textContent);
    for (let at = folded.indexOf(wanted); at >= 0 && ranges.length < MOST_MATCHES; at = folded.indexOf(wanted, at + wanted.length)) {
      const range = new Range();
      range.setStart(...pointAt(paragraph, at));
      range.setEnd(...pointAt(paragraph, at + wanted.length));
      ranges.push(range);
    }
  }
  return ranges;
}

function pointAt(paragraph, offset) {
  const nodes = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (offset > nodes.nextNode().length) offset -= nodes.currentNode.length;
  return [nodes.currentNode, offset];
}

function goToMatch(step) {
  const count = find(".found");
  current = matches.length ? (current + step + matches.length) % matches.length : -1;
  CSS.highlights?.set("current", new Highlight(...matches.slice(current, current + 1)));
  count.textContent = matches.length ? `${current + 1}/${matches.length}` : find(".find").value.length > 1 ? count.dataset.none : "";
  if (matches.length) scrollTo(matches[current], 5 * MARGIN);
}

stage.addEventListener("input", ({ target }) => {
  if (!target.matches(".find")) return;
  [matches, current] = [rangesOf(fold(target.value.trim())), -1];
  CSS.highlights?.set("found", new Highlight(...matches));
  goToMatch(1);
});

stage.addEventListener("keydown", ({ target, key, shiftKey }) => {
  if (key === "Enter" && target.matches(".find") && target.value) goToMatch(shiftKey ? -1 : 1);
});

stage.addEventListener("change", ({ target }) => {
  if (target.name === "main") highlight(target.closest(".option").dataset.place);
});
