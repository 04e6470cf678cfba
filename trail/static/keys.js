// Single keys. A control with `data-key` answers to that key: the one in the focused claim (`data-item`) first, then
// the one in the focused row (`data-row`), then one that is in no row. parts/keys.html lists them.
"use strict";

(() => {
  const OFF = "trail-keys-off";
  const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";
  const MOVES = { j: ["[data-row]", 1], k: ["[data-row]", -1], n: ["[data-item]", 1], p: ["[data-item]", -1] };
  let place = { path: null, row: 0 };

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
    const here = document.activeElement;
    const controls = all("[data-key]").filter((one) => one.dataset.key === key && (key === "?" || one.checkVisibility()));
    const inside = (selector) => controls.find((one) => here.closest(selector)?.contains(one));
    return inside("[data-item]") ?? inside("[data-row]") ?? controls.find((one) => !one.closest("[data-row]"));
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" && target.matches(TYPING)) {
      target.blur();
      return target.closest("[data-row]")?.focus();
    }
    const isForTheBrowser = event.metaKey || (event.ctrlKey !== event.altKey); // both at once is AltGr
    if (isForTheBrowser || target.matches(TYPING) || localStorage.getItem(OFF)) return;
    if (key === "Enter" && !target.matches("[data-row]")) return;
    if (MOVES[key]) return move(...MOVES[key]);
    // A key that is held down must not decide one candidate after another.
    const control = event.repeat ? null : controlFor(key);
    if (!control) return;
    event.preventDefault();
    if (control.matches(TYPING)) control.focus();
    else control.click();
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
    if (place.path === location.pathname && place.row >= 0) focus(rows[place.row] ?? rows.at(-1));
    else if (!location.hash && !document.activeElement.matches(TYPING)) all("[data-autofocus] [data-row]")[0]?.focus({ preventScroll: true });
  });
})();
