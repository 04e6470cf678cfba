// Upload many files, or folders with their names, in parts. A name that exists is asked about and not stored.
"use strict";

(() => {
  const PART_FILES = 25;
  const PART_BYTES = 20 * 2 ** 20;
  const LITTER = /(^|\/)(\.|~\$|(thumbs\.db|desktop\.ini|__macosx)(\/|$))/i;
  let chosen = []; // each a `file` and its `path`
  let asked = []; // each also with the `form` and the fields that it was sent with
  let isSending = false;
  let isListBehind = false; // something was uploaded after the list was last asked for

  const byId = (id) => document.getElementById(id);
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

  function choose(found) {
    const { folder } = byId("upload").elements;
    const tops = new Set(found.map(({ path }) => (path.includes("/") ? path.split("/")[0] : "")));
    const [top] = tops.size === 1 ? tops : [""];
    // One folder's own name goes in the field, where it can be changed or dropped.
    if (top || folder.value === folder.dataset.filled) folder.value = folder.dataset.filled = top;
    chosen = found.map(({ file, path }) => ({ file, path: top ? path.slice(top.length + 1) : path })).filter(({ path }) => !LITTER.test(path));
    const names = chosen.slice(0, 3).map(({ path }) => path).join(", ") + (chosen.length > 3 ? ", …" : "");
    byId("chosen").textContent = chosen.length ? `${counted(chosen.length, "file")}: ${names}` : "";
    document.dispatchEvent(new CustomEvent("chosen", { detail: chosen.map(({ file }) => file) }));
    if (!chosen.length && found.length) showTrouble("Those are all hidden or temporary files, which Trail leaves out.");
  }

  async function filesIn(entry) {
    if (entry.isFile) return [{ file: await new Promise((done, fail) => entry.file(done, fail)), path: entry.fullPath.slice(1) }];
    const reader = entry.createReader();
    const found = [];
    // A folder is read a hundred entries at a time.
    for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
      for (const inner of some) if (!LITTER.test(inner.name)) found.push(...(await filesIn(inner)));
    }
    return found;
  }

  function* parts(items) {
    let part = [];
    let bytes = 0;
    for (const item of items) {
      if (part.length && (part.length === PART_FILES || bytes + item.file.size > PART_BYTES)) {
        yield part;
        [part, bytes] = [[], 0];
      }
      part.push(item);
      bytes += item.file.size;
    }
    if (part.length) yield part;
  }

  async function post(form, fields, part) {
    const body = new FormData();
    for (const [name, value] of fields) body.append(name, value);
    for (const { file, path } of form.id === "upload" ? part : []) {
      body.append("files", file, "file");
      body.append("paths", path);
    }
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json", "HX-Request": "true" } }).catch(() => null);
    if (response && leftTheWiki(response.url)) throw new Error(SIGNED_OUT);
    if (!response?.ok) throw new Error(causeOf(response?.status ?? 0, await response?.text()));
    return response.json();
  }

  // Returns the items that were not sent.
  async function send(form, fields, items) {
    const limit = Number(byId("upload").dataset.maxBytes);
    const refusals = items.filter(({ file }) => file.size > limit).map(({ path }) => `${path} is larger than ${limit / 2 ** 20} MB, the most that one file may hold.`);
    const unsent = new Set(items.filter(({ file }) => file.size <= limit));
    const bar = Object.assign(byId("sending"), { hidden: false, max: unsent.size, value: 0 });
    let [queued, unchanged] = [0, 0];
    isSending = true;
    clearTrouble();
    try {
      for (const part of parts([...unsent])) {
        const receipt = await post(form, fields, part);
        part.forEach((item) => unsent.delete(item));
        queued += receipt.queued;
        unchanged += receipt.unchanged;
        refusals.push(...receipt.refusals);
        asked.push(...receipt.questions.map((question) => ({ ...question, ...part[question.file], form, fields })));
        bar.value += part.length;
        isListBehind = true;
        htmx.trigger("#sources", "uploaded");
      }
    } catch (error) {
      showTrouble(error.message);
    }
    [isSending, bar.hidden] = [false, true];
    byId("receipt").append(
      ...(queued ? [notice("success", `Uploaded ${counted(queued, "file")}.`)] : []),
      ...(unchanged ? [notice("info", `${counted(unchanged, "file")} ${unchanged === 1 ? "is" : "are"} unchanged since the last upload.`)] : []),
      ...refusals.map((cause) => notice("error", cause)),
    );
    return [...unsent];
  }

  function ask() {
    const rows = asked.map(({ name, source }) => {
      const row = Object.assign(document.createElement("label"), { className: "option" });
      row.append(Object.assign(document.createElement("input"), { type: "checkbox", checked: true }), name === source ? name : `${name}, like ${source}`);
      return row;
    });
    byId("question").querySelector(".picks").replaceChildren(...rows);
    byId("question").hidden = !rows.length;
    byId("question").focus();
  }

  async function answer(existing) {
    const boxes = byId("question").querySelectorAll("input");
    const ticked = asked.filter((_, at) => boxes[at].checked);
    // They may be sent in different parts, so the server cannot always see this.
    const twice = ticked.find((item, at) => ticked.findIndex(({ source }) => source === item.source) < at);
    if (twice && existing === "revision") return showTrouble(`Only one file can be the next revision of ${twice.source}. Untick the others.`);
    asked = asked.filter((item) => !ticked.includes(item));
    for (const fields of new Set(existing ? ticked.map((item) => item.fields) : [])) {
      const items = ticked.filter((item) => item.fields === fields);
      asked.push(...(await send(items[0].form, [...fields, ["existing", existing]], items)));
    }
    ask();
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches("#upload, #paste")) return;
    event.preventDefault();
    if (isSending) return;
    const fields = [...new FormData(form)].filter(([name]) => name !== "files");
    byId("receipt").replaceChildren();
    const unsent = await send(form, fields, form.id === "upload" ? chosen : [{ file: new Blob(), path: "" }]);
    if (!unsent.length) form.reset();
    if (form.id === "upload") {
      chosen = unsent;
      byId("chosen").textContent = unsent.length ? `${counted(unsent.length, "file")} still to send` : "";
    }
    ask();
  });

  document.addEventListener("htmx:beforeSend", ({ target }) => {
    if (target.id === "sources") isListBehind = false;
  });

  // A newer refresh waits behind this one, and would be lost with the element. Aborting instead logs an error.
  document.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
    if (target.id === "sources" && isListBehind) detail.shouldSwap = false;
  });

  document.addEventListener("click", ({ target }) => {
    if (target.matches("#question button") && !isSending) answer(target.value);
  });

  document.addEventListener("change", ({ target }) => {
    if (target.matches("#upload [type=file]")) choose([...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, async (event) => {
      if (!byId("upload") || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("upload").classList.toggle("dragging", type === "dragover");
      if (type !== "drop") return;
      // The items must all be taken before the first wait.
      const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
      try {
        choose((await Promise.all(items.map(([entry, file]) => (entry ? filesIn(entry) : [{ file, path: file.name }])))).flat());
      } catch (error) {
        showTrouble(`Some of those files could not be read, so none was taken: ${error.message}`);
      }
    });
  }

  addEventListener("beforeunload", (event) => {
    if (isSending || (asked.length && byId("question"))) event.preventDefault();
  });
})();
