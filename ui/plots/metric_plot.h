#pragma once

#include "ui/figures/charts.h"
#include "ui/theme/theme.h"

#include <qcustomplot.h>

namespace paceline {

/// One chart of a run over its steps. The wheel, a drag and the keys ask for another range; a double click, or Home,
/// for the whole.
class MetricPlot : public QCustomPlot {
    Q_OBJECT
    Q_PROPERTY(int pointCount READ pointCount)

public:
    MetricPlot(ChartKind kind, const Theme& theme);

    void display(const RunData* data, double from, double to);
    void choose(const ChartChoice& choice);
    void showCursor(std::optional<double> step);
    /// How many points are drawn.
    [[nodiscard]] int pointCount() const;

Q_SIGNALS:
    void titled(const QString& title, const QString& note);
    void zoomRequested(double from, double to);
    void pointed(std::optional<double> step);

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void redraw();
    void styleAxes();
    void addLine(const ChartLine& line);
    void zoomAround(double step, double factor);

    ChartChoice choice_;
    const Theme& theme_;
    const RunData* data_ = nullptr;
    QCPItemStraightLine* cursor_;
    QCPItemText* emptyText_;
    double grabbedStep_ = 0;
};

} // namespace paceline
