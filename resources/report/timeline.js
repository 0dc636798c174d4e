// Draws a timeline at any zoom, and says what is at a place in it.
/* global words, fill, countText, durationText, xText, svgNode, cheapest, Drawing */
/* exported TimelineDrawing */

/**
 * A block is its start and length in ticks, its first and last step, and then pairs of a kind and its thousandths.
 * @typedef {{label: string, top: number, height: number, blocks: number[][]}} Lane
 */
/** @typedef {{tick: number, lanes: Lane[], kinds: {label: string, colour: string}[]}} TimelineData */

class TimelineDrawing extends Drawing {
  /** @param {Frame} frame @param {TimelineData} timeline */
  constructor(frame, timeline) {
    super(frame);
    this.kinds = timeline.kinds;
    this.shortest = 200 * timeline.tick;
    this.lanes = timeline.lanes.map((lane) => ({
      ...lane,
      blocks: lane.blocks.map(([start, length, first, last, ...mix]) => ({
        start: frame.from + start * timeline.tick,
        seconds: length * timeline.tick,
        steps:
          first === last ? fill(words.step, countText(first)) : fill(words.steps, countText(first), countText(last)),
        parts: mix.flatMap((kind, index) => (index % 2 === 0 ? [{ kind, share: mix[index + 1] / 1000 }] : [])),
      })),
    }));
  }

  draw() {
    const paths = this.kinds.map(() => "");
    for (const { top, height, blocks } of this.lanes) {
      for (const { start, seconds, parts } of blocks) {
        const left = Math.max(this.left, this.pixelOf(start));
        const width = Math.min(this.right, this.pixelOf(start + seconds)) - left;
        let level = top;
        for (const { kind, share } of width < 0 ? [] : parts) {
          paths[kind] += `M${left} ${level}h${Math.max(0.4, width)}v${height * share}H${left}z`;
          level += height * share;
        }
      }
    }
    return this.framed(paths.map((d, kind) => svgNode("path", { d, style: `fill:${this.kinds[kind].colour}` })));
  }

  /** @param {Point} pointer */
  read(pointer) {
    const x = this.xAt(pointer.x);
    const lane = cheapest(this.lanes, ({ top, height }) => Math.max(0, top - pointer.y, pointer.y - top - height));
    const block = lane && lane.blocks.find(({ start, seconds }) => start <= x && x <= start + seconds);
    /** @type {Reading} */
    const reading = { x, rows: [{ text: lane ? lane.label : "" }, { text: block ? block.steps : xText(x, true) }] };
    for (const { kind, share } of block ? block.parts : []) {
      const { label, colour } = this.kinds[kind];
      reading.rows.push({ text: `${label}: ${durationText(share * (block ? block.seconds : 0))}`, colour });
    }
    return reading;
  }
}
