#pragma once

#include "core/runfile/validation/run_config.h"
#include "core/training/schedule/rate_schedule.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// 0 if that depends on what the hosts have free.
qsizetype replicaCountOf(const RunConfig& config);
/// The learning rate after scaling by the replicas, if that is known.
std::optional<double> scaledRate(const RunConfig& config);

/// The learning rate over the run's steps, from the schedule that the ranks follow.
class RateCurve : public QWidget {
    Q_OBJECT

public:
    explicit RateCurve(const Theme& theme);

    /// `trainSamples` is 0 if it isn't known.
    void display(const RunConfig& config, int64_t trainSamples);
    /// The length that is drawn.
    [[nodiscard]] int64_t steps() const { return steps_; }
    /// Steps count from 1.
    [[nodiscard]] double rateAt(int64_t step) const { return schedule_.rateAt(step - 1, steps_); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] int64_t stepAt(double x) const;

    const Theme& theme_;
    RateSchedule schedule_;
    int64_t steps_ = 1;
    QString caption_;
    int64_t hovered_ = 0;
};

} // namespace paceline
