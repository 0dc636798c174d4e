#pragma once

// Writes the JSON from which an HTML report's script redraws a chart or a timeline at any zoom, and shows tooltips. The
// type definitions in resources/report/drawing.js, chart.js and timeline.js describe it.

#include "ui/pictures/run_pictures.h"

#include <QJsonObject>

namespace paceline {

/// `chart` has more columns than the chart that `picture` was drawn from, so that zooming in shows more detail.
QJsonObject chartData(const Chart& chart, const ChartView& view, const Picture& picture);

/// Each lane is folded into about `blocksPerLane` blocks at most.
QJsonObject timelineData(const Timeline& timeline, int blocksPerLane, const Picture& picture);

} // namespace paceline
