// What a language model adds to the screens: an answer that is being written, a test under way, and the cost of an upload.
"use strict";

(() => {
  const PLAIN_TEXT = /\.(md|markdown|txt|rst|html?|eml|vtt|srt)$/i;
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  async function* lines(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let read; !(read = await reader.read()).done; ) {
      const pieces = (unfinished + read.value).split("\n");
      unfinished = pieces.pop();
      yield* pieces;
    }
  }

  // The built-in answer stands below meanwhile. At the end, the answer's record takes the place of both.
  async function write(section) {
    const { stream, then, token } = section.dataset;
    section.hidden = false;
    try {
      const response = await fetch(stream, { method: "POST", headers: { "X-CSRFToken": token } });
      if (!response.ok || response.redirected) throw new Error(response.statusText);
      for await (const line of lines(response)) section.querySelector("[data-stage]").textContent = JSON.parse(line).stage;
      if (section.isConnected) await htmx.ajax("GET", then, { source: section, target: "#main", select: "#main", swap: "outerHTML" });
    } catch {
      section.ariaBusy = "false";
      section.replaceChildren(element("p", { className: "quiet", textContent: "The written answer did not arrive. This is the built-in answer." }));
    }
  }

  htmx.onLoad((content) => content.querySelectorAll("[data-stream][hidden]").forEach(write));

  document.addEventListener("change", ({ target: providers }) => {
    if (!providers.dataset?.fills) return;
    providers.form.elements[providers.dataset.fills].value = providers.value;
    document.getElementById("provider-advice").textContent = providers.selectedOptions[0].dataset.advice ?? "";
  });

  // The last test's result goes at once, so that it is not taken for this one's.
  document.addEventListener("htmx:beforeSend", ({ detail: { elt, target, xhr } }) => {
    if (!elt.dataset.progress) return;
    const progress = element("p", { className: "notice", textContent: elt.dataset.progress });
    target.replaceChildren(progress);
    xhr.addEventListener("loadend", () => progress.remove());
  });

  document.addEventListener("chosen", ({ detail: files }) => {
    const estimate = document.getElementById("estimate");
    if (!estimate) return;
    const { tokens, characters, left } = estimate.dataset;
    const plain = files.filter(({ name }) => PLAIN_TEXT.test(name));
    const needed = Math.round((plain.reduce((sum, { size }) => sum + size, 0) * tokens) / characters);
    const said = [`The chosen ${plain.length < files.length ? "text " : ""}files would take about ${needed.toLocaleString("en")}.`];
    if (plain.length < files.length) said.push("The size of the others does not tell how much text they hold.");
    if (left && needed > Number(left)) said.push("The model would pause part of the way through.");
    estimate.textContent = plain.length ? said.join(" ") : "";
  });
})();
