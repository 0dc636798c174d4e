#include "ui/plan/plan_rows.h"

#include "ui/figures/plan_figures.h"
#include "ui/theme/tokens.h"

#include <QPainter>
#include <QtMath>

#include <cmath>

namespace paceline {
namespace {

/// The room at the left of a rank's label, which holds a dot in the rank's colour.
constexpr int planLabelIndent = 16;

} // namespace

PlanRows::PlanRows(const Theme& theme, int topMargin, int bottomMargin)
    : theme_(theme), topMargin_(topMargin), bottomMargin_(bottomMargin) {
    setMouseTracking(true);
    setMinimumWidth(264);
    connect(&theme, &Theme::changed, this, qOverload<>(&QWidget::update));
}

void PlanRows::display(std::shared_ptr<const PlannedRun> run) {
    run_ = std::move(run);
    ensurePolished(); // The labels must be measured in the style sheet's font.
    widestLabel_ = 0;
    if (run_) {
        for (int member = 0; member < memberCount(); ++member) {
            const int textWidth = fontMetrics().horizontalAdvance(PlanFigures::rankLabel(*run_, member));
            widestLabel_ = std::max(widestLabel_, planLabelIndent + textWidth + 8);
        }
    }
    setFixedHeight(run_ ? qCeil(rowTop(memberCount())) + bottomMargin_ : 0);
    update();
}

double PlanRows::rowHeight() const {
    constexpr double maxRowHeight = 32;
    constexpr double maxTotalHeight = 256;
    return std::min(maxRowHeight, maxTotalHeight / memberCount());
}

int PlanRows::nearestMember(double y) const {
    const auto row = static_cast<int>(std::floor((y - topMargin_) / rowHeight()));
    return std::clamp(row, 0, memberCount() - 1);
}

void PlanRows::paintLabels(QPainter& painter) const {
    constexpr double dotRadius = 4;
    const int textHeight = fontMetrics().height();
    const int textWidth = labelWidth() - planLabelIndent - 4;
    const int rowsPerLabel = qCeil(textHeight / rowHeight()); // Where the rows are too low, only some get a label.
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (int member = 0; member < memberCount(); member += rowsPerLabel) {
        const QRectF label(planLabelIndent, rowTop(member), textWidth, std::max<double>(textHeight, rowHeight() - 4));
        const bool isShortOfMemory = run_->forecast.members[static_cast<size_t>(member)].isTight();
        painter.setPen(theme_.colour(isShortOfMemory ? "warning" : "text"));
        painter.drawText(label, Qt::AlignVCenter,
                         fontMetrics().elidedText(PlanFigures::rankLabel(*run_, member), Qt::ElideMiddle, textWidth));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme_.colour(rankColour(run_->rankOf(member))));
        painter.drawEllipse(QPointF(dotRadius + 1, label.center().y()), dotRadius, dotRadius);
    }
    painter.restore();
}

} // namespace paceline
