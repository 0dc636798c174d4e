#include "ui/plan/plan_timeline.h"

#include "core/runs/state/run_state.h"
#include "core/support/number_text.h"
#include "ui/theme/tokens.h"
#include "ui/timeline/span_marks.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace paceline {
namespace {

constexpr int legendHeight = 18;
/// Of a row.
constexpr double computeShare = 0.66;

SpanKind kindOf(const Op& op) {
    return op.kind != OpKind::Compute ? SpanKind::Transfer : op.backward ? SpanKind::Backward : SpanKind::Forward;
}

} // namespace

PlanTimeline::PlanTimeline(const Theme& theme) : PlanRows(theme, 0, legendHeight) {
    setObjectName("planTimeline");
    setAccessibleName(tr("Predicted timeline"));
}

double PlanTimeline::pixelOf(double seconds) const {
    return labelWidth() + (width() - labelWidth() - 1) * seconds / std::max(heldSeconds_, run()->forecast.passSeconds);
}

QRectF PlanTimeline::rectOf(const PlanBar& bar) const {
    const bool computes = bar.op.kind == OpKind::Compute;
    return {pixelOf(bar.start), topOf(bar.member) + (computes ? 0 : rowHeight() * (computeShare + 0.03)),
            std::max(1.0, pixelOf(bar.end) - pixelOf(bar.start)), rowHeight() * (computes ? computeShare : 0.16)};
}

void PlanTimeline::paintEvent(QPaintEvent* /*event*/) {
    if (run() == nullptr) {
        return;
    }
    QPainter painter(this);
    const PlanForecast& forecast = run()->forecast;
    if (forecast.bars.empty()) {
        painter.setPen(theme().colour("muted"));
        painter.drawText(rect(), Qt::AlignCenter, tr("This plan has too many operations to draw."));
        return;
    }
    paintLabels(painter);
    painter.setFont(smallFont());
    for (int member = 0; member < run()->plan.spec.ranksPerReplica(); ++member) {
        painter.fillRect(rectOf({member, {}, 0, forecast.passSeconds}), theme().colour(spanColour(SpanKind::Bubble)));
    }
    // A pass through split layers has many bars, and one number.
    std::map<std::tuple<int, int, int, bool>, QRectF> passes;
    for (const PlanBar& bar : forecast.bars) {
        painter.fillRect(rectOf(bar), theme().colour(spanColour(kindOf(bar.op))));
        if (bar.op.kind == OpKind::Compute) {
            passes[{bar.op.micro, bar.member, run()->plan.unitOf(bar.op).stage, bar.op.backward}] |= rectOf(bar);
        }
    }
    for (const auto& [pass, place] : passes) {
        if (place.width() > 6) {
            painter.fillRect(QRectF(place.right() - 1, place.top(), 1, place.height()), theme().colour("card"));
            paintMicroBatch(painter, theme(), place, std::get<0>(pass) + 1);
        }
    }
    paintLegend(painter);
}

void PlanTimeline::paintLegend(QPainter& painter) const {
    QRectF place(labelWidth(), height() - legendHeight, width() - labelWidth(), legendHeight);
    painter.setPen(theme().colour("muted"));
    if (run()->measured) {
        const double milliseconds = std::max(heldSeconds_, run()->forecast.passSeconds) * 1000;
        painter.drawText(place, Qt::AlignRight | Qt::AlignVCenter,
                         tr("%1 ms").arg(milliseconds < 100 ? valueText(milliseconds) : countText(milliseconds)));
    }
    for (const SpanKind kind : {SpanKind::Forward, SpanKind::Backward, SpanKind::Transfer, SpanKind::Bubble}) {
        painter.fillRect(QRectF(place.left(), place.center().y() - 4, 8, 8), theme().colour(spanColour(kind)));
        painter.drawText(place.adjusted(12, 0, 0, 0), Qt::AlignVCenter, spanKindText(kind));
        place.setLeft(place.left() + 24 + painter.fontMetrics().horizontalAdvance(spanKindText(kind)));
    }
}

void PlanTimeline::mouseMoveEvent(QMouseEvent* event) {
    QString tip;
    for (size_t index = 0; run() != nullptr && index < run()->forecast.bars.size(); ++index) {
        if (const PlanBar& bar = run()->forecast.bars[index]; rectOf(bar).contains(event->position())) {
            tip = tr("Stage %1, micro-batch %2: %3")
                      .arg(run()->plan.unitOf(bar.op).stage)
                      .arg(bar.op.micro + 1)
                      .arg(spanKindText(kindOf(bar.op)));
            tip = run()->measured ? tr("%1, %2 ms").arg(tip, valueText((bar.end - bar.start) * 1000)) : tip;
        }
    }
    QToolTip::showText(event->globalPosition().toPoint(), plainTip(tip), this);
}

} // namespace paceline
