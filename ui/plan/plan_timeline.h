#pragma once

#include "ui/plan/plan_rows.h"

namespace paceline {

/// One run of a plan as it is predicted, drawn as the live timeline draws it.
class PlanTimeline : public PlanRows {
    Q_OBJECT

public:
    explicit PlanTimeline(const Theme& theme);

    /// Keeps the scale from shrinking below this, so that a change is seen against what was. 0 fits the plan.
    void holdScale(double seconds) { heldSeconds_ = seconds; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] double pixelOf(double seconds) const;
    [[nodiscard]] QRectF rectOf(const PlanBar& bar) const;
    void paintLegend(QPainter& painter) const;

    double heldSeconds_ = 0;
};

} // namespace paceline
