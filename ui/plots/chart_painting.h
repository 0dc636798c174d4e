#pragma once

// What a chart has beside its lines, and QCustomPlot either lacks or draws slowly.

#include "ui/figures/chart.h"
#include "ui/theme/theme.h"

#include <qcustomplot.h>

namespace paceline {

/// Paints with a function, on one of a plot's layers.
class PaintedLayer : public QCPLayerable {
public:
    PaintedLayer(QCustomPlot* plot, const char* layer, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, layer), paint_(std::move(paint)) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }
    void draw(QCPPainter* painter) override { paint_(*painter); }

private:
    std::function<void(QPainter&)> paint_;
};

/// A stroke for each pixel column, from the least to the greatest that either edge reaches in it.
void paintBand(QPainter& painter, const QCustomPlot& plot, const ChartBand& band, const QColor& colour);

/// Each kind has a shape of its own, as well as a colour.
void paintMarkSign(QPainter& painter, const Theme& theme, ChartMark::Kind kind, QPointF centre);

/// The marks, the names of limits, and why the chart is empty if it is.
void paintNotes(QPainter& painter, const QCustomPlot& plot, const Theme& theme, const Chart& chart);

} // namespace paceline
