#include "ui/plan/plan_rows.h"

#include "ui/figures/plan_figures.h"
#include "ui/theme/tokens.h"

#include <QPainter>

#include <cmath>

namespace paceline {

PlanRows::PlanRows(const Theme& theme, int top, int bottom) : theme_(theme), top_(top), bottom_(bottom) {
    setMouseTracking(true);
    setMinimumWidth(264);
    connect(&theme, &Theme::changed, this, qOverload<>(&QWidget::update));
}

void PlanRows::display(std::shared_ptr<const PlannedRun> run) {
    run_ = std::move(run);
    ensurePolished();
    widestLabel_ = 0;
    for (int member = 0; run_ && member < run_->plan.spec.ranksPerReplica(); ++member) {
        widestLabel_ =
            std::max(widestLabel_, 24 + fontMetrics().horizontalAdvance(PlanFigures::rankLabel(*run_, member)));
    }
    setFixedHeight(run_ ? qCeil(topOf(run_->plan.spec.ranksPerReplica())) + bottom_ : 0);
    update();
}

double PlanRows::rowHeight() const {
    return std::min(32.0, 256.0 / run_->plan.spec.ranksPerReplica());
}

int PlanRows::memberAt(double y) const {
    return std::clamp(static_cast<int>(std::floor((y - top_) / rowHeight())), 0, run_->plan.spec.ranksPerReplica() - 1);
}

void PlanRows::paintLabels(QPainter& painter) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const int height = fontMetrics().height();
    for (int member = 0; member < run_->plan.spec.ranksPerReplica(); member += qCeil(height / rowHeight())) {
        const QRectF label(16, topOf(member), labelWidth() - 20, std::max<double>(height, rowHeight() - 4));
        painter.setPen(
            theme_.colour(run_->forecast.members[static_cast<size_t>(member)].isTight() ? "warning" : "text"));
        painter.drawText(
            label, Qt::AlignVCenter,
            fontMetrics().elidedText(PlanFigures::rankLabel(*run_, member), Qt::ElideMiddle, labelWidth() - 20));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme_.colour(rankColour(run_->rankOf(member))));
        painter.drawEllipse(QPointF(5, label.center().y()), 4, 4);
    }
    painter.restore();
}

} // namespace paceline
