#include "ui/editor/length_histogram.h"

#include "core/support/number_text.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace paceline {

LengthBins::LengthBins(const std::vector<int64_t>& lengths, int64_t maxLength) {
    constexpr int64_t maxBins = 48;
    constexpr size_t outliersOneIn = 100;
    if (lengths.empty()) {
        return;
    }
    std::vector<int64_t> sorted = lengths;
    std::ranges::sort(sorted);
    const int64_t longest = std::max<int64_t>(1, sorted.back());
    const int64_t usualLongest = sorted[sorted.size() - 1 - sorted.size() / outliersOneIn];
    // Outliers must not squeeze the other records into one bin, nor may a limit that is far above them all.
    int64_t end = std::min(longest, 2 * std::max(maxLength, usualLongest));
    if (maxLength <= 2 * longest) {
        end = std::max(end, maxLength);
    }
    width = std::max<int64_t>(1, (end + maxBins - 1) / maxBins);
    firstStart = maxLength <= end ? -((width - maxLength % width) % width) : 0;
    counts.resize(static_cast<size_t>(std::max<int64_t>(1, (end - firstStart + width - 1) / width)));
    lastIsOpen = longest > startOf(counts.size());
    for (const int64_t length : lengths) {
        const auto bin = static_cast<size_t>(std::max<int64_t>(0, length - firstStart - 1) / width);
        ++counts[std::min(bin, counts.size() - 1)];
    }
}

LengthHistogram::LengthHistogram(const Theme& theme) : theme_(theme) {
    setObjectName("lengthHistogram");
    setAccessibleName(tr("The lengths of the records"));
    setMouseTracking(true);
    setFixedHeight(100);
}

void LengthHistogram::display(const std::vector<int64_t>& lengths, int64_t maxLength) {
    bins_ = LengthBins(lengths, maxLength);
    maxLength_ = maxLength;
    hoveredBin_.reset();
    caption_.clear();
    if (!lengths.empty()) {
        std::vector<int64_t> sorted = lengths;
        std::ranges::sort(sorted);
        const auto cutCount = sorted.end() - std::ranges::upper_bound(sorted, maxLength);
        caption_ = tr("Tokens per record: median %1, longest %2. Cut short: %3 of %4")
                       .arg(countText(sorted[sorted.size() / 2]), countText(sorted.back()), countText(cutCount),
                            countText(sorted.size()));
    }
    setAccessibleDescription(caption_);
    update();
}

QRectF LengthHistogram::plotArea() const {
    // The margins hold the axes' labels and the caption.
    return QRectF(rect()).adjusted(40, 24, -4, -18);
}

double LengthHistogram::xOf(int64_t tokens) const {
    const auto span = static_cast<double>(bins_.startOf(bins_.counts.size()) - bins_.firstStart);
    return plotArea().left() + plotArea().width() * static_cast<double>(tokens - bins_.firstStart) / span;
}

QString LengthHistogram::binText(size_t bin) const {
    const QString shortest = countText(std::max<int64_t>(1, bins_.startOf(bin) + 1));
    const QString records = countText(bins_.counts[bin]);
    if (bins_.lastIsOpen && bin + 1 == bins_.counts.size()) {
        return tr("Records of %1 tokens or more: %2").arg(shortest, records);
    }
    return tr("Records of %1 to %2 tokens: %3").arg(shortest, countText(bins_.startOf(bin + 1)), records);
}

void LengthHistogram::paintEvent(QPaintEvent* /*event*/) {
    if (bins_.counts.empty()) {
        return;
    }
    QPainter painter(this);
    painter.setFont(smallFont());
    paintAxes(painter);
    paintBars(painter);
    paintLimit(painter);
}

void LengthHistogram::paintBars(QPainter& painter) const {
    constexpr double minBarHeight = 2; // A single record must be seen beside thousands.
    const QRectF area = plotArea();
    const auto highest = static_cast<double>(std::ranges::max(bins_.counts));
    for (size_t bin = 0; bin < bins_.counts.size(); ++bin) {
        if (bins_.counts[bin] == 0) {
            continue;
        }
        const double height = std::max(minBarHeight, area.height() * static_cast<double>(bins_.counts[bin]) / highest);
        const QRectF bar(QPointF(std::round(xOf(bins_.startOf(bin))) + 1, area.bottom() - height),
                         QPointF(std::round(xOf(bins_.startOf(bin + 1))), area.bottom()));
        const QString colour = bins_.startOf(bin) >= maxLength_ ? "warning" : "accent";
        painter.fillRect(bar, theme_.colour(hoveredBin_ == bin ? "text" : colour));
    }
}

void LengthHistogram::paintAxes(QPainter& painter) const {
    const QRectF area = plotArea();
    const int64_t end = bins_.startOf(bins_.counts.size());
    painter.setPen(theme_.colour("grid"));
    painter.drawLine(area.topLeft(), area.topRight());
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    painter.setPen(theme_.colour("muted"));
    painter.drawText(QRectF(0, area.top() - 8, area.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter,
                     countText(std::ranges::max(bins_.counts)));
    const QRectF labels(area.left(), area.bottom() + 3, area.width(), 16);
    painter.drawText(labels, Qt::AlignLeft, countText(0));
    painter.drawText(labels, Qt::AlignHCenter, countText((bins_.firstStart + end) / 2));
    painter.drawText(labels, Qt::AlignRight, countText(end) + (bins_.lastIsOpen ? "+" : ""));
}

/// The caption and the limit's label share the line above the bars, so the label is at its right end.
void LengthHistogram::paintLimit(QPainter& painter) const {
    const QRectF area = plotArea();
    const bool isInView = maxLength_ <= bins_.startOf(bins_.counts.size());
    const QString label =
        isInView ? tr("limit %1").arg(countText(maxLength_)) : tr("limit %1, off the scale").arg(countText(maxLength_));
    const int labelWidth = painter.fontMetrics().horizontalAdvance(label);
    const QRectF topLine(0, 2, area.right(), 16);
    painter.setPen(theme_.colour("muted"));
    painter.drawText(topLine, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(hoveredBin_ ? binText(*hoveredBin_) : caption_, Qt::ElideRight,
                                                      static_cast<int>(topLine.width()) - labelWidth - 32));
    painter.setPen(theme_.colour(isInView ? "text" : "muted"));
    painter.drawText(topLine, Qt::AlignVCenter | Qt::AlignRight, label);
    if (isInView) {
        const double x = std::round(xOf(maxLength_));
        const QPointF keyEnd(topLine.right() - labelWidth - 6, topLine.center().y());
        painter.setPen(QPen(theme_.colour("text"), 1, Qt::DashLine));
        painter.drawLine(QPointF(x, area.top() - 4), QPointF(x, area.bottom()));
        painter.drawLine(keyEnd - QPointF(16, 0), keyEnd);
    }
}

void LengthHistogram::mouseMoveEvent(QMouseEvent* event) {
    const double fraction = (event->position().x() - plotArea().left()) / plotArea().width();
    hoveredBin_.reset();
    if (fraction >= 0 && fraction < 1 && !bins_.counts.empty()) {
        hoveredBin_ = static_cast<size_t>(fraction * static_cast<double>(bins_.counts.size()));
    }
    update();
}

void LengthHistogram::leaveEvent(QEvent* /*event*/) {
    hoveredBin_.reset();
    update();
}

} // namespace paceline
