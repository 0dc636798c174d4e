// What charts and timelines share: a frame at some zoom. ui/report/drawing_data.cpp writes their data.
/* global xTicks */
/* exported svgNode, cheapest, Drawing */

/**
 * `area` is left, top, right and bottom in the picture.
 * @typedef {{area: number[], time: boolean, from: number, to: number, chart?: ChartData,
 *   timeline?: TimelineData}} Frame
 */
/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, rows: {text: string, colour?: string}[]}} Reading */

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svgNode(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/** @type {<T>(items: T[], cost: (item: T) => number) => T | undefined} */
function cheapest(items, cost) {
  const costs = items.map(cost);
  return items[costs.indexOf(costs.reduce((least, own) => (own < least ? own : least), Infinity))];
}

class Drawing {
  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.left = frame.area[0];
    this.top = frame.area[1];
    this.right = frame.area[2];
    this.bottom = frame.area[3];
    /** @type {Interval} */
    this.range = [frame.from, frame.to];
  }

  /** @param {number} x */
  pixelOf(x) {
    return this.left + ((this.right - this.left) * (x - this.range[0])) / (this.range[1] - this.range[0]);
  }

  /** @param {number} pixel */
  xAt(pixel) {
    return this.range[0] + ((this.range[1] - this.range[0]) * (pixel - this.left)) / (this.right - this.left);
  }

  /**
   * The shapes, cut off a little outside the area, over the x axis.
   * @param {SVGElement[]} shapes
   */
  framed(shapes) {
    const [x, y, width, height] = [this.left - 3, this.top - 3, this.right - this.left + 6, this.bottom - this.top + 6];
    const labels = xTicks(this.range, this.frame.time, width).map(({ value, label }) =>
      svgNode("text", { x: this.pixelOf(value), y: this.bottom + 16, "text-anchor": "middle" }, label),
    );
    return [svgNode("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, ...shapes), ...labels];
  }
}
