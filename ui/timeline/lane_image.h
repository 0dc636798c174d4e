#pragma once

#include "core/runs/series/span_lane.h"
#include "ui/timeline/time_scale.h"

#include <QImage>

namespace paceline {

using SpanColours = std::array<QRgb, spanKindCount>;

/// Writes a lane's blocks straight into the pixels of a 32-bit image: a painter takes several times as long for the
/// tens of thousands of slivers in a frame. `scale` and `top` are in the image's logical pixels.
void fillLane(QImage& image, const std::vector<SpanLane::Block>& blocks, const TimeScale& scale, int top, int height,
              const SpanColours& colours);

} // namespace paceline
