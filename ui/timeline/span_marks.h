#pragma once

#include "ui/theme/theme.h"

#include <QPainter>

namespace paceline {

/// Writes a micro-batch's number on its span, if there is room.
inline void paintMicroBatch(QPainter& painter, const Theme& theme, const QRectF& span, int number) {
    const QString text = QString::number(number);
    if (painter.fontMetrics().horizontalAdvance(text) + 2 <= span.width() &&
        painter.fontMetrics().ascent() <= span.height()) {
        painter.setPen(theme.colour("onSpan"));
        painter.drawText(span, Qt::AlignCenter, text);
    }
}

} // namespace paceline
