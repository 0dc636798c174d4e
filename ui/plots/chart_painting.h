#pragma once

// What a chart has beside its lines, and QCustomPlot either lacks or draws slowly.

#include "ui/figures/chart.h"
#include "ui/theme/theme.h"

#include <qcustomplot.h>

#include <span>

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

/// A stroke for each pixel column, from the least to the greatest that some lines reach in it. That fills a band, and
/// draws a line with several points to a column without going over any pixel twice.
class ColumnStrokes {
public:
    explicit ColumnStrokes(const QCustomPlot& plot);

    void cover(std::span<const ChartPlace> line);
    void paint(QPainter& painter, const QColor& colour) const;

private:
    struct Reach {
        double least = std::numeric_limits<double>::infinity();
        double greatest = -std::numeric_limits<double>::infinity();
    };

    /// On the line that looks straight.
    [[nodiscard]] double heightAt(ChartPlace from, ChartPlace to, double x) const;

    const QCustomPlot& plot_;
    double left_;
    double ratio_;
    std::vector<Reach> reach_;
};

/// A line of one device pixel, or of two on a dense screen.
class LineGraph : public QCPGraph {
public:
    using QCPGraph::QCPGraph;

    /// Places to draw as upright strokes, instead of the graph's own data. They must last until the next call.
    void setCrowded(std::span<const ChartPlace> places) { crowded_ = places; }

protected:
    void draw(QCPPainter* painter) override;

private:
    std::span<const ChartPlace> crowded_;
};

/// Each kind has a shape of its own, as well as a colour.
void paintMarkSign(QPainter& painter, const Theme& theme, ChartMark::Kind kind, QPointF centre);

/// The marks, the names of limits, and why the chart is empty if it is.
void paintNotes(QPainter& painter, const QCustomPlot& plot, const Theme& theme, const Chart& chart);

} // namespace paceline
