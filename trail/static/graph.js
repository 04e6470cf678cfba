// Draws the whole wiki's graph on a canvas. layout.js places the pages.
"use strict";

(async () => {
  const MAX_LABELS = 40;
  const MAX_LINKS = 2500; // in view at once. Past that they are a haze, and cost more than a frame to draw
  const MANY_PAGES = 500; // from here on, links are left out while the view moves
  const canvas = document.getElementById("graph");
  const pen = canvas.getContext("2d");
  const response = await fetch(canvas.dataset.source).catch(() => null);
  if (!response?.ok || response.redirected) return showTrouble(response?.ok ? SIGNED_OUT : causeOf(response?.status ?? 0));
  const { nodes, links } = await response.json();

  for (const node of nodes) Object.assign(node, { x: 0, y: 0, radius: node.backlinks ? 3 + Math.sqrt(node.backlinks) * 1.4 : 7, near: new Set([node]) });
  const pairs = links.filter(([a, b]) => !nodes[a].near.has(nodes[b]) && nodes[a].near.add(nodes[b]) && nodes[b].near.add(nodes[a]));
  // Links between small pages say the most about the shape, so those of hubs are the first to be left out.
  const edges = d3.sort(pairs.map(([a, b]) => [nodes[a], nodes[b]]), ([a, b]) => Math.min(a.near.size, b.near.size));
  const largestFirst = d3.sort(nodes, (node) => -node.backlinks);
  const kinds = d3.group(nodes, (node) => (!node.backlinks ? "orphan" : node.is_topic ? "topic" : "document"));
  const focused = nodes.find(({ slug }) => slug === canvas.dataset.focus);

  let view = d3.zoomIdentity;
  let [pointed, found, isMoved, isMoving, frame] = [null, null, false, false, 0];
  const zoom = d3.zoom().scaleExtent([0.05, 8]).on("zoom", ({ transform, sourceEvent }) => {
    view = transform;
    isMoving = Boolean(sourceEvent);
    isMoved ||= isMoving;
    redraw();
  }).on("end", () => {
    isMoving = false;
    redraw();
  });
  const surface = d3.select(canvas).call(zoom);

  function redraw() {
    frame ||= requestAnimationFrame(draw);
  }

  function draw() {
    frame = 0;
    const { clientWidth: width, clientHeight: height } = canvas;
    const style = getComputedStyle(canvas);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const centre = pointed ?? (found ? null : focused);
    const lit = centre?.near ?? found;
    const size = (node) => node.radius * Math.min(Math.max(view.k, 0.28), 1.5);
    for (const node of nodes) {
      [node.left, node.top] = view.apply([node.x, node.y]);
      node.isSeen = node.left > -20 && node.left < width + 20 && node.top > -20 && node.top < height + 20;
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);

    const strokeLinks = (some, name, alpha) => {
      // Hairlines, each a path of its own: one path of thousands of crossing lines is far slower to fill.
      Object.assign(pen, { strokeStyle: colour(name), globalAlpha: alpha, lineWidth: 1 / devicePixelRatio });
      for (const [a, b] of some) {
        pen.beginPath();
        pen.moveTo(a.left, a.top);
        pen.lineTo(b.left, b.top);
        pen.stroke();
      }
    };
    const shown = isMoving && nodes.length >= MANY_PAGES ? [] : edges.filter(([a, b]) => a.isSeen || b.isSeen);
    strokeLinks(shown.slice(0, MAX_LINKS), "quiet", lit ? 0.07 : 0.22);
    if (centre) strokeLinks([...centre.near].map((node) => [centre, node]), "accent", 0.9);

    for (const [kind, members] of kinds) {
      pen.fillStyle = colour(kind);
      for (const node of members.filter(({ isSeen }) => isSeen)) {
        pen.globalAlpha = !lit || lit.has(node) ? 1 : 0.18;
        pen.beginPath();
        pen.arc(node.left, node.top, size(node), 0, 2 * Math.PI);
        pen.fill();
      }
    }

    Object.assign(pen, { globalAlpha: 1, font: `12px ${style.fontFamily}`, textAlign: "center", lineWidth: 3, lineJoin: "round" });
    Object.assign(pen, { fillStyle: colour("ink"), strokeStyle: colour("paper") });
    const taken = [];
    for (const node of centre ? [centre, ...largestFirst] : largestFirst) {
      if (!node.isSeen || (lit && !lit.has(node))) continue;
      const label = node.title.length > 32 && node !== centre ? `${node.title.slice(0, 30)}…` : node.title;
      const [x, y, half] = [node.left, node.top + size(node) + 12, label.length * 3.4 + 6];
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 18)) continue;
      pen.strokeText(label, x, y);
      pen.fillText(label, x, y);
      if (taken.push({ x, y, half }) === MAX_LABELS) break;
    }
  }

  function fit(some) {
    const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => d3.extent(some, (node) => node[axis]));
    const scale = Math.min((canvas.clientWidth - 100) / (right - left), (canvas.clientHeight - 70) / (bottom - top), 2);
    const centred = d3.zoomIdentity.translate(canvas.clientWidth / 2, canvas.clientHeight / 2).scale(scale);
    surface.call(zoom.transform, centred.translate(-(left + right) / 2, -(top + bottom) / 2));
  }

  function nodeAt(event) {
    const [x, y] = d3.pointer(event, canvas);
    const distance = (node) => Math.hypot(node.left - x, node.top - y);
    const nearest = d3.least(nodes, distance);
    return distance(nearest) < nearest.radius + 8 ? nearest : null;
  }

  function point(node) {
    if (node === pointed) return;
    pointed = node;
    canvas.classList.toggle("pointing", Boolean(node));
    redraw();
  }

  surface.on("pointermove", (event) => event.buttons || point(nodeAt(event))).on("pointerleave", () => point(null));
  surface.on("click", (event) => {
    const node = nodeAt(event);
    if (node) location.assign(`${canvas.dataset.pages}${encodeURIComponent(node.slug)}/${canvas.dataset.query}`);
  });
  d3.selectAll("[data-node]")
    .on("pointerenter focus", ({ target }) => point(nodes.find(({ slug }) => slug === target.dataset.node)))
    .on("pointerleave blur", () => point(null));
  d3.selectAll("[data-zoom]").on("click", ({ target }) => {
    isMoved = Boolean(target.dataset.zoom);
    if (isMoved) surface.call(zoom.scaleBy, Number(target.dataset.zoom));
    else fit(nodes);
  });
  d3.select("#graph-find").on("input", ({ target }) => {
    const words = target.value.trim().toLowerCase();
    found = words ? new Set(nodes.filter(({ title }) => title.toLowerCase().includes(words))) : null;
    fit(found?.size ? found : nodes);
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  new ResizeObserver(() => {
    [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
    if (!isMoved) fit(focused?.near ?? nodes);
    redraw();
  }).observe(canvas);

  const layout = new Worker(canvas.dataset.layout);
  layout.onmessage = ({ data: { places, isSettled } }) => {
    places.forEach(([x, y], at) => Object.assign(nodes[at], { x, y }));
    if (!isMoved) fit(focused?.near ?? nodes);
    canvas.toggleAttribute("data-settled", isSettled);
    redraw();
  };
  const isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  layout.postMessage({ library: canvas.dataset.library, radii: nodes.map(({ radius }) => radius), pairs, isAnimated });
})();
