#pragma once

#include "ui/figures/charts.h"
#include "ui/theme/theme.h"

#include <qcustomplot.h>

namespace paceline {

class LineGraph;

/// Draws one chart. The wheel, a drag and the keys ask for another range; a double click, or Home, for the whole.
class MetricPlot : public QCustomPlot {
    Q_OBJECT
    Q_PROPERTY(int pointCount READ pointCount)

public:
    /// `charts` must outlive this.
    MetricPlot(const Theme& theme, Charts& charts);

    /// The plot sets the view's columns itself.
    void display(const ChartChoice& choice, const ChartView& view);
    void showCursor(std::optional<double> x);
    /// As last drawn.
    [[nodiscard]] const Chart& chart() const { return chart_; }
    [[nodiscard]] int pointCount() const;

Q_SIGNALS:
    void drawn();
    void zoomRequested(double from, double to);
    void pointed(std::optional<double> x);
    /// A click, or Return at the cursor.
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
    void redraw();
    void styleAxes();
    void setLine(LineGraph& graph, const ChartLine& line) const;
    void setTicks();
    void zoomAround(double x, double factor);
    void pointAt(double x, QPoint onScreen);

    const Theme& theme_;
    Charts& charts_;
    ChartChoice choice_;
    ChartView view_;
    Chart chart_;
    std::optional<double> cursor_;
    double grabbed_ = 0;
    std::optional<QPoint> pressed_; ///< Empty once the press has become a drag.
};

} // namespace paceline
