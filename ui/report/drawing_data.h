#pragma once

// What resources/report/report.js needs to hover and zoom a drawing. Its type definitions describe these objects.

#include "ui/pictures/run_pictures.h"

#include <QJsonObject>

namespace paceline {

/// `chart` is finer than the one that `picture` was drawn from, and its marks have their texts.
QJsonObject chartData(const Chart& chart, const ChartView& view, const Picture& picture);

/// With at most about `blocks` for each lane.
QJsonObject timelineData(const Timeline& timeline, int blocks, const Picture& picture);

} // namespace paceline
