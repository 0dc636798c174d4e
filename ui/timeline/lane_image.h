#pragma once

// Draws the spans of one lane of the timeline, without a QPainter.

#include "core/runs/series/span_lane.h"
#include "ui/timeline/time_scale.h"

#include <QImage>

namespace paceline {

/// The colour of each kind of span. A SpanKind is an index into it.
using SpanColours = std::array<QRgb, spanKindCount>;

/// Writes a lane's blocks straight into the pixels of a 32-bit image. A frame has tens of thousands of thin rectangles,
/// for which QPainter takes several times as long. `scale`, `top` and `height` are in the image's logical pixels.
///
/// A block of several spans is drawn as a stack, in which each kind's height is its share of the block's time.
void fillLane(QImage& image, const std::vector<SpanLane::Block>& blocks, const TimeScale& scale, int top, int height,
              const SpanColours& colours);

} // namespace paceline
