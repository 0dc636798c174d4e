#pragma once

#include "core/contract/settings.h"
#include "core/training/schedule/rate_schedule.h"
#include "ui/theme/theme.h"

#include <QWidget>

namespace paceline {

/// Plots the learning rate over the run's steps. It evaluates the same RateSchedule as the ranks do.
class LearningRateCurve : public QWidget {
    Q_OBJECT

public:
    explicit LearningRateCurve(const Theme& theme);

    /// `trainSamples` is the size of the training set, or 0 if that is unknown. If the run's length can't be worked
    /// out, the curve is drawn for an example length, and its caption says so.
    void display(const Settings& settings, int64_t trainSamples);
    /// The number of steps that are drawn.
    [[nodiscard]] int64_t steps() const { return steps_; }
    /// Steps count from 1.
    [[nodiscard]] double learningRateAt(int64_t step) const { return schedule_.learningRateAt(step - 1, steps_); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] QRectF plotArea() const;
    [[nodiscard]] int64_t stepAt(double x) const;
    /// Returns one point for each pixel column. Its x is in pixels, and its y is the learning rate.
    [[nodiscard]] QPolygonF sampleCurve() const;
    void paintAxes(QPainter& painter, double maxLearningRate) const;
    void paintCaption(QPainter& painter) const;

    const Theme& theme_;
    RateSchedule schedule_;
    int64_t steps_ = 1;
    QString caption_;
    int64_t hoveredStep_ = 0; ///< It is 0 while the pointer is elsewhere.
};

} // namespace paceline
