#include "ui/plots/metric_plot.h"

#include "core/support/number_text.h"
#include "ui/plots/chart_painting.h"
#include "ui/widgets/parts.h"

#include <QToolTip>

namespace paceline {
namespace {

/// Anything wider than one device pixel is a hundred times slower to draw.
QPen hairline(const QColor& colour, Qt::PenStyle style = Qt::SolidLine) {
    return {colour, 0, style};
}

} // namespace

MetricPlot::MetricPlot(const Theme& theme, Charts& charts) : theme_(theme), charts_(charts) {
    setMinimumSize(120, 88);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleDescription(
        tr("Plus and minus zoom, the arrows pan, and Home shows the whole run. Shift with an arrow "
           "moves the cursor, and Return shows its place in the timeline."));
    axisRect()->setAutoMargins(QCP::msLeft);
    axisRect()->setMargins({0, 8, 12, 20});
    layer("overlay")->setMode(QCPLayer::lmLogical);
    new PaintedLayer(this, "main", [this](QPainter& painter) {
        QColor tint = theme_.colour("accent");
        tint.setAlphaF(0.3F);
        for (const ChartBand& band : chart_.bands) {
            ColumnStrokes strokes(*this);
            strokes.cover(band.lower);
            strokes.cover(band.upper);
            strokes.paint(painter, tint);
        }
    });
    new PaintedLayer(this, "overlay", [this](QPainter& painter) { paintNotes(painter, *this, theme_, chart_); });
    styleAxes();
    connect(&theme, &Theme::changed, this, [this] {
        styleAxes();
        redraw();
    });
}

void MetricPlot::styleAxes() {
    setBackground(theme_.colour("card"));
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setBasePen(Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelFont(smallFont());
        axis->setTickLabelColor(theme_.colour("muted"));
        axis->grid()->setPen(hairline(theme_.colour("grid")));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    xAxis->grid()->setVisible(false);
}

void MetricPlot::display(const ChartChoice& choice, const ChartView& view) {
    choice_ = choice;
    view_ = view;
    redraw();
}

void MetricPlot::redraw() {
    if (!isVisible()) {
        return;
    }
    constexpr int axisPixels = 32;
    view_.columns = std::max(1, qRound((width() - axisPixels) * devicePixelRatioF()));
    chart_ = charts_.chart(choice_, view_);
    while (graphCount() > std::ssize(chart_.lines)) {
        removeGraph(graphCount() - 1);
    }
    for (int index = 0; index < std::ssize(chart_.lines); ++index) {
        setLine(index < graphCount() ? dynamic_cast<LineGraph&>(*graph(index)) : *new LineGraph(xAxis, yAxis),
                chart_.lines[static_cast<size_t>(index)]);
    }
    xAxis->setRange(view_.from, view_.to);
    yAxis->setScaleType(QCPAxis::stLinear);
    yAxis->setRange(chart_.least, chart_.greatest);
    yAxis->setScaleType(chart_.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    setTicks();
    setAccessibleName(chart_.title);
    replot(rpQueuedRefresh);
    Q_EMIT drawn();
}

void MetricPlot::setTicks() {
    const auto across = QSharedPointer<QCPAxisTickerText>::create();
    const auto up = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [x, label] : axisTicks(view_, chart_.isEmpty() ? 0 : width())) {
        across->addTick(x, label);
    }
    const size_t stride = height() < 16 * std::ssize(chart_.ticks) + 28 ? 2 : 1;
    for (size_t index = 0; index < chart_.ticks.size(); index += stride) {
        up->addTick(chart_.ticks[index], chart_.tickLabel(chart_.ticks[index]));
    }
    xAxis->setTickLabels(!chart_.isEmpty());
    xAxis->setTicker(across);
    yAxis->setTicker(up);
}

void MetricPlot::setLine(LineGraph& graph, const ChartLine& line) const {
    using enum ChartLine::Style;
    QColor colour = theme_.colour(line.colour);
    if (line.style == Faint) {
        // Opaque, since a dense line crosses its own pixels, which would darken them unevenly.
        const QColor card = theme_.colour("card");
        colour.setRgb((colour.red() + 2 * card.red()) / 3, (colour.green() + 2 * card.green()) / 3,
                      (colour.blue() + 2 * card.blue()) / 3);
    }
    const auto count = std::ssize(line.places);
    const bool dotted = (line.style == Marked && count < view_.columns / 6) || line.style == Dots || count == 1;
    graph.setPen(
        hairline(colour, line.style == Limit || (line.style == Marked && dotted) ? Qt::DashLine : Qt::SolidLine));
    graph.setLineStyle(line.style == Dots ? QCPGraph::lsNone : QCPGraph::lsLine);
    graph.setScatterStyle(dotted ? QCPScatterStyle(QCPScatterStyle::ssDisc, colour, 4) : QCPScatterStyle());
    graph.setAdaptiveSampling(false);
    const bool crowded = !dotted && line.style != Limit && count >= 2 * view_.columns;
    graph.setAntialiased(!crowded);
    graph.setCrowded(crowded ? line.places : std::span<const ChartPlace>());
    QVector<QCPGraphData> points;
    if (!crowded) {
        points.reserve(count);
        for (const ChartPlace& place : line.places) {
            points.append({place.x, place.y});
        }
    }
    graph.data()->set(points, true);
}

int MetricPlot::pointCount() const {
    int count = 0;
    for (const ChartLine& line : chart_.lines) {
        count += static_cast<int>(line.places.size());
    }
    return count;
}

void MetricPlot::showCursor(std::optional<double> x) {
    if (std::exchange(cursor_, x) != x) {
        update();
    }
}

void MetricPlot::paintEvent(QPaintEvent* event) {
    QCustomPlot::paintEvent(event);
    QPainter painter(this);
    if (cursor_ && view_.holds(*cursor_) && !chart_.isEmpty()) {
        const double x = xAxis->coordToPixel(*cursor_);
        painter.setPen(hairline(theme_.colour("muted"), Qt::DashLine));
        painter.drawLine(QLineF(x, axisRect()->top(), x, axisRect()->bottom()));
    }
    if (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        painter.setPen(theme_.colour("accent"));
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
}

void MetricPlot::zoomAround(double x, double factor) {
    Q_EMIT zoomRequested(x - (x - view_.from) * factor, x + (view_.to - x) * factor);
}

void MetricPlot::pointAt(double x, QPoint onScreen) {
    if (!chart_.isEmpty() && view_.holds(x)) {
        Q_EMIT pointed(x);
        QToolTip::showText(onScreen, plainTip(charts_.readout(choice_, view_, x)), this);
    }
}

void MetricPlot::wheelEvent(QWheelEvent* event) {
    zoomAround(xAxis->pixelToCoord(event->position().x()), std::pow(0.8, event->angleDelta().y() / 120.0));
}

void MetricPlot::mousePressEvent(QMouseEvent* event) {
    grabbed_ = xAxis->pixelToCoord(event->position().x());
    pressed_ = event->pos();
}

void MetricPlot::mouseMoveEvent(QMouseEvent* event) {
    const double x = xAxis->pixelToCoord(event->position().x());
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        pointAt(x, event->globalPosition().toPoint());
    } else if (!pressed_ || (event->pos() - *pressed_).manhattanLength() > 3) {
        pressed_.reset();
        Q_EMIT zoomRequested(view_.from + grabbed_ - x, view_.to + grabbed_ - x);
    }
}

void MetricPlot::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(pressed_, std::nullopt) && event->button() == Qt::LeftButton && view_.holds(grabbed_)) {
        Q_EMIT picked(grabbed_);
    }
}

void MetricPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    Q_EMIT zoomRequested(0, std::numeric_limits<double>::max());
}

void MetricPlot::keyPressEvent(QKeyEvent* event) {
    const double length = view_.to - view_.from;
    const double at = cursor_ && view_.holds(*cursor_) ? *cursor_ : view_.from + length / 2;
    const int key = event->key();
    const double direction = key == Qt::Key_Left ? -1 : key == Qt::Key_Right ? 1 : 0;
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomAround(at, key == Qt::Key_Minus ? 2 : 0.5);
    } else if (direction != 0 && event->modifiers().testFlag(Qt::ShiftModifier)) {
        const double x = at + direction * length / 50;
        pointAt(x, mapToGlobal(QPoint(qRound(xAxis->coordToPixel(x)), height() / 2)));
    } else if (direction != 0) {
        Q_EMIT zoomRequested(view_.from + direction * length / 4, view_.to + direction * length / 4);
    } else if (key == Qt::Key_Home) {
        mouseDoubleClickEvent(nullptr);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        Q_EMIT picked(at);
    } else {
        event->ignore();
    }
}

void MetricPlot::leaveEvent(QEvent* /*event*/) {
    Q_EMIT pointed(std::nullopt);
}

void MetricPlot::focusOutEvent(QFocusEvent* event) {
    QWidget::focusOutEvent(event);
    Q_EMIT pointed(std::nullopt);
}

void MetricPlot::resizeEvent(QResizeEvent* event) {
    QCustomPlot::resizeEvent(event);
    redraw();
}

void MetricPlot::showEvent(QShowEvent* /*event*/) {
    redraw();
}

} // namespace paceline
