#pragma once

#include "ui/figures/chart_builder.h"
#include "ui/theme/theme.h"

#include <qcustomplot.h>

namespace paceline {

class LineGraph;

/// Draws one chart with QCustomPlot, and turns mouse and keyboard input into requests to zoom and pan.
///
/// The cost of drawing follows the plot's width, not the run's length. The ChartBuilder reduces each series to at most
/// four points per pixel column, and a line with two or more per column is drawn as one vertical stroke per column.
///
/// The plot never changes its own range or cursor. It emits a signal, and ChartRow applies that to all of its plots.
class MetricPlot : public QCustomPlot {
    Q_OBJECT
    Q_PROPERTY(int pointCount READ pointCount)

public:
    /// `builder` must outlive the plot.
    MetricPlot(const Theme& theme, ChartBuilder& builder);

    /// `view.columns` is ignored, as the plot takes that number from its own width.
    void display(const ChartChoice& choice, const ChartView& view);
    void showCursor(std::optional<double> x);
    /// The chart that was drawn last. A hidden plot isn't redrawn.
    [[nodiscard]] const Chart& chart() const { return chart_; }
    /// The number of points in all lines of that chart.
    [[nodiscard]] int pointCount() const;

Q_SIGNALS:
    void drawn();
    /// The wheel, a drag or a key asks for another range. A double click or Home asks for one that covers any run.
    void zoomRequested(double from, double to);
    /// `x` is empty when the pointer or the focus has left the plot.
    void cursorMoved(std::optional<double> x);
    /// The user has clicked at `x`, or pressed Return with the cursor there.
    void picked(double x);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void styleAxes();
    void redraw();
    void updateGraphs();
    void setLine(LineGraph& graph, const ChartLine& line) const;
    [[nodiscard]] QColor lineColour(const ChartLine& line) const;
    void setTicks();
    void paintBands(QPainter& painter) const;

    /// `factor` scales the length of the range, so a factor below 1 zooms in.
    void zoomAround(double x, double factor);
    void requestWholeRun();
    /// Also shows the chart's values at `x` in a tool tip.
    void moveCursor(double x, QPoint toolTipPosition);

    const Theme& theme_;
    ChartBuilder& builder_;
    ChartChoice choice_;
    ChartView view_;
    Chart chart_;
    std::optional<double> cursorX_;
    double grabbedX_ = 0;                 ///< Where on the x axis the mouse button was pressed.
    std::optional<QPoint> pressPosition_; ///< It is reset when the press becomes a drag, or the button is released.
};

} // namespace paceline
