#pragma once

// Checks by its pixels that a chart draws a spike. The tests and the benchmark of the window both use it.

#include "ui/plots/metric_plot.h"

namespace paceline {

/// Whether the plot has drawn a spike whose tip is at (x, y). Without the spike, that place must be background.
inline bool showsSpike(MetricPlot& plot, double x, double y) {
    const QImage picture = plot.grab().toImage();
    const QPoint tip =
        (QPointF(plot.xAxis->coordToPixel(x), plot.yAxis->coordToPixel(y)) * picture.devicePixelRatio()).toPoint();
    const QColor background = picture.pixelColor(0, 0);
    if (!plot.yAxis->range().contains(y)) {
        return false;
    }
    for (int across = -2; across <= 2; ++across) {
        // Several rows must have ink, so that a grid line doesn't count.
        bool isColumnInked = true;
        for (int down = 3; down <= 5; ++down) {
            isColumnInked = isColumnInked && picture.pixelColor(tip + QPoint(across, down)) != background;
        }
        if (isColumnInked) {
            return true;
        }
    }
    return false;
}

} // namespace paceline
