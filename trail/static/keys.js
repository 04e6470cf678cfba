// Single keys. A control answers to the keys in its `data-key`: the one in the focused claim (`data-item`) first, then
// the one in the focused row (`data-row`), then one that is in no row. parts/keys.html lists them.
"use strict";

(() => {
  const OFF = "trail-keys-off";
  const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";
  const MOVES = { j: ["[data-row]", 1], k: ["[data-row]", -1], n: ["[data-item]", 1], p: ["[data-item]", -1] };
  // Someone who believes that they are in a field types words, and words must decide nothing. So a key that decides
  // waits to see whether another follows, and once typing has been noticed no key is a command until it pauses.
  const NEXT_LETTER_MS = 400;
  const PAUSE_MS = 2000;
  const WAS_TYPING = "That looked like typing, so nothing was decided. Press e to give a reason, or Esc to use the keys.";
  let place = { path: null, row: 0 };
  let typingUntil = 0;
  let decision = null;

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  function focus(element) {
    element?.focus({ preventScroll: true });
    element?.scrollIntoView({ block: "nearest" });
  }

  function move(selector, step) {
    const stops = all(selector);
    const here = document.activeElement;
    const at = stops.indexOf(here.closest(selector));
    const next = stops.findIndex((stop) => here.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_FOLLOWING);
    focus(stops[at >= 0 ? at + step : Math.max(next, 0)]);
  }

  function controlFor(key) {
    const rows = all("[data-row]");
    const item = document.activeElement.closest("[data-item]");
    const row = document.activeElement.closest("[data-row]") ?? (rows.length === 1 ? rows[0] : null);
    const isThere = (one) => key === "?" || one.matches(TYPING) || one.checkVisibility();
    const controls = all("[data-key]").filter((one) => one.dataset.key.split(" ").includes(key) && isThere(one));
    return (
      controls.find((one) => item?.contains(one)) ??
      controls.find((one) => row?.contains(one) && !(item && one.closest("[data-item]"))) ??
      controls.find((one) => !one.closest("[data-row]"))
    );
  }

  function press(control) {
    if (control.matches(TYPING)) {
      control.closest("details")?.setAttribute("open", "");
      control.focus();
    } else if (control.matches("form[method=post] button")) {
      decision = setTimeout(() => { decision = null; control.click(); }, NEXT_LETTER_MS);
    } else control.click();
  }

  function noticeTyping() {
    typingUntil = Date.now() + PAUSE_MS;
    clearTimeout(decision);
    decision = null;
  }

  function stopTyping() {
    noticeTyping();
    typingUntil = 0;
  }

  document.addEventListener("pointerdown", stopTyping);

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" || key === "Tab") stopTyping();
    if (key === "Escape" && target.matches(TYPING)) {
      target.blur();
      return target.closest("[data-row]")?.focus();
    }
    const isForTheBrowser = event.metaKey || (event.ctrlKey !== event.altKey); // both at once is AltGr
    if (isForTheBrowser || localStorage.getItem(OFF)) return;
    if (target.matches(TYPING)) return key.length === 1 && noticeTyping();
    if (key === "Enter" ? !target.matches("[data-row]") : key.length > 1) return;
    // A key that is held down must not decide one candidate after another.
    if (event.repeat && !MOVES[key]) return;
    if (decision || Date.now() < typingUntil) {
      if (decision || controlFor(key)?.matches("button[name=verdict]")) showTrouble(WAS_TYPING);
      if (key === " " && target.matches("button")) event.preventDefault();
      return noticeTyping();
    }
    if (MOVES[key]) return move(...MOVES[key]);
    const control = controlFor(key);
    // A key that means nothing here is part of a word, but a space scrolls or ticks a box.
    if (!control) return key !== " " && noticeTyping();
    event.preventDefault();
    press(control);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.id !== "keys-off") return;
    if (target.checked) localStorage.setItem(OFF, "1");
    else localStorage.removeItem(OFF);
  });

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.boosted) place = { path: location.pathname, row: all("[data-row]").indexOf(detail.elt.closest("[data-row]")) };
  });

  // After a decision, the row that has taken the decided one's place is next.
  htmx.onLoad((content) => {
    if (!content.matches("body, main")) return;
    all("#keys-off").forEach((box) => (box.checked = Boolean(localStorage.getItem(OFF))));
    const rows = all("[data-row]");
    if (document.activeElement.matches(TYPING)) return;
    if (place.path === location.pathname && place.row >= 0) focus(rows[place.row] ?? rows.at(-1));
    else if (!location.hash) all("[data-autofocus] [data-row]")[0]?.focus({ preventScroll: true });
  });
})();
