// What charts and timelines have in common: a plot area, and an x axis that can be zoomed.
/* global xTicks */
/* exported svgNode, minBy, Drawing */

/**
 * The JSON that ui/report/drawing_data.cpp writes for one drawing. It has either `chart` or `timeline`.
 * @typedef {object} Frame
 * @property {number[]} area The left, top, right and bottom of the plot area, in the picture's pixels.
 * @property {boolean} time Whether the x axis counts seconds. Otherwise it counts steps.
 * @property {number} from The start of the whole x axis.
 * @property {number} to The end of the whole x axis.
 * @property {ChartData} [chart]
 * @property {TimelineData} [timeline]
 */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{text: string, colour?: string}} TooltipRow */

/**
 * What a drawing shows under the pointer.
 * @typedef {object} Readout
 * @property {number} x The position on the x axis that the rows describe.
 * @property {TooltipRow[]} rows The first row is the tooltip's heading.
 */

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svgNode(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/**
 * The first item with the lowest cost. The result is undefined if no item has a finite cost.
 * @type {<T>(items: T[], costOf: (item: T) => number) => T | undefined}
 */
function minBy(items, costOf) {
  let best;
  let bestCost = Infinity;
  for (const item of items) {
    const cost = costOf(item);
    if (cost < bestCost) {
      best = item;
      bestCost = cost;
    }
  }
  return best;
}

/**
 * The base of ChartDrawing and TimelineDrawing. Each of those adds `draw()`, which makes the SVG nodes for the range in
 * view; `readout()`, which says what is under the pointer; and `shortestRange`, which limits the zoom.
 */
class Drawing {
  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    this.left = frame.area[0];
    this.top = frame.area[1];
    this.right = frame.area[2];
    this.bottom = frame.area[3];
    /**
     * The part of the x axis that is in view.
     * @type {Interval}
     */
    this.range = [frame.from, frame.to];
  }

  /** @param {number} x */
  pixelX(x) {
    const [from, to] = this.range;
    return this.left + ((this.right - this.left) * (x - from)) / (to - from);
  }

  /**
   * The inverse of pixelX().
   * @param {number} pixel
   */
  xAtPixel(pixel) {
    const [from, to] = this.range;
    return from + ((to - from) * (pixel - this.left)) / (this.right - this.left);
  }

  /**
   * Clips the shapes a little outside the plot area, and adds the labels of the x axis.
   * @param {SVGElement[]} shapes
   */
  clippedWithXAxis(shapes) {
    const margin = 3;
    const x = this.left - margin;
    const y = this.top - margin;
    const width = this.right - this.left + 2 * margin;
    const height = this.bottom - this.top + 2 * margin;
    const clipped = svgNode("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` }, ...shapes);
    const labels = xTicks(this.range, this.frame.time, width).map(({ value, label }) =>
      svgNode("text", { x: this.pixelX(value), y: this.bottom + 16, "text-anchor": "middle" }, label),
    );
    return [clipped, ...labels];
  }
}
