#pragma once

// A run's pictures as inline SVG, with colours from the page's CSS variables. Their size doesn't grow with the run.

#include "ui/figures/charts.h"

namespace paceline {

/// How many columns a chart for chartSvg() should be reduced to.
constexpr int svgChartColumns = 240;

/// The chart from step 0 to `lastStep`, and its legend.
QString chartSvg(const Chart& chart, double lastStep);

/// The ranks' spans between two times on the run's clock. Where not all ranks fit, `shown` is among those that do.
QString timelineSvg(const RunData& data, double from, double to, std::optional<int> shown = {});
QString spanLegend(const RunData& data);

} // namespace paceline
