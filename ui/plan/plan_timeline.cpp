#include "ui/plan/plan_timeline.h"

#include "core/runs/state/state_texts.h"
#include "core/support/number_text.h"
#include "ui/theme/tokens.h"
#include "ui/timeline/span_marks.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <map>

namespace paceline {
namespace {

constexpr int planLegendHeight = 18;

SpanKind spanKindOfOp(const Op& op) {
    if (op.kind != OpKind::Compute) {
        return SpanKind::Transfer;
    }
    return op.backward ? SpanKind::Backward : SpanKind::Forward;
}

/// Identifies one micro-batch's forward or backward pass through one stage, on one rank.
struct StagePassKey {
    int microBatch = 0;
    int member = 0;
    int stage = 0;
    bool isBackward = false;

    auto operator<=>(const StagePassKey&) const = default;
};

} // namespace

PlanTimeline::PlanTimeline(const Theme& theme) : PlanRows(theme, /*topMargin=*/0, planLegendHeight) {
    setObjectName("planTimeline");
    setAccessibleName(tr("Predicted timeline"));
}

double PlanTimeline::timeToX(double seconds) const {
    return labelWidth() + (width() - labelWidth() - 1) * seconds / spanSeconds();
}

QRectF PlanTimeline::barRect(const PlanBar& bar) const {
    // These are fractions of a row's height.
    constexpr double computeHeight = 0.66;
    constexpr double transferTop = computeHeight + 0.03;
    constexpr double transferHeight = 0.16;
    const double left = timeToX(bar.start);
    const double barWidth = std::max(1.0, timeToX(bar.end) - left);
    if (bar.op.kind == OpKind::Compute) {
        return {left, rowTop(bar.member), barWidth, rowHeight() * computeHeight};
    }
    return {left, rowTop(bar.member) + rowHeight() * transferTop, barWidth, rowHeight() * transferHeight};
}

void PlanTimeline::paintEvent(QPaintEvent* /*event*/) {
    if (run() == nullptr) {
        return;
    }
    QPainter painter(this);
    if (run()->forecast.bars.empty()) {
        painter.setPen(theme().colour("muted"));
        painter.drawText(rect(), Qt::AlignCenter, tr("This plan has too many operations to draw."));
        return;
    }
    paintLabels(painter);
    painter.setFont(smallFont());
    paintBars(painter);
    paintMicroBatchNumbers(painter);
    paintLegend(painter);
}

void PlanTimeline::paintBars(QPainter& painter) const {
    const PlanForecast& forecast = run()->forecast;
    // Each row is first filled with the bubble's colour, which then shows wherever the rank computes nothing.
    for (int member = 0; member < memberCount(); ++member) {
        const PlanBar wholeRow{.member = member, .start = 0, .end = forecast.passSeconds};
        painter.fillRect(barRect(wholeRow), theme().colour(spanColour(SpanKind::Bubble)));
    }
    for (const PlanBar& bar : forecast.bars) {
        painter.fillRect(barRect(bar), theme().colour(spanColour(spanKindOfOp(bar.op))));
    }
}

void PlanTimeline::paintMicroBatchNumbers(QPainter& painter) const {
    // Under tensor parallelism, collectives cut a pass into many bars. The pass still gets only one number.
    std::map<StagePassKey, QRectF> passRects;
    for (const PlanBar& bar : run()->forecast.bars) {
        if (bar.op.kind == OpKind::Compute) {
            const StagePassKey pass{.microBatch = bar.op.microBatch,
                                    .member = bar.member,
                                    .stage = run()->plan.unitOf(bar.op).stage,
                                    .isBackward = bar.op.backward};
            passRects[pass] |= barRect(bar);
        }
    }
    constexpr double minMarkedWidth = 6;
    for (const auto& [pass, passRect] : passRects) {
        if (passRect.width() > minMarkedWidth) {
            const QRectF separator(passRect.right() - 1, passRect.top(), 1, passRect.height());
            painter.fillRect(separator, theme().colour("card"));
            paintMicroBatch(painter, theme(), passRect, pass.microBatch + 1);
        }
    }
}

void PlanTimeline::paintLegend(QPainter& painter) const {
    QRectF freeArea(labelWidth(), height() - planLegendHeight, width() - labelWidth(), planLegendHeight);
    painter.setPen(theme().colour("muted"));
    if (run()->measured) { // Estimated times have no unit.
        const double milliseconds = spanSeconds() * 1000;
        painter.drawText(freeArea, Qt::AlignRight | Qt::AlignVCenter,
                         tr("%1 ms").arg(milliseconds < 100 ? valueText(milliseconds) : countText(milliseconds)));
    }
    constexpr double swatchSide = 8;
    constexpr double textIndent = 12;
    constexpr double entryGap = 12;
    for (const SpanKind kind : {SpanKind::Forward, SpanKind::Backward, SpanKind::Transfer, SpanKind::Bubble}) {
        const QString text = spanKindText(kind);
        const QRectF swatch(freeArea.left(), freeArea.center().y() - swatchSide / 2, swatchSide, swatchSide);
        painter.fillRect(swatch, theme().colour(spanColour(kind)));
        painter.drawText(freeArea.adjusted(textIndent, 0, 0, 0), Qt::AlignVCenter, text);
        freeArea.setLeft(freeArea.left() + textIndent + painter.fontMetrics().horizontalAdvance(text) + entryGap);
    }
}

QString PlanTimeline::barDescription(const PlanBar& bar) const {
    QString text = tr("Stage %1, micro-batch %2: %3")
                       .arg(run()->plan.unitOf(bar.op).stage)
                       .arg(bar.op.microBatch + 1)
                       .arg(spanKindText(spanKindOfOp(bar.op)));
    if (run()->measured) {
        text = tr("%1, %2 ms").arg(text, valueText((bar.end - bar.start) * 1000));
    }
    return text;
}

void PlanTimeline::mouseMoveEvent(QMouseEvent* event) {
    QString tip;
    if (run() != nullptr) {
        for (const PlanBar& bar : run()->forecast.bars) { // Where bars overlap, the last is on top.
            if (barRect(bar).contains(event->position())) {
                tip = barDescription(bar);
            }
        }
    }
    QToolTip::showText(event->globalPosition().toPoint(), plainToolTip(tip), this);
}

} // namespace paceline
