#include "ui/plots/chart_legend.h"

#include "ui/plots/chart_painting.h"
#include "ui/widgets/parts.h"

namespace paceline {

ChartLegend::ChartLegend(const Theme& theme) : theme_(theme) {
    setObjectName("chartLegend");
}

void ChartLegend::display(const QList<Entry>& entries) {
    if (entries == entries_) {
        return;
    }
    entries_ = entries;
    QStringList texts;
    for (const Entry& entry : entries) {
        texts << entry.text;
    }
    setToolTip(plainToolTip(texts.join('\n')));
    setAccessibleName(texts.join(", "));
    update();
}

void ChartLegend::paintEvent(QPaintEvent* /*event*/) {
    constexpr int symbolWidth = 14;
    constexpr int gap = 12;
    constexpr int dotRadius = 4;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    const QFontMetrics metrics = painter.fontMetrics();

    // The legend is aligned to the right. If it doesn't fit, each entry gets an equal share of the width.
    int fullWidth = 0;
    for (const Entry& entry : entries_) {
        fullWidth += symbolWidth + metrics.horizontalAdvance(entry.text) + gap;
    }
    const bool fits = fullWidth <= width();
    const int maxTextWidth = fits ? width() : width() / static_cast<int>(entries_.size()) - symbolWidth - gap;
    int left = std::max(0, width() - fullWidth);

    for (const Entry& entry : entries_) {
        const QPointF centre(left + 5, height() / 2.0);
        if (entry.markKind) {
            paintMarkSymbol(painter, theme_, *entry.markKind, centre);
        } else {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme_.colour(entry.colour));
            painter.drawEllipse(centre, dotRadius, dotRadius);
        }
        // The names of similar runs differ at their ends, so they lose their beginnings.
        const Qt::TextElideMode elision = entry.markKind ? Qt::ElideRight : Qt::ElideLeft;
        const QString text = metrics.elidedText(entry.text, elision, maxTextWidth);
        painter.setPen(theme_.colour("muted"));
        painter.drawText(QRect(left + symbolWidth, 0, width(), height()), Qt::AlignVCenter, text);
        left += symbolWidth + metrics.horizontalAdvance(text) + gap;
    }
}

} // namespace paceline
