// Draws a chart at any zoom, and says what is at a place in it.
/* global words, fill, countText, valueText, xText, yTicks, svgNode, cheapest, Drawing */
/* exported ChartDrawing */

/** @typedef {{scale: number, dx: number[], y: (number | null)[]}} Places A null breaks the line. */
/** @typedef {{label: string, colour: string, style: string, places: Places}} Line */
/** @typedef {{x: number, kind: string, colour: string, text: string}} Mark */
/**
 * @typedef {{log: boolean, least: number, greatest: number, unit: Unit, lines: Line[], bands: Places[][],
 *   marks: Mark[]}} ChartData
 */

/** @type {(d: string, colour: string, more?: string) => SVGElement} */
const stroke = (d, colour, more = "") =>
  svgNode("path", { d, style: `fill:none;stroke:${colour};stroke-linejoin:round;stroke-linecap:round;${more}` });

/** @type {(places: Places) => Point[]} */
function pointsOf({ scale, dx, y }) {
  let x = 0;
  return y.map((value, index) => ({ x: (x += dx[index]) / scale, y: value === null ? NaN : value }));
}

class ChartDrawing extends Drawing {
  /** @param {Frame} frame @param {ChartData} chart */
  constructor(frame, chart) {
    super(frame);
    this.chart = chart;
    this.lines = chart.lines.map((line) => ({ ...line, points: pointsOf(line.places) }));
    this.bands = chart.bands.map((edges) => edges.map(pointsOf));
    this.shortest = frame.time ? frame.to / 1e4 : 4;
    /** @type {Interval} */
    this.heights = [chart.least, chart.greatest];
  }

  /** @param {number} y */
  scaled(y) {
    return this.chart.log ? Math.log10(y) : y;
  }

  /** @param {number} y */
  heightOf(y) {
    const [low, high] = this.heights.map((end) => this.scaled(end));
    return this.bottom - ((this.bottom - this.top) * (this.scaled(y) - low)) / (high - low);
  }

  /**
   * Those in the range, and where the line through them crosses its ends.
   * @param {Point[]} points
   */
  within(points) {
    const [from, to] = this.range;
    return points.flatMap((point, index) => {
      const last = points[index - 1] || point;
      const crossed = this.range.filter((edge) => last.x < edge && edge < point.x);
      const ends = crossed.map((x) => {
        const part = (x - last.x) / (point.x - last.x);
        const y = this.scaled(last.y) + part * (this.scaled(point.y) - this.scaled(last.y));
        return { x, y: this.chart.log ? 10 ** y : y, edge: true };
      });
      return from <= point.x && point.x <= to ? [...ends, { ...point, edge: false }] : ends;
    });
  }

  fitHeights() {
    this.heights = [this.chart.least, this.chart.greatest];
    const all = [...this.lines.map((line) => line.points), ...this.bands.flat()];
    const values = all.flatMap((points) => this.within(points).map(({ y }) => this.scaled(y))).filter(Number.isFinite);
    if (values.length > 0 && this.range[1] - this.range[0] < this.frame.to - this.frame.from) {
      const low = values.reduce((least, value) => Math.min(least, value));
      const high = values.reduce((most, value) => Math.max(most, value));
      const margin = 0.08 * (high - low || Math.abs(high) || 1);
      const least = this.chart.log || low < 0 ? low - margin : Math.max(0, low - margin);
      this.heights = this.chart.log ? [10 ** least, 10 ** (high + margin)] : [least, high + margin];
    }
  }

  /** @param {Point} point */
  placeOf({ x, y }) {
    return `${this.pixelOf(x).toFixed(1)} ${this.heightOf(y).toFixed(1)}`;
  }

  /** @param {Line & {points: Point[]}} line */
  lineShapes({ points, colour, style }) {
    const shown = this.within(points);
    const steps = shown.map((point, index) => {
      const begins = index === 0 || Number.isNaN(shown[index - 1].y);
      return Number.isNaN(point.y) ? "" : begins ? `M${this.placeOf(point)}h0` : `L${this.placeOf(point)}`;
    });
    const own = shown.filter((point) => !point.edge && !Number.isNaN(point.y));
    const dots = stroke(own.map((point) => `M${this.placeOf(point)}h0`).join(""), colour, "stroke-width:5");
    const more = style === "faint" ? "opacity:.3" : style === "limit" ? "stroke-dasharray:4 3" : "";
    const joined = stroke(steps.join(""), colour, more);
    return style === "dots" ? [dots] : style === "marked" && own.length < 120 ? [joined, dots] : [joined];
  }

  /** @param {Mark} mark */
  markShape({ x, kind, colour }) {
    const at = this.pixelOf(x);
    if (kind === "checkpoint") {
      return svgNode("path", { d: `M${at - 3} ${this.bottom}l3-6l3 6`, style: `fill:${colour}` });
    }
    return kind === "not_finite"
      ? stroke(`M${at - 3} ${this.top + 1}l6 6m0-6l-6 6`, colour, "stroke-width:1.5")
      : stroke(`M${at} ${this.top}V${this.bottom}`, colour, "stroke-dasharray:4 3");
  }

  draw() {
    this.fitHeights();
    const ticks = yTicks(this.heights, this.chart.log, this.chart.unit);
    const grid = ticks.map(({ value }) => stroke(`M${this.left} ${this.heightOf(value)}H${this.right}`, "var(--grid)"));
    const bands = this.bands.map(([lower, upper]) => {
      const outline = [...this.within(upper), ...this.within(lower).reverse()].map((point) => this.placeOf(point));
      return svgNode("polygon", {
        points: outline.join(" "),
        style: "fill:var(--accent);stroke:var(--accent);opacity:.25",
      });
    });
    const lines = this.lines.flatMap((line) => this.lineShapes(line));
    const labels = ticks.map(({ value, label }) =>
      svgNode("text", { x: this.left - 6, y: this.heightOf(value) + 4, "text-anchor": "end" }, label),
    );
    return [
      ...this.framed([...grid, ...bands, ...lines, ...this.chart.marks.map((mark) => this.markShape(mark))]),
      ...labels,
    ];
  }

  /**
   * It snaps to the point nearest to the pointer, so that a spike is easy to hit.
   * @param {Point} pointer
   */
  read(pointer) {
    const measured = this.lines.filter(({ style }) => style !== "limit" && style !== "dots");
    const all = [...measured.map((line) => line.points), ...this.bands.flat()]
      .flat()
      .filter(({ y }) => !Number.isNaN(y));
    const hit = cheapest(all, ({ x, y }) => {
      const across = Math.abs(this.pixelOf(x) - pointer.x);
      return across < 3 ? across + Math.abs(Math.max(this.top, this.heightOf(y)) - pointer.y) : 1e4 + across;
    });
    const x = hit && hit.x >= this.range[0] && hit.x <= this.range[1] ? hit.x : this.xAt(pointer.x);
    /** @type {(lists: Point[][]) => Point} */
    const nearest = (lists) =>
      cheapest(
        lists.flat().filter(({ y }) => !Number.isNaN(y)),
        (point) => Math.abs(point.x - x),
      ) || { x, y: NaN };
    /** @type {(point: Point) => string} */
    const text = ({ y }) => valueText(y, this.chart.unit);
    /** @type {Reading} */
    const reading = { x, rows: [{ text: xText(x, this.frame.time) }] };
    for (const label of new Set(
      this.lines.filter((line) => line.label && line.style !== "dots").map((line) => line.label),
    )) {
      const own = this.lines.filter((line) => line.label === label);
      const { colour, style } = own[0];
      const raw = this.lines.filter((line) => style === "solid" && line.style === "faint" && line.colour === colour);
      const shown = nearest(own.map((line) => line.points));
      const point = raw.length > 0 ? nearest(raw.map((line) => line.points)) : shown;
      const parts = [`${label}: ${text(point)}`];
      if (raw.length > 0) {
        parts.push(fill(words.smoothed, text(shown)));
      }
      if (this.bands.length > 0 && style === "solid") {
        parts.push(fill(words.range, ...[0, 1].map((edge) => text(nearest(this.bands.map((band) => band[edge]))))));
      }
      if (style !== "limit" && Math.abs(this.pixelOf(point.x) - this.pixelOf(x)) > 1) {
        parts.push(fill(words.at, this.frame.time ? xText(point.x, true) : countText(point.x)));
      }
      reading.rows.push({ text: parts.join(", "), colour });
    }
    const near = this.chart.marks.filter((mark) => Math.abs(this.pixelOf(mark.x) - pointer.x) < 5);
    reading.rows.push(...near.slice(-4));
    return reading;
  }
}
