// Redraws a chart at any zoom, and says what is under the pointer. The shapes match those of
// ui/pictures/chart_picture.cpp, which draws the chart that the page starts with.
/* global words, fill, countText, valueText, positionText, yTicks, svgNode, minBy, Drawing */
/* exported ChartDrawing */

/**
 * @typedef {object} PackedPoints
 * @property {number} scale Each x was multiplied by this, and rounded.
 * @property {number[]} dx The difference of each x from the one before.
 * @property {(number | null)[]} y A null makes a gap in the line.
 */

/** @typedef {"solid" | "faint" | "marked" | "limit" | "dots"} LineStyle ChartLine::Style explains each. */
/** @typedef {{label: string, colour: string, style: LineStyle, points: Point[]}} Line */
/** @typedef {{x: number, kind: string, colour: string, text: string}} Mark */

/**
 * @typedef {object} ChartData
 * @property {boolean} log Whether the y axis is logarithmic.
 * @property {number} least The bottom of the y axis when the whole chart is in view.
 * @property {number} greatest The top of that axis.
 * @property {Unit} unit
 * @property {{label: string, colour: string, style: LineStyle, places: PackedPoints}[]} lines
 * @property {PackedPoints[][]} bands The lower and the upper edge of each band.
 * @property {Mark[]} marks
 */

const dashedStyle = "stroke-dasharray:4 3";

/** @type {Partial<Record<LineStyle, string>>} */
const extraLineStyles = { faint: "opacity:.3", limit: dashedStyle };

/** @type {(d: string, colour: string, extraStyle?: string) => SVGElement} */
const strokedPath = (d, colour, extraStyle = "") =>
  svgNode("path", { d, style: `fill:none;stroke:${colour};stroke-linejoin:round;stroke-linecap:round;${extraStyle}` });

/** @type {(point: Point) => boolean} */
const isGap = (point) => Number.isNaN(point.y);

/** @type {(packed: PackedPoints) => Point[]} */
function unpackPoints({ scale, dx, y }) {
  let scaledX = 0;
  return y.map((value, index) => {
    scaledX += dx[index];
    return { x: scaledX / scale, y: value ?? NaN };
  });
}

/**
 * The point of any of the lists that is nearest to `x`. Without one, the result's y is NaN.
 * @type {(pointLists: Point[][], x: number) => Point}
 */
function nearestPoint(pointLists, x) {
  const points = pointLists.flat().filter((point) => !isGap(point));
  return minBy(points, (point) => Math.abs(point.x - x)) || { x, y: NaN };
}

/** A line chart. Its y axis fits itself to the part of the x axis that is in view. */
class ChartDrawing extends Drawing {
  /** @param {Frame} frame @param {ChartData} chart */
  constructor(frame, chart) {
    super(frame);
    this.chart = chart;
    /** @type {Line[]} */
    this.lines = chart.lines.map((line) => ({ ...line, points: unpackPoints(line.places) }));
    this.bands = chart.bands.map((edges) => edges.map(unpackPoints));
    this.shortestRange = frame.time ? frame.to / 1e4 : 4;
    /** @type {Interval} */
    this.yRange = [chart.least, chart.greatest];
  }

  /**
   * Maps a value to the scale on which the y axis is linear.
   * @param {number} y
   */
  scaled(y) {
    return this.chart.log ? Math.log10(y) : y;
  }

  /** @param {number} scaledY */
  unscaled(scaledY) {
    return this.chart.log ? 10 ** scaledY : scaledY;
  }

  /** @param {number} y */
  pixelY(y) {
    const [low, high] = this.yRange.map((end) => this.scaled(end));
    return this.bottom - ((this.bottom - this.top) * (this.scaled(y) - low)) / (high - low);
  }

  /**
   * A point's pixel coordinates, as SVG writes them.
   * @param {Point} point
   */
  coordinates({ x, y }) {
    return `${this.pixelX(x).toFixed(1)} ${this.pixelY(y).toFixed(1)}`;
  }

  /**
   * The points that are in view. Where the line crosses an edge of the view, it gets an interpolated point there.
   * @param {Point[]} points
   */
  pointsInView(points) {
    const [from, to] = this.range;
    const inView = [];
    let previous = points[0];
    for (const point of points) {
      for (const edge of this.range) {
        if (previous.x < edge && edge < point.x) {
          const fraction = (edge - previous.x) / (point.x - previous.x);
          const scaledY = this.scaled(previous.y) + fraction * (this.scaled(point.y) - this.scaled(previous.y));
          inView.push({ x: edge, y: this.unscaled(scaledY), isInterpolated: true });
        }
      }
      if (from <= point.x && point.x <= to) {
        inView.push({ ...point, isInterpolated: false });
      }
      previous = point;
    }
    return inView;
  }

  /** Fits the y axis to the values in view. When the whole chart is in view, it gets its original axis back. */
  fitYRange() {
    const pointLists = [...this.lines.map((line) => line.points), ...this.bands.flat()];
    const points = pointLists.flatMap((list) => this.pointsInView(list));
    const values = points.map(({ y }) => this.scaled(y)).filter(Number.isFinite);
    const isZoomed = this.range[1] - this.range[0] < this.frame.to - this.frame.from;
    if (!isZoomed || values.length === 0) {
      this.yRange = [this.chart.least, this.chart.greatest];
      return;
    }
    // Math.min(...values) would overflow the stack for a large chart.
    const low = values.reduce((lowest, value) => Math.min(lowest, value));
    const high = values.reduce((highest, value) => Math.max(highest, value));
    const margin = 0.08 * (high - low || Math.abs(high) || 1);
    const mayGoBelowZero = this.chart.log || low < 0;
    const bottom = mayGoBelowZero ? low - margin : Math.max(0, low - margin);
    this.yRange = [this.unscaled(bottom), this.unscaled(high + margin)];
  }

  /**
   * Path commands that move to a point and draw a line of no length there. With round caps, that is a dot.
   * @param {Point} point
   */
  dotCommands(point) {
    return `M${this.coordinates(point)}h0`;
  }

  /**
   * Path commands for a line. Each unbroken part starts with a dot, so that a point between two gaps is visible.
   * @param {Point[]} points
   */
  lineCommands(points) {
    let commands = "";
    let followsGap = true;
    for (const point of points) {
      if (!isGap(point)) {
        commands += followsGap ? this.dotCommands(point) : `L${this.coordinates(point)}`;
      }
      followsGap = isGap(point);
    }
    return commands;
  }

  /** @param {Line} line */
  lineShapes({ points, colour, style }) {
    const maxDotsOnLine = 120;
    const inView = this.pointsInView(points);
    const recorded = inView.filter((point) => !point.isInterpolated && !isGap(point));
    const shapes = [];
    if (style !== "dots") {
      shapes.push(strokedPath(this.lineCommands(inView), colour, extraLineStyles[style]));
    }
    if (style === "dots" || (style === "marked" && recorded.length < maxDotsOnLine)) {
      shapes.push(strokedPath(recorded.map((point) => this.dotCommands(point)).join(""), colour, "stroke-width:5"));
    }
    return shapes;
  }

  /** @param {Point[][]} edges */
  bandShape([lower, upper]) {
    const outline = [...this.pointsInView(upper), ...this.pointsInView(lower).reverse()];
    return svgNode("polygon", {
      points: outline.map((point) => this.coordinates(point)).join(" "),
      style: "fill:var(--accent);stroke:var(--accent);opacity:.25",
    });
  }

  /**
   * A checkpoint is a triangle at the bottom, and a value that is not finite is a cross at the top. Any other mark is a
   * dashed vertical line.
   * @param {Mark} mark
   */
  markShape({ x, kind, colour }) {
    const pixel = this.pixelX(x);
    if (kind === "checkpoint") {
      return svgNode("path", { d: `M${pixel - 3} ${this.bottom}l3-6l3 6`, style: `fill:${colour}` });
    }
    if (kind === "not_finite") {
      return strokedPath(`M${pixel - 3} ${this.top + 1}l6 6m0-6l-6 6`, colour, "stroke-width:1.5");
    }
    return strokedPath(`M${pixel} ${this.top}V${this.bottom}`, colour, dashedStyle);
  }

  draw() {
    this.fitYRange();
    const ticks = yTicks(this.yRange, this.chart.log, this.chart.unit);
    const shapes = [
      ...ticks.map(({ value }) => strokedPath(`M${this.left} ${this.pixelY(value)}H${this.right}`, "var(--grid)")),
      ...this.bands.map((band) => this.bandShape(band)),
      ...this.lines.flatMap((line) => this.lineShapes(line)),
      ...this.chart.marks.map((mark) => this.markShape(mark)),
    ];
    const yLabels = ticks.map(({ value, label }) =>
      svgNode("text", { x: this.left - 6, y: this.pixelY(value) + 4, "text-anchor": "end" }, label),
    );
    return [...this.clippedWithXAxis(shapes), ...yLabels];
  }

  /**
   * The x of the recorded point that the pointer is nearest to. Among the points within a few pixels to either side,
   * the vertical distance counts too, so that a spike is easy to hit.
   * @param {Point} pointer In the picture's pixels.
   */
  snappedX(pointer) {
    const snapPixels = 3;
    const outOfReachCost = 1e4;
    const curves = this.lines.filter(({ style }) => style !== "limit" && style !== "dots");
    const pointLists = [...curves.map((line) => line.points), ...this.bands.flat()];
    const points = pointLists.flat().filter((point) => !isGap(point));
    const nearest = minBy(points, ({ x, y }) => {
      const horizontal = Math.abs(this.pixelX(x) - pointer.x);
      // A spike that has been cut off counts as being at the top of the plot area.
      const vertical = () => Math.abs(Math.max(this.top, this.pixelY(y)) - pointer.y);
      return horizontal + (horizontal < snapPixels ? vertical() : outOfReachCost);
    });
    const [from, to] = this.range;
    if (nearest && from <= nearest.x && nearest.x <= to) {
      return nearest.x;
    }
    return this.xAtPixel(pointer.x);
  }

  /**
   * The tooltip's row for one label. Several lines have the same label if the run has several attempts.
   * @param {string} label
   * @param {number} x
   * @returns {TooltipRow}
   */
  readoutRow(label, x) {
    /** @type {(pointLists: Point[][]) => string} */
    const nearestValueText = (pointLists) => valueText(nearestPoint(pointLists, x).y, this.chart.unit);
    const lines = this.lines.filter((line) => line.label === label);
    const { colour, style } = lines[0];
    // A smoothed line has its raw values behind it, as a faint line of the same colour.
    const rawLines = this.lines.filter((line) => line.style === "faint" && line.colour === colour);
    const isSmoothed = style === "solid" && rawLines.length > 0;
    const shownPoints = lines.map((line) => line.points);
    const point = nearestPoint(isSmoothed ? rawLines.map((line) => line.points) : shownPoints, x);

    const parts = [`${label}: ${valueText(point.y, this.chart.unit)}`];
    if (isSmoothed) {
      parts.push(fill(words.smoothed, nearestValueText(shownPoints)));
    }
    if (style === "solid" && this.bands.length > 0) {
      const lowest = nearestValueText(this.bands.map(([lower]) => lower));
      const highest = nearestValueText(this.bands.map(([, upper]) => upper));
      parts.push(fill(words.range, lowest, highest));
    }
    const isElsewhere = Math.abs(this.pixelX(point.x) - this.pixelX(x)) > 1;
    if (style !== "limit" && isElsewhere) {
      parts.push(fill(words.at, this.frame.time ? positionText(point.x, true) : countText(point.x)));
    }
    return { text: parts.join(", "), colour };
  }

  /**
   * Gives each labelled line's value near the pointer, and the last few marks there.
   * @param {Point} pointer In the picture's pixels.
   * @returns {Readout}
   */
  readout(pointer) {
    const markReachPixels = 5;
    const maxMarks = 4;
    const x = this.snappedX(pointer);
    const labelledLines = this.lines.filter((line) => line.label && line.style !== "dots");
    const labels = new Set(labelledLines.map((line) => line.label));
    const lineRows = [...labels].map((label) => this.readoutRow(label, x));
    const marks = this.chart.marks.filter((mark) => Math.abs(this.pixelX(mark.x) - pointer.x) < markReachPixels);
    return { x, rows: [{ text: positionText(x, this.frame.time) }, ...lineRows, ...marks.slice(-maxMarks)] };
  }
}
