#pragma once

// Labels a span, which is one bar of a timeline. Both a run's measured timeline and the predicted timeline of a
// pipeline schedule use it.

#include "ui/theme/theme.h"

#include <QPainter>

namespace paceline {

/// Writes a micro-batch's number on its span, if there is room.
inline void paintMicroBatch(QPainter& painter, const Theme& theme, const QRectF& span, int number) {
    constexpr int padding = 2;
    const QString text = QString::number(number);
    const bool fits = painter.fontMetrics().horizontalAdvance(text) + padding <= span.width() &&
                      painter.fontMetrics().ascent() <= span.height();
    if (fits) {
        painter.setPen(theme.colour("onSpan"));
        painter.drawText(span, Qt::AlignCenter, text);
    }
}

} // namespace paceline
