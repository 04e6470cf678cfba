// Places the graph's pages. It runs as a worker, so that panning and zooming never wait for it.
"use strict";

const TICKS = 160;

onmessage = ({ data: { library, radii, pairs, isAnimated } }) => {
  importScripts(library);
  const nodes = radii.map((radius) => ({ radius }));
  const simulation = d3
    .forceSimulation(nodes)
    .force("link", d3.forceLink(pairs.map(([source, target]) => ({ source, target }))).distance(55))
    .force("charge", d3.forceManyBody().strength(-130).theta(1.2))
    .force("collide", d3.forceCollide(({ radius }) => radius + 3))
    .force("x", d3.forceX().strength(0.07))
    .force("y", d3.forceY().strength(0.1))
    .alphaDecay(1 - 0.002 ** (1 / TICKS))
    .stop();
  for (let tick = 1; tick <= TICKS; tick++) {
    simulation.tick();
    if (tick === TICKS || (isAnimated && tick % 8 === 0)) {
      postMessage({ places: nodes.map(({ x, y }) => [x, y]), isSettled: tick === TICKS });
    }
  }
  close();
};
