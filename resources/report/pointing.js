// Hovering and zooming, with the pointer and the keyboard. Charts over the same axis move together.
/* global words, svgNode, ChartDrawing, TimelineDrawing */

/** @type {(tag: string, name: string, text?: string) => HTMLElement} */
const htmlNode = (tag, name, text = "") =>
  Object.assign(document.createElement(tag), { className: name, textContent: text });

const tip = htmlNode("div", "tip");
tip.hidden = true;
tip.setAttribute("role", "status");
document.body.append(tip);

/** @type {(reading: Reading, at: Point) => void} */
function showTip({ rows }, at) {
  tip.replaceChildren(
    ...rows.map(({ text, colour }, index) => {
      const row = htmlNode(index === 0 ? "b" : "div", "", text);
      if (colour) {
        row.prepend(htmlNode("i", ""));
        row.children[0].setAttribute("style", `background:${colour}`);
      }
      return row;
    }),
  );
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const fits = at.x + 16 + width < document.documentElement.clientWidth;
  tip.style.left = `${Math.max(0, fits ? at.x + 16 : at.x - 16 - width)}px`;
  tip.style.top = `${Math.max(0, Math.min(at.y + 16, innerHeight - height - 4))}px`;
}

class Figure {
  /** @param {SVGSVGElement} svg @param {ChartDrawing | TimelineDrawing} drawing @param {Figure[]} linked */
  constructor(svg, drawing, linked) {
    this.svg = svg;
    this.drawing = drawing;
    this.linked = linked;
    this.plot = svg.querySelector(".plot") || svg;
    this.whole = [...this.plot.childNodes];
    this.cursor = svgNode("rect", { y: drawing.top, height: drawing.bottom - drawing.top, width: 0, opacity: 0.35 });
    this.button = htmlNode("button", "", words.whole);
    this.button.hidden = true;
    /**
     * Where a drag began, and where the keys have put the cursor.
     * @type {{pressed?: number, keyed?: number}}
     */
    this.pixels = {};
    linked.push(this);
    svg.append(this.cursor);
    svg.after(this.button);
    svg.tabIndex = 0;
    this.listen();
  }

  listen() {
    const { svg, drawing } = this;
    const reset = () => this.zoom(drawing.frame.from, drawing.frame.to);
    this.button.addEventListener("click", reset);
    svg.addEventListener("dblclick", reset);
    svg.addEventListener("pointerdown", (event) => {
      this.pixels.pressed = event.button === 0 ? this.placeOf(event).x : undefined;
      svg.setPointerCapture(event.pointerId);
    });
    svg.addEventListener("pointermove", (event) => {
      const { pressed } = this.pixels;
      const at = this.placeOf(event);
      pressed === undefined ? this.point(at) : this.shade(Math.min(pressed, at.x), Math.abs(at.x - pressed));
    });
    svg.addEventListener("pointerup", (event) => {
      const at = this.placeOf(event);
      const { pressed = at.x } = this.pixels;
      this.pixels = {};
      if (Math.abs(at.x - pressed) > 4) {
        this.zoom(drawing.xAt(Math.min(pressed, at.x)), drawing.xAt(Math.max(pressed, at.x)));
      } else {
        this.point(at);
      }
    });
    // A finger leaves as it is lifted, and what it pointed at should stay.
    svg.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.leave());
    svg.addEventListener("pointercancel", () => this.leave());
    svg.addEventListener("blur", () => this.pixels.pressed === undefined && this.leave());
    svg.addEventListener("wheel", (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.zoomAround(this.placeOf(event).x, Math.exp(Math.max(-0.3, Math.min(0.3, event.deltaY / 100))));
      }
    });
    svg.addEventListener("keydown", (event) => {
      const { keyed = (drawing.left + drawing.right) / 2 } = this.pixels;
      /** @type {Record<string, () => void>} */
      const actions = {
        "+": () => this.zoomAround(keyed, 0.5),
        "=": () => this.zoomAround(keyed, 0.5),
        "-": () => this.zoomAround(keyed, 2),
        ArrowLeft: () => this.moveTo(keyed - 8),
        ArrowRight: () => this.moveTo(keyed + 8),
        Home: reset,
      };
      if (event.key in actions && !event.ctrlKey && !event.metaKey && !event.altKey) {
        event.preventDefault();
        actions[event.key]();
      }
    });
  }

  /**
   * In the picture's own units, and no further out than its area.
   * @param {MouseEvent} event
   */
  placeOf({ clientX, clientY }) {
    const box = this.svg.getBoundingClientRect();
    const scale = this.svg.viewBox.baseVal.width / box.width;
    const x = Math.max(this.drawing.left, Math.min(this.drawing.right, scale * (clientX - box.left)));
    return { x, y: scale * (clientY - box.top) };
  }

  /** @param {number} x @param {number} width */
  shade(x, width) {
    this.cursor.setAttribute("x", String(x));
    this.cursor.setAttribute("width", String(width));
  }

  /** @param {Point} at */
  point(at) {
    const reading = this.drawing.read(at);
    this.linked.forEach((figure) => figure.shade(figure.drawing.pixelOf(reading.x) - 0.5, 1));
    const box = this.svg.getBoundingClientRect();
    const scale = box.width / this.svg.viewBox.baseVal.width;
    showTip(reading, { x: box.left + scale * at.x, y: box.top + scale * at.y });
  }

  leave() {
    this.pixels = {};
    tip.hidden = true;
    this.linked.forEach((figure) => figure.shade(0, 0));
  }

  /**
   * Past either end, the range moves instead.
   * @param {number} pixel
   */
  moveTo(pixel) {
    const { drawing } = this;
    const x = Math.max(drawing.left, Math.min(drawing.right, pixel));
    const shift = 4 * (drawing.xAt(pixel) - drawing.xAt(x));
    if (shift !== 0) {
      this.zoom(drawing.range[0] + shift, drawing.range[1] + shift);
    }
    this.pixels.keyed = x;
    this.point({ x, y: drawing.top });
  }

  /** @param {number} pixel @param {number} factor */
  zoomAround(pixel, factor) {
    const x = this.drawing.xAt(pixel);
    const [from, to] = this.drawing.range;
    if (factor > 1 || to - from > 1.001 * this.drawing.shortest) {
      this.zoom(x + factor * (from - x), x + factor * (to - x));
    }
  }

  /** @param {number} from @param {number} to */
  zoom(from, to) {
    const { frame, shortest } = this.drawing;
    const length = Math.max(shortest, to - from);
    const whole = length >= 0.999 * (frame.to - frame.from);
    const start = Math.max(frame.from, Math.min(frame.to - length, (from + to - length) / 2));
    tip.hidden = true;
    for (const figure of this.linked) {
      figure.drawing.range = whole ? [frame.from, frame.to] : [start, start + length];
      const drawn = figure.drawing.draw();
      figure.plot.replaceChildren(...(whole ? figure.whole : drawn));
      figure.button.hidden = whole;
      figure.shade(0, 0);
    }
  }
}

/** @type {Figure[][]} */
const chartsByAxis = [[], []];
for (const section of document.querySelectorAll("section")) {
  const sources = section.querySelectorAll("figure > script");
  for (const source of sources) {
    /** @type {Frame} */
    const frame = JSON.parse(source.textContent || "{}");
    const svg = (source.parentElement || section).querySelector("svg");
    if (svg && frame.chart) {
      new Figure(svg, new ChartDrawing(frame, frame.chart), chartsByAxis[Number(frame.time)]);
    } else if (svg && frame.timeline) {
      new Figure(svg, new TimelineDrawing(frame, frame.timeline), []);
    }
  }
  if (sources.length > 0) {
    section.children[0].after(htmlNode("p", "muted hint", words.hint));
  }
}
addEventListener("scroll", () => (tip.hidden = true));
