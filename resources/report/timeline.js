// Redraws a timeline at any zoom, and says what is under the pointer.
/* global words, fill, countText, durationText, positionText, svgNode, minBy, Drawing */
/* exported TimelineDrawing */

/**
 * @typedef {object} TimelineData
 * @property {number} tick The length in seconds of a tick, which is the unit of the blocks' times.
 * @property {{label: string, top: number, height: number, blocks: number[][]}[]} lanes The blocks are packed.
 * @property {{label: string, colour: string}[]} kinds The kinds of span, such as the forward pass.
 */

/**
 * One span, or several neighbours that are too short to draw apart.
 * @typedef {object} SpanBlock
 * @property {number} start In seconds on the run's clock.
 * @property {number} seconds
 * @property {string} stepsText
 * @property {{kind: number, share: number}[]} parts The share of the block's time that each kind of span takes.
 */

/**
 * A packed block lists its start and its length in ticks, its first and its last step, and then each kind of span with
 * its share in thousandths.
 * @type {(packed: number[], timelineStart: number, tick: number) => SpanBlock}
 */
function unpackBlock([start, length, firstStep, lastStep, ...shares], timelineStart, tick) {
  const parts = [];
  for (let index = 0; index < shares.length; index += 2) {
    parts.push({ kind: shares[index], share: shares[index + 1] / 1000 });
  }
  const stepsText =
    firstStep === lastStep
      ? fill(words.step, countText(firstStep))
      : fill(words.steps, countText(firstStep), countText(lastStep));
  return { start: timelineStart + start * tick, seconds: length * tick, stepsText, parts };
}

/** Lanes of blocks. Each block is a stack of stripes, one for each kind of span in it. */
class TimelineDrawing extends Drawing {
  /** @param {Frame} frame @param {TimelineData} timeline */
  constructor(frame, timeline) {
    super(frame);
    this.kinds = timeline.kinds;
    this.shortestRange = 200 * timeline.tick;
    this.lanes = timeline.lanes.map((lane) => ({
      ...lane,
      blocks: lane.blocks.map((packed) => unpackBlock(packed, frame.from, timeline.tick)),
    }));
  }

  /** All stripes of one kind go into one path, which keeps the number of nodes small. */
  draw() {
    const minWidth = 0.4;
    const pathsByKind = this.kinds.map(() => "");
    for (const lane of this.lanes) {
      for (const block of lane.blocks) {
        const left = Math.max(this.left, this.pixelX(block.start));
        const width = Math.min(this.right, this.pixelX(block.start + block.seconds)) - left;
        const isOutOfView = width < 0;
        if (isOutOfView) {
          continue;
        }
        let top = lane.top;
        for (const { kind, share } of block.parts) {
          const height = lane.height * share;
          pathsByKind[kind] += `M${left} ${top}h${Math.max(minWidth, width)}v${height}H${left}z`;
          top += height;
        }
      }
    }
    const shapes = pathsByKind.map((d, kind) => svgNode("path", { d, style: `fill:${this.kinds[kind].colour}` }));
    return this.clippedWithXAxis(shapes);
  }

  /**
   * Describes the block under the pointer, in the nearest lane.
   * @param {Point} pointer In the picture's pixels.
   * @returns {Readout}
   */
  readout(pointer) {
    const x = this.xAtPixel(pointer.x);
    const lane = minBy(this.lanes, ({ top, height }) => Math.max(0, top - pointer.y, pointer.y - top - height));
    const heading = { text: lane ? lane.label : "" };
    const block = lane?.blocks.find(({ start, seconds }) => start <= x && x <= start + seconds);
    if (!block) {
      return { x, rows: [heading, { text: positionText(x, true) }] };
    }
    const partRows = block.parts.map(({ kind, share }) => {
      const { label, colour } = this.kinds[kind];
      return { text: `${label}: ${durationText(share * block.seconds)}`, colour };
    });
    return { x, rows: [heading, { text: block.stepsText }, ...partRows] };
  }
}
