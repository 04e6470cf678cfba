// Single keys. A control answers to the keys in its `data-key`: the one in the focused claim (`data-item`) first, then
// the one in the focused row (`data-row`), then one that is in no row. parts/keys.html lists them.
"use strict";

(() => {
  const OFF = "trail-keys-off";
  const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [type=file])";
  const MOVES = { j: ["[data-row]", 1], k: ["[data-row]", -1], n: ["[data-item]", 1], p: ["[data-item]", -1] };
  // Someone who believes that they are in a field types words, spaces and Enter, at any speed. So a key only chooses a
  // button that decides, and Ctrl+Enter, which is in no text, presses it.
  const SEND = navigator.platform.startsWith("Mac") ? "⌘+Enter" : "Ctrl+Enter";
  const DECIDES = "form[method=post] button";
  const WAS_TYPING = "That looked like typing, so nothing is chosen. Press Esc to use the keys again.";
  let place = { path: null, row: 0 };
  let hasStrayed = false; // A key that means nothing was pressed, so those after it may be letters of a word too.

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

  function prompt(level, text) {
    document.getElementById("prompt")?.replaceChildren(...(text ? [notice(level, text)] : []));
  }

  function choose(button) {
    all(".chosen").forEach((one) => one.classList.remove("chosen"));
    button?.classList.add("chosen");
    prompt("info", button && `${button.textContent.trim()}? ${SEND} confirms, and Esc cancels.`);
  }

  function startOver() {
    hasStrayed = false;
    choose(null);
  }

  function press(control) {
    if (control.matches(TYPING)) {
      control.closest("details")?.setAttribute("open", "");
      control.focus();
    } else if (!control.matches(DECIDES)) control.click();
    else if (hasStrayed) prompt("warning", WAS_TYPING);
    else choose(control);
  }

  document.addEventListener("click", ({ isTrusted }) => isTrusted && startOver());

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const chosen = document.querySelector(".chosen");
    if (key === "Enter" && (event.ctrlKey || event.metaKey) && chosen) {
      event.preventDefault();
      startOver();
      return chosen.click();
    }
    if (key === "Escape" || key === "Tab") startOver();
    if (key === "Escape" && target.matches(TYPING)) {
      target.blur();
      return target.closest("[data-row]")?.focus();
    }
    const isForTheBrowser = event.metaKey || (event.ctrlKey !== event.altKey); // both at once is AltGr
    if (isForTheBrowser || target.matches(TYPING)) return;
    // Tab leads from a reason to a button, which the next space between two words would press.
    if (key.length === 1 && key !== " " && target.matches(DECIDES)) {
      target.blur();
      target.closest("[data-row]")?.focus();
    }
    if (localStorage.getItem(OFF) || (key === "Enter" ? !target.matches("[data-row]") : key.length > 1)) return;
    const control = controlFor(key);
    if (!(control?.matches(TYPING) && control.form === chosen?.form)) choose(null); // Only its reason leaves it chosen.
    if (MOVES[key]) return move(...MOVES[key]);
    if (control) {
      event.preventDefault();
      press(control);
    } else if (key !== " ") hasStrayed = true; // A space scrolls, or ticks a box.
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
