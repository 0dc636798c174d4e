#pragma once

#include "ui/plan/plan_rows.h"

namespace paceline {

/// Draws the predicted pipeline schedule of one accumulation chunk, in the style of a live run's timeline. Each rank's
/// row has its forward and backward passes by micro-batch, with the pipeline bubble between them. Its communication is
/// a thin strip below.
class PlanTimeline : public PlanRows {
    Q_OBJECT

public:
    explicit PlanTimeline(const Theme& theme);

    /// Makes the time axis at least this long, so that a faster plan that is previewed looks shorter than the current
    /// one. With 0, the plan fills the width.
    void setMinimumSpanSeconds(double seconds) { minimumSpanSeconds_ = seconds; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    /// The length of the time axis.
    [[nodiscard]] double spanSeconds() const { return std::max(minimumSpanSeconds_, run()->forecast.passSeconds); }
    [[nodiscard]] double timeToX(double seconds) const;
    [[nodiscard]] QRectF barRect(const PlanBar& bar) const;
    [[nodiscard]] QString barDescription(const PlanBar& bar) const;
    void paintBars(QPainter& painter) const;
    void paintMicroBatchNumbers(QPainter& painter) const;
    void paintLegend(QPainter& painter) const;

    double minimumSpanSeconds_ = 0;
};

} // namespace paceline
