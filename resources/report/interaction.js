// Makes the page's drawings interactive: tooltips and zooming, by pointer and by keyboard. This file comes last in the
// script, and starts everything.
/* global words, svgNode, ChartDrawing, TimelineDrawing */

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
const htmlNode = (tag, className, text = "") =>
  Object.assign(document.createElement(tag), { className, textContent: text });

/** @type {(value: number, minimum: number, maximum: number) => number} */
const clamp = (value, minimum, maximum) => Math.max(minimum, Math.min(maximum, value));

// All drawings share one tooltip.
const tooltip = htmlNode("div", "tip");
tooltip.hidden = true;
tooltip.setAttribute("role", "status");
document.body.append(tooltip);

/** @type {(row: TooltipRow, index: number) => HTMLElement} */
function tooltipRowNode({ text, colour }, index) {
  const node = htmlNode(index === 0 ? "b" : "div", "", text);
  if (colour) {
    const swatch = htmlNode("i", "");
    swatch.setAttribute("style", `background:${colour}`);
    node.prepend(swatch);
  }
  return node;
}

/**
 * Shows the tooltip beside a position in the viewport: to its right, or to its left if there is no room.
 * @type {(rows: TooltipRow[], position: Point) => void}
 */
function showTooltip(rows, position) {
  const gap = 16;
  tooltip.replaceChildren(...rows.map(tooltipRowNode));
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsOnTheRight = position.x + gap + width < document.documentElement.clientWidth;
  const left = fitsOnTheRight ? position.x + gap : position.x - gap - width;
  tooltip.style.left = `${Math.max(0, left)}px`;
  tooltip.style.top = `${clamp(position.y + gap, 0, innerHeight - height - 4)}px`;
}

/** Handles the input for one drawing on the page. Linked figures zoom together, and share their cursor. */
class InteractiveFigure {
  /**
   * @param {SVGSVGElement} svg
   * @param {ChartDrawing | TimelineDrawing} drawing
   * @param {InteractiveFigure[]} linkedFigures This figure adds itself to the list.
   */
  constructor(svg, drawing, linkedFigures) {
    this.svg = svg;
    this.drawing = drawing;
    this.linkedFigures = linkedFigures;
    this.plot = svg.querySelector(".plot") || svg;
    /** The plot that the page came with. It is put back when the user zooms all the way out. */
    this.originalNodes = [...this.plot.childNodes];
    /** A thin line under the pointer, or the shaded selection during a drag. */
    this.cursor = svgNode("rect", { y: drawing.top, height: drawing.bottom - drawing.top, width: 0, opacity: 0.35 });
    this.resetButton = htmlNode("button", "", words.whole);
    this.resetButton.hidden = true;
    /**
     * The pixel at which the current drag began.
     * @type {number | undefined}
     */
    this.dragStart = undefined;
    /**
     * The pixel to which the arrow keys have moved the cursor.
     * @type {number | undefined}
     */
    this.keyboardCursor = undefined;

    linkedFigures.push(this);
    svg.append(this.cursor);
    svg.after(this.resetButton);
    svg.tabIndex = 0;
    this.addListeners();
  }

  addListeners() {
    const { svg } = this;
    this.resetButton.addEventListener("click", () => this.resetZoom());
    svg.addEventListener("dblclick", () => this.resetZoom());
    svg.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    svg.addEventListener("pointermove", (event) => this.onPointerMove(event));
    svg.addEventListener("pointerup", (event) => this.onPointerUp(event));
    svg.addEventListener("pointerleave", (event) => {
      // A finger leaves as soon as it is lifted, and its tooltip should stay.
      if (event.pointerType !== "touch") {
        this.hideCursor();
      }
    });
    svg.addEventListener("pointercancel", () => this.hideCursor());
    svg.addEventListener("blur", () => {
      if (this.dragStart === undefined) {
        this.hideCursor();
      }
    });
    svg.addEventListener("wheel", (event) => this.onWheel(event));
    svg.addEventListener("keydown", (event) => this.onKeyDown(event));
  }

  /** @param {PointerEvent} event */
  onPointerDown(event) {
    const isPrimaryButton = event.button === 0;
    this.dragStart = isPrimaryButton ? this.pixelOfEvent(event).x : undefined;
    this.svg.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  onPointerMove(event) {
    const pixel = this.pixelOfEvent(event);
    if (this.dragStart === undefined) {
      this.showReadout(pixel);
    } else {
      this.setCursor(Math.min(this.dragStart, pixel.x), Math.abs(pixel.x - this.dragStart));
    }
  }

  /**
   * A drag zooms into the selected range. A click or a tap only shows the tooltip.
   * @param {PointerEvent} event
   */
  onPointerUp(event) {
    const maxClickPixels = 4;
    const pixel = this.pixelOfEvent(event);
    const start = this.dragStart ?? pixel.x;
    this.dragStart = undefined;
    this.keyboardCursor = undefined;
    if (Math.abs(pixel.x - start) > maxClickPixels) {
      this.zoomTo(this.drawing.xAtPixel(Math.min(start, pixel.x)), this.drawing.xAtPixel(Math.max(start, pixel.x)));
    } else {
      this.showReadout(pixel);
    }
  }

  /**
   * Without Ctrl or Cmd, the wheel scrolls the page as usual.
   * @param {WheelEvent} event
   */
  onWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.zoomAround(this.pixelOfEvent(event).x, Math.exp(clamp(event.deltaY / 100, -0.3, 0.3)));
    }
  }

  /** @param {KeyboardEvent} event */
  onKeyDown(event) {
    const pixelsPerKey = 8;
    const cursor = this.keyboardCursor ?? (this.drawing.left + this.drawing.right) / 2;
    /** @type {Record<string, () => void>} */
    const actions = {
      "+": () => this.zoomAround(cursor, 0.5),
      "=": () => this.zoomAround(cursor, 0.5),
      "-": () => this.zoomAround(cursor, 2),
      ArrowLeft: () => this.moveKeyboardCursor(cursor - pixelsPerKey),
      ArrowRight: () => this.moveKeyboardCursor(cursor + pixelsPerKey),
      Home: () => this.resetZoom(),
    };
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (event.key in actions && !hasModifier) {
      event.preventDefault();
      actions[event.key]();
    }
  }

  /**
   * Where the event happened, in the picture's own pixels. Its x is kept inside the plot area.
   * @param {MouseEvent} event
   */
  pixelOfEvent({ clientX, clientY }) {
    const box = this.svg.getBoundingClientRect();
    const scale = this.svg.viewBox.baseVal.width / box.width;
    const x = clamp(scale * (clientX - box.left), this.drawing.left, this.drawing.right);
    return { x, y: scale * (clientY - box.top) };
  }

  /** @param {number} left @param {number} width A width of 0 hides the cursor. */
  setCursor(left, width) {
    this.cursor.setAttribute("x", String(left));
    this.cursor.setAttribute("width", String(width));
  }

  /**
   * Shows the tooltip for a pixel, and the cursor in all linked figures.
   * @param {Point} pixel
   */
  showReadout(pixel) {
    const readout = this.drawing.readout(pixel);
    for (const figure of this.linkedFigures) {
      figure.setCursor(figure.drawing.pixelX(readout.x) - 0.5, 1);
    }
    const box = this.svg.getBoundingClientRect();
    const scale = box.width / this.svg.viewBox.baseVal.width;
    showTooltip(readout.rows, { x: box.left + scale * pixel.x, y: box.top + scale * pixel.y });
  }

  /** Hides the tooltip and the cursor, and cancels any drag. */
  hideCursor() {
    this.dragStart = undefined;
    this.keyboardCursor = undefined;
    tooltip.hidden = true;
    for (const figure of this.linkedFigures) {
      figure.setCursor(0, 0);
    }
  }

  /**
   * Past either end of the plot area, the cursor stays there and the view pans instead.
   * @param {number} pixel
   */
  moveKeyboardCursor(pixel) {
    const panSpeed = 4;
    const { drawing } = this;
    const cursor = clamp(pixel, drawing.left, drawing.right);
    const shift = panSpeed * (drawing.xAtPixel(pixel) - drawing.xAtPixel(cursor));
    if (shift !== 0) {
      this.zoomTo(drawing.range[0] + shift, drawing.range[1] + shift);
    }
    this.keyboardCursor = cursor;
    this.showReadout({ x: cursor, y: drawing.top });
  }

  /**
   * @param {number} pixel What is at this pixel stays there.
   * @param {number} factor Multiplies the length of the range, so a factor under 1 zooms in.
   */
  zoomAround(pixel, factor) {
    const x = this.drawing.xAtPixel(pixel);
    const [from, to] = this.drawing.range;
    const canZoomIn = to - from > 1.001 * this.drawing.shortestRange;
    if (factor > 1 || canZoomIn) {
      this.zoomTo(x + factor * (from - x), x + factor * (to - x));
    }
  }

  resetZoom() {
    this.zoomTo(this.drawing.frame.from, this.drawing.frame.to);
  }

  /**
   * Shows a range in all linked figures. It is widened if it is too short, and moved if it reaches outside the data.
   * @param {number} from
   * @param {number} to
   */
  zoomTo(from, to) {
    const { frame, shortestRange } = this.drawing;
    const length = Math.max(shortestRange, to - from);
    const showsAll = length >= 0.999 * (frame.to - frame.from);
    const start = clamp((from + to - length) / 2, frame.from, frame.to - length);
    tooltip.hidden = true;
    for (const figure of this.linkedFigures) {
      figure.drawing.range = showsAll ? [frame.from, frame.to] : [start, start + length];
      // Drawing also refits a chart's y axis, which the tooltip needs even when the original nodes are shown.
      const nodes = figure.drawing.draw();
      figure.plot.replaceChildren(...(showsAll ? figure.originalNodes : nodes));
      figure.resetButton.hidden = showsAll;
      figure.setCursor(0, 0);
    }
  }
}

/** Finds the drawings that have data. Charts with the same x axis are linked, and each timeline stands alone. */
function makeDrawingsInteractive() {
  /** @type {InteractiveFigure[]} */
  const chartsByStep = [];
  /** @type {InteractiveFigure[]} */
  const chartsByTime = [];
  for (const section of document.querySelectorAll("section")) {
    const dataNodes = section.querySelectorAll("figure > script");
    for (const dataNode of dataNodes) {
      /** @type {Frame} */
      const frame = JSON.parse(dataNode.textContent || "{}");
      const svg = (dataNode.parentElement || section).querySelector("svg");
      if (svg && frame.chart) {
        new InteractiveFigure(svg, new ChartDrawing(frame, frame.chart), frame.time ? chartsByTime : chartsByStep);
      } else if (svg && frame.timeline) {
        new InteractiveFigure(svg, new TimelineDrawing(frame, frame.timeline), []);
      }
    }
    if (dataNodes.length > 0) {
      const heading = section.children[0];
      heading.after(htmlNode("p", "muted hint", words.hint));
    }
  }
}

makeDrawingsInteractive();
addEventListener("scroll", () => {
  tooltip.hidden = true;
});
