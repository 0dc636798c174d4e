#include "ui/plots/chart_legend.h"

#include "ui/plots/chart_painting.h"
#include "ui/widgets/parts.h"

namespace paceline {

ChartLegend::ChartLegend(const Theme& theme) : theme_(theme) {
    setObjectName("chartLegend");
}

void ChartLegend::display(const QList<Entry>& entries) {
    if (std::exchange(entries_, entries) != entries) {
        QStringList texts;
        std::ranges::transform(entries, std::back_inserter(texts), &Entry::text);
        setToolTip(plainTip(texts.join('\n')));
        setAccessibleName(texts.join(", "));
        update();
    }
}

void ChartLegend::paintEvent(QPaintEvent* /*event*/) {
    constexpr int signWidth = 14;
    constexpr int gap = 12;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    const QFontMetrics metrics = painter.fontMetrics();
    int wanted = 0;
    for (const Entry& entry : entries_) {
        wanted += signWidth + metrics.horizontalAdvance(entry.text) + gap;
    }
    const int longest = wanted <= width() ? width() : width() / static_cast<int>(entries_.size()) - signWidth - gap;
    int left = std::max(0, width() - wanted);
    for (const Entry& entry : entries_) {
        const QPointF centre(left + 5, height() / 2.0);
        if (entry.sign) {
            paintMarkSign(painter, theme_, *entry.sign, centre);
        } else {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme_.colour(entry.colour));
            painter.drawEllipse(centre, 4, 4);
        }
        const QString text = metrics.elidedText(entry.text, entry.sign ? Qt::ElideRight : Qt::ElideLeft, longest);
        painter.setPen(theme_.colour("muted"));
        painter.drawText(QRect(left + signWidth, 0, width(), height()), Qt::AlignVCenter, text);
        left += signWidth + metrics.horizontalAdvance(text) + gap;
    }
}

} // namespace paceline
