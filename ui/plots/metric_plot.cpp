#include "ui/plots/metric_plot.h"

#include "core/support/number_text.h"
#include "ui/widgets/parts.h"

#include <QToolTip>

namespace paceline {
namespace {

void setTicks(QCPAxis* axis, const std::vector<double>& ticks, const Chart& labelledAs = {}) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const double tick : ticks) {
        ticker->addTick(tick, labelledAs.tickLabel(tick));
    }
    axis->setTicker(ticker);
}

/// Anything wider than one device pixel is a hundred times slower to draw.
QPen hairline(const QColor& colour, Qt::PenStyle style = Qt::SolidLine) {
    return {colour, 0, style};
}

} // namespace

MetricPlot::MetricPlot(ChartKind kind, const Theme& theme)
    : choice_{kind}, theme_(theme), cursor_(new QCPItemStraightLine(this)), emptyText_(new QCPItemText(this)) {
    setMinimumSize(120, 96);
    setFocusPolicy(Qt::StrongFocus);
    axisRect()->setAutoMargins(QCP::msLeft);
    axisRect()->setMargins({0, 8, 12, 22});
    cursor_->setLayer("overlay");
    cursor_->setVisible(false);
    emptyText_->position->setType(QCPItemPosition::ptAxisRectRatio);
    emptyText_->position->setCoords(0.5, 0.5);
    emptyText_->setClipToAxisRect(false);
    emptyText_->setFont(smallFont());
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
    cursor_->setPen(hairline(theme_.colour("muted"), Qt::DotLine));
    emptyText_->setColor(theme_.colour("muted"));
}

void MetricPlot::display(const RunData* data, double from, double to) {
    data_ = data;
    xAxis->setRange(from, to);
    redraw();
}

void MetricPlot::choose(const ChartChoice& choice) {
    choice_ = choice;
    redraw();
}

void MetricPlot::redraw() {
    const QCPRange steps = xAxis->range();
    const int columns = std::max(1, qRound(width() * devicePixelRatioF()));
    const Chart chart = data_ != nullptr ? chartOf(choice_, *data_, steps.lower, steps.upper, columns) : Chart();
    clearGraphs();
    for (const ChartLine& line : chart.lines) {
        addLine(line);
    }
    if (!chart.notFiniteSteps.empty()) {
        QCPGraph* marks = addGraph();
        marks->setLineStyle(QCPGraph::lsNone);
        marks->setScatterStyle({QCPScatterStyle::ssCross, theme_.colour("danger"), 9});
        for (const qint64 step : chart.notFiniteSteps) {
            marks->addData(static_cast<double>(step), chart.greatest * 0.95);
        }
    }
    for (const qint64 step : chart.patchSteps) {
        addLine({{}, "warning", ChartLine::Style::Limit, {{step, 0, chart.least}, {step, 0, chart.greatest}}});
    }
    yAxis->setScaleType(chart.logarithmic && !chart.isEmpty() ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    yAxis->setRange(chart.least, chart.greatest);
    const int stepTicks = std::min(width() / 90, static_cast<int>(std::min(steps.size(), 100.0)));
    setTicks(xAxis, chart.isEmpty() ? std::vector<double>() : roundTicks(steps.lower, steps.upper, stepTicks));
    setTicks(yAxis, chart.isEmpty() ? std::vector<double>() : chart.ticks, chart);
    emptyText_->setText(chart.whenEmpty);
    emptyText_->setVisible(chart.isEmpty());
    setAccessibleName(chart.title);
    Q_EMIT titled(chart.title, chart.note);
    replot(rpQueuedReplot);
}

void MetricPlot::addLine(const ChartLine& line) {
    QColor colour = theme_.colour(line.colour);
    colour.setAlphaF(line.style == ChartLine::Style::Faint ? 0.25F : 1);
    using enum ChartLine::Style;
    QCPGraph* graph = addGraph();
    graph->setPen(hairline(colour, line.style == Marked || line.style == Limit ? Qt::DashLine : Qt::SolidLine));
    graph->setLineStyle(line.style == Dots ? QCPGraph::lsNone : QCPGraph::lsLine);
    graph->setAdaptiveSampling(false);
    if (line.style == Marked || line.style == Dots || line.points.size() == 1) {
        graph->setScatterStyle({QCPScatterStyle::ssDisc, colour, 4});
    }
    QVector<QCPGraphData> points;
    points.reserve(std::ssize(line.points));
    for (const Point& point : line.points) {
        points.append({static_cast<double>(point.step), point.value});
    }
    graph->data()->set(points, true);
}

int MetricPlot::pointCount() const {
    int count = 0;
    for (int index = 0; index < graphCount(); ++index) {
        count += graph(index)->dataCount();
    }
    return count;
}

void MetricPlot::showCursor(std::optional<double> step) {
    cursor_->setVisible(step && graphCount() > 0);
    cursor_->point1->setCoords(step.value_or(0), yAxis->range().lower);
    cursor_->point2->setCoords(step.value_or(0), yAxis->range().upper);
    cursor_->layer()->replot();
}

void MetricPlot::zoomAround(double step, double factor) {
    const QCPRange steps = xAxis->range();
    Q_EMIT zoomRequested(step - (step - steps.lower) * factor, step + (steps.upper - step) * factor);
}

void MetricPlot::wheelEvent(QWheelEvent* event) {
    zoomAround(xAxis->pixelToCoord(event->position().x()), std::pow(0.8, event->angleDelta().y() / 120.0));
}

void MetricPlot::mousePressEvent(QMouseEvent* event) {
    grabbedStep_ = xAxis->pixelToCoord(event->position().x());
}

void MetricPlot::mouseMoveEvent(QMouseEvent* event) {
    const double step = xAxis->pixelToCoord(event->position().x());
    if (event->buttons().testFlag(Qt::LeftButton)) {
        const QCPRange moved = xAxis->range() + (grabbedStep_ - step);
        Q_EMIT zoomRequested(moved.lower, moved.upper);
    } else if (data_ != nullptr && graphCount() > 0 && xAxis->range().contains(step)) {
        Q_EMIT pointed(step);
        QToolTip::showText(event->globalPosition().toPoint(),
                           plainTip(tr("Step %1").arg(countText(step)) + "\n" +
                                    readoutOf(choice_, *data_, step, xAxis->range().size() * 6 / width())),
                           this);
    }
}

void MetricPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    Q_EMIT zoomRequested(0, std::numeric_limits<double>::max());
}

void MetricPlot::keyPressEvent(QKeyEvent* event) {
    const QCPRange steps = xAxis->range();
    const int key = event->key();
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoomAround(steps.center(), key == Qt::Key_Minus ? 2 : 0.5);
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        const QCPRange moved = steps + steps.size() * (key == Qt::Key_Left ? -0.25 : 0.25);
        Q_EMIT zoomRequested(moved.lower, moved.upper);
    } else if (key == Qt::Key_Home) {
        mouseDoubleClickEvent(nullptr);
    } else {
        event->ignore();
    }
}

void MetricPlot::leaveEvent(QEvent* /*event*/) {
    Q_EMIT pointed(std::nullopt);
}

void MetricPlot::resizeEvent(QResizeEvent* event) {
    QCustomPlot::resizeEvent(event);
    redraw();
}

} // namespace paceline
