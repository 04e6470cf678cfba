// What every screen shares: messages, failed requests, and the search box. Listeners sit on the document,
// because a form that htmx sends replaces the whole body.
"use strict";

const MESSAGE_SECONDS = 12;
const CAUSES = {
  0: "Trail could not be reached. Check the connection and try again.",
  403: "That was refused: your role does not allow it, or the form has expired. Reload and try again.",
  404: "That is no longer there. Reload to see what has changed.",
  410: "This organisation has been deleted. Reload to see how it can be restored.",
  413: "That is more than one request may hold.",
  429: "There have been too many requests. Wait a moment and try again.",
};
const SIGNED_OUT = "You have been signed out. Sign in again in another tab, then send this again.";

function notice(level, text) {
  const element = Object.assign(document.createElement("div"), { className: `notice ${level}` });
  element.append(Object.assign(document.createElement("span"), { textContent: text }));
  return element;
}

function showTrouble(cause) {
  const trouble = notice("error", cause);
  const close = Object.assign(document.createElement("button"), { className: "plain close", ariaLabel: "Dismiss" });
  trouble.setAttribute("role", "alert");
  trouble.dataset.trouble = "";
  trouble.append(close);
  document.getElementById("messages").replaceChildren(trouble, document.getElementById("prompt"));
}

// What went wrong with one try says nothing of the next.
function clearTrouble() {
  document.querySelector("[data-trouble]")?.remove();
}

function causeOf(status, text) {
  return status === 422 ? text : CAUSES[status] ?? `The server failed (error ${status}). What you typed is still here.`;
}

function leftTheWiki(address) {
  return !new URL(address).pathname.startsWith("/t/");
}

document.addEventListener("htmx:responseError", ({ detail }) => showTrouble(causeOf(detail.xhr.status, detail.xhr.responseText)));
document.addEventListener("htmx:sendError", () => showTrouble(CAUSES[0]));

document.addEventListener("htmx:beforeSend", ({ detail }) => detail.requestConfig.verb === "post" && clearTrouble());

// Signing in again, as in another tab, replaces the token that this screen's forms were given.
document.addEventListener("submit", ({ target }) => {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  const field = target.querySelector("[name=csrfmiddlewaretoken]");
  if (token && field) field.value = token;
}, { capture: true });

document.addEventListener("htmx:beforeRequest", (event) => {
  // A second press must not send a decision twice.
  if (event.detail.boosted && document.querySelector("form.htmx-request")) event.preventDefault();
});

document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (leftTheWiki(event.detail.xhr.responseURL)) {
    event.preventDefault();
    showTrouble(SIGNED_OUT);
  }
});

document.addEventListener("htmx:beforeHistoryUpdate", ({ detail }) => {
  if (new URL(detail.history.path, location).pathname === location.pathname) detail.history.type = "replace";
  else scrollTo(0, 0);
});

htmx.onLoad((content) => {
  for (const message of content.querySelectorAll("#messages .notice:not(.error):not(:has(form))")) {
    setTimeout(() => message.remove(), MESSAGE_SECONDS * 1000);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches(".notice .close")) target.closest(".notice").remove();
  if (target.matches("[data-print]")) print();
});

document.addEventListener("keydown", (event) => {
  const finder = event.target.closest(".finder");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!finder || !step) return;
  const stops = [...finder.querySelectorAll("input[type=search], a, button")];
  stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  event.preventDefault();
});
