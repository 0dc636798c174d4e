#pragma once

#include "ui/plots/metric_plot.h"

namespace paceline {

/// Whether the plot's own pixels show something at a place, where a chart without the spike has only its background.
inline bool showsSpike(MetricPlot& plot, double x, double y) {
    const QImage picture = plot.grab().toImage();
    const QPoint tip =
        (QPointF(plot.xAxis->coordToPixel(x), plot.yAxis->coordToPixel(y)) * picture.devicePixelRatio()).toPoint();
    const QColor background = picture.pixelColor(0, 0);
    bool inked = false;
    for (int across = -2; across <= 2 && plot.yAxis->range().contains(y); ++across) {
        // Several rows, so that a grid line doesn't count.
        bool column = true;
        for (int down = 3; down <= 5; ++down) {
            column = column && picture.pixelColor(tip + QPoint(across, down)) != background;
        }
        inked = inked || column;
    }
    return inked;
}

} // namespace paceline
