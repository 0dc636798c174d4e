#pragma once

// Paints the parts of a chart that QCustomPlot either lacks or draws too slowly: bands, lines with several points in
// each pixel column, marks and the labels of limits.

#include "ui/figures/chart.h"
#include "ui/theme/theme.h"

#include <qcustomplot.h>

#include <span>

namespace paceline {

/// Calls a function to paint on one of a plot's layers. The plot owns it.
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

/// Draws lines as one vertical stroke in each column of device pixels, from the lowest to the highest value that the
/// lines reach in that column.
///
/// For a line with several points per column, that looks the same as joining the points, and is much faster because no
/// pixel is painted twice. For the two edges of a band, it fills the band.
class ColumnStrokes {
public:
    explicit ColumnStrokes(const QCustomPlot& plot);

    /// Extends the strokes so that they cover `line`, whose points must be ordered by x.
    void cover(std::span<const ChartPoint> line);
    void paint(QPainter& painter, const QColor& colour) const;

private:
    /// The values in one column, in the units of the y axis. It starts empty.
    struct ValueRange {
        double minimum = std::numeric_limits<double>::infinity();
        double maximum = -std::numeric_limits<double>::infinity();
    };

    /// The y at `x` on the segment between two points. The segment is straight on screen, even on a log scale.
    [[nodiscard]] double interpolate(ChartPoint from, ChartPoint to, double x) const;

    const QCustomPlot& plot_;
    double left_; ///< The left edge of the plot's area, in logical pixels.
    double devicePixelRatio_;
    std::vector<ValueRange> columns_;
};

/// A chart's line. It is one device pixel wide, or two on a high-DPI screen.
class LineGraph : public QCPGraph {
public:
    using QCPGraph::QCPGraph;

    /// Draws `points` with ColumnStrokes in place of the graph's own data, unless the span is empty. The points are not
    /// copied, and must stay alive until the next call.
    void setCrowded(std::span<const ChartPoint> points) { crowdedPoints_ = points; }

protected:
    void draw(QCPPainter* painter) override;

private:
    std::span<const ChartPoint> crowdedPoints_;
};

/// Paints the symbol of a kind of mark. The kinds differ in shape as well as in colour, for colour-blind readers.
void paintMarkSymbol(QPainter& painter, const Theme& theme, ChartMark::Kind kind, QPointF centre);

/// Paints a chart's marks and the labels of its limits. For an empty chart, it paints the text that says why.
void paintAnnotations(QPainter& painter, const QCustomPlot& plot, const Theme& theme, const Chart& chart);

} // namespace paceline
