#include "ui/plots/metric_plot.h"

#include "ui/plots/chart_painting.h"
#include "ui/widgets/parts.h"

#include <QToolTip>

namespace paceline {
namespace {

/// A pen that is one device pixel wide. Qt draws with any wider pen about a hundred times more slowly.
QPen hairline(const QColor& colour, Qt::PenStyle style = Qt::SolidLine) {
    return {colour, 0, style};
}

} // namespace

MetricPlot::MetricPlot(const Theme& theme, ChartBuilder& builder) : theme_(theme), builder_(builder) {
    setMinimumSize(120, 88);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleDescription(
        tr("Plus and minus zoom, the arrows pan, and Home shows the whole run. Shift with an arrow "
           "moves the cursor, and Return shows its place in the timeline."));
    axisRect()->setAutoMargins(QCP::msLeft);
    axisRect()->setMargins({0, 8, 12, 20});
    layer("overlay")->setMode(QCPLayer::lmLogical); // The layer then needs no paint buffer of its own.
    new PaintedLayer(this, "main", [this](QPainter& painter) { paintBands(painter); });
    new PaintedLayer(this, "overlay", [this](QPainter& painter) { paintAnnotations(painter, *this, theme_, chart_); });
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
    constexpr int yAxisWidth = 32;
    view_.columns = std::max(1, qRound((width() - yAxisWidth) * devicePixelRatioF()));
    chart_ = builder_.chart(choice_, view_);
    updateGraphs();
    xAxis->setRange(view_.from, view_.to);
    // The range is set on a linear axis, because a logarithmic one would alter a range that includes zero.
    yAxis->setScaleType(QCPAxis::stLinear);
    yAxis->setRange(chart_.minimum, chart_.maximum);
    yAxis->setScaleType(chart_.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    setTicks();
    setAccessibleName(chart_.title);
    replot(rpQueuedRefresh);
    Q_EMIT drawn();
}

/// Gives each of the chart's lines a graph, and reuses the graphs of the last drawing.
void MetricPlot::updateGraphs() {
    const auto lineCount = std::ssize(chart_.lines);
    while (graphCount() > lineCount) {
        removeGraph(graphCount() - 1);
    }
    while (graphCount() < lineCount) {
        new LineGraph(xAxis, yAxis); // A graph adds itself to the plot, which then owns it.
    }
    for (int index = 0; index < lineCount; ++index) {
        setLine(dynamic_cast<LineGraph&>(*graph(index)), chart_.lines[static_cast<size_t>(index)]);
    }
}

void MetricPlot::setLine(LineGraph& graph, const ChartLine& line) const {
    using enum ChartLine::Style;
    constexpr int minColumnsPerDot = 6;
    constexpr double dotSize = 4;
    constexpr int crowdedPointsPerColumn = 2;
    const auto count = std::ssize(line.points);
    const bool isMarkedAndSparse = line.style == Marked && count < view_.columns / minColumnsPerDot;
    const bool hasDots = isMarkedAndSparse || line.style == Dots || count == 1;
    const bool isDashed = line.style == Limit || (line.style == Marked && hasDots);
    const bool isCrowded = !hasDots && line.style != Limit && count >= crowdedPointsPerColumn * view_.columns;

    const QColor colour = lineColour(line);
    graph.setPen(hairline(colour, isDashed ? Qt::DashLine : Qt::SolidLine));
    graph.setLineStyle(line.style == Dots ? QCPGraph::lsNone : QCPGraph::lsLine);
    graph.setScatterStyle(hasDots ? QCPScatterStyle(QCPScatterStyle::ssDisc, colour, dotSize) : QCPScatterStyle());
    graph.setAdaptiveSampling(false); // The points are downsampled already.
    graph.setAntialiased(!isCrowded);
    graph.setCrowded(isCrowded ? line.points : std::span<const ChartPoint>());

    QVector<QCPGraphData> graphData;
    if (!isCrowded) {
        graphData.reserve(count);
        for (const ChartPoint& point : line.points) {
            graphData.append({point.x, point.y});
        }
    }
    graph.data()->set(graphData, /*alreadySorted=*/true);
}

QColor MetricPlot::lineColour(const ChartLine& line) const {
    QColor colour = theme_.colour(line.colour);
    if (line.style == ChartLine::Style::Faint) {
        // The colour is mixed with the background, and stays opaque. A dense line crosses its own pixels, and a
        // translucent colour would darken them unevenly.
        const QColor background = theme_.colour("card");
        colour.setRgb((colour.red() + 2 * background.red()) / 3, (colour.green() + 2 * background.green()) / 3,
                      (colour.blue() + 2 * background.blue()) / 3);
    }
    return colour;
}

void MetricPlot::setTicks() {
    const auto xTicker = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [x, label] : axisTicks(view_, chart_.isEmpty() ? 0 : width())) {
        xTicker->addTick(x, label);
    }

    // If the plot is too low for all the labels of the y axis, it shows every second one.
    constexpr int labelHeight = 16;
    constexpr int verticalMargins = 28;
    const bool allLabelsFit = height() >= labelHeight * std::ssize(chart_.ticks) + verticalMargins;
    const size_t stride = allLabelsFit ? 1 : 2;
    const auto yTicker = QSharedPointer<QCPAxisTickerText>::create();
    for (size_t index = 0; index < chart_.ticks.size(); index += stride) {
        yTicker->addTick(chart_.ticks[index], chart_.tickLabel(chart_.ticks[index]));
    }

    xAxis->setTickLabels(!chart_.isEmpty());
    xAxis->setTicker(xTicker);
    yAxis->setTicker(yTicker);
}

void MetricPlot::paintBands(QPainter& painter) const {
    QColor tint = theme_.colour("accent");
    tint.setAlphaF(0.3F);
    for (const ChartBand& band : chart_.bands) {
        ColumnStrokes strokes(*this);
        strokes.cover(band.lower);
        strokes.cover(band.upper);
        strokes.paint(painter, tint);
    }
}

int MetricPlot::pointCount() const {
    int count = 0;
    for (const ChartLine& line : chart_.lines) {
        count += static_cast<int>(line.points.size());
    }
    return count;
}

void MetricPlot::showCursor(std::optional<double> x) {
    if (x != cursorX_) {
        cursorX_ = x;
        update();
    }
}

/// The cursor and the focus frame are painted over QCustomPlot's buffer, so moving the cursor doesn't redraw the lines.
void MetricPlot::paintEvent(QPaintEvent* event) {
    QCustomPlot::paintEvent(event);
    QPainter painter(this);
    if (cursorX_ && view_.contains(*cursorX_) && !chart_.isEmpty()) {
        const double x = xAxis->coordToPixel(*cursorX_);
        painter.setPen(hairline(theme_.colour("muted"), Qt::DashLine));
        painter.drawLine(QLineF(x, axisRect()->top(), x, axisRect()->bottom()));
    }
    const bool hasFocusFromKeyboard = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
    if (hasFocusFromKeyboard) {
        painter.setPen(theme_.colour("accent"));
        painter.drawRect(rect().adjusted(0, 0, -1, -1));
    }
}

void MetricPlot::zoomAround(double x, double factor) {
    Q_EMIT zoomRequested(x - (x - view_.from) * factor, x + (view_.to - x) * factor);
}

void MetricPlot::requestWholeRun() {
    Q_EMIT zoomRequested(0, std::numeric_limits<double>::max());
}

void MetricPlot::moveCursor(double x, QPoint toolTipPosition) {
    if (!chart_.isEmpty() && view_.contains(x)) {
        Q_EMIT cursorMoved(x);
        QToolTip::showText(toolTipPosition, plainToolTip(builder_.tooltipAt(choice_, view_, x)), this);
    }
}

void MetricPlot::wheelEvent(QWheelEvent* event) {
    constexpr double zoomPerNotch = 0.8;
    const double notches = event->angleDelta().y() / static_cast<double>(QWheelEvent::DefaultDeltasPerStep);
    zoomAround(xAxis->pixelToCoord(event->position().x()), std::pow(zoomPerNotch, notches));
}

void MetricPlot::mousePressEvent(QMouseEvent* event) {
    grabbedX_ = xAxis->pixelToCoord(event->position().x());
    pressPosition_ = event->pos();
}

void MetricPlot::mouseMoveEvent(QMouseEvent* event) {
    constexpr int maxClickPixels = 3;
    const double x = xAxis->pixelToCoord(event->position().x());
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        moveCursor(x, event->globalPosition().toPoint());
        return;
    }
    const bool isDrag = !pressPosition_ || (event->pos() - *pressPosition_).manhattanLength() > maxClickPixels;
    if (isDrag) {
        pressPosition_.reset();
        Q_EMIT zoomRequested(view_.from + grabbedX_ - x, view_.to + grabbedX_ - x);
    }
}

void MetricPlot::mouseReleaseEvent(QMouseEvent* event) {
    const bool isClick = pressPosition_.has_value();
    pressPosition_.reset();
    if (isClick && event->button() == Qt::LeftButton && view_.contains(grabbedX_)) {
        Q_EMIT picked(grabbedX_);
    }
}

void MetricPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    requestWholeRun();
}

void MetricPlot::keyPressEvent(QKeyEvent* event) {
    constexpr int cursorStepsPerView = 50;
    constexpr int panStepsPerView = 4;
    const double length = view_.to - view_.from;
    const bool hasCursor = cursorX_ && view_.contains(*cursorX_);
    const double currentX = hasCursor ? *cursorX_ : view_.from + length / 2;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoomAround(currentX, 0.5);
        break;
    case Qt::Key_Minus:
        zoomAround(currentX, 2);
        break;
    case Qt::Key_Left:
    case Qt::Key_Right: {
        const double direction = event->key() == Qt::Key_Left ? -1 : 1;
        if (event->modifiers().testFlag(Qt::ShiftModifier)) {
            const double x = currentX + direction * length / cursorStepsPerView;
            moveCursor(x, mapToGlobal(QPoint(qRound(xAxis->coordToPixel(x)), height() / 2)));
        } else {
            const double shift = direction * length / panStepsPerView;
            Q_EMIT zoomRequested(view_.from + shift, view_.to + shift);
        }
        break;
    }
    case Qt::Key_Home:
        requestWholeRun();
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        Q_EMIT picked(currentX);
        break;
    default:
        event->ignore();
    }
}

void MetricPlot::leaveEvent(QEvent* /*event*/) {
    Q_EMIT cursorMoved(std::nullopt);
}

void MetricPlot::focusOutEvent(QFocusEvent* event) {
    QWidget::focusOutEvent(event);
    Q_EMIT cursorMoved(std::nullopt);
}

void MetricPlot::resizeEvent(QResizeEvent* event) {
    QCustomPlot::resizeEvent(event);
    redraw();
}

void MetricPlot::showEvent(QShowEvent* /*event*/) {
    redraw();
}

} // namespace paceline
