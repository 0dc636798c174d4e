#include "ui/editor/form/learning_rate_curve.h"

#include "core/support/number_text.h"
#include "core/training/schedule/data_order.h"
#include "ui/editor/form/replica_scaling.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace paceline {
namespace {

/// The global batch of the result is 0 if it depends on a number of replicas that is unknown.
RunLength runLengthBeforeLaunch(const Settings& settings, int64_t trainSamples) {
    const TrainingSettings& training = settings.training;
    const int64_t globalBatch = training.globalBatchSize ? *training.globalBatchSize
                                                         : training.batchSize.value_or(0) * knownReplicaCount(settings);
    return {.datasetSamples = trainSamples,
            .globalBatch = globalBatch,
            .epochs = training.epochs,
            .steps = training.steps,
            .batchesPerEpoch = training.batchesPerEpoch,
            .dropsLast = training.dropLast};
}

} // namespace

LearningRateCurve::LearningRateCurve(const Theme& theme) : theme_(theme) {
    setObjectName("rateCurve");
    setAccessibleName(tr("The learning rate over the run"));
    setMouseTracking(true);
    setFixedHeight(148);
}

void LearningRateCurve::display(const Settings& settings, int64_t trainSamples) {
    const SchedulerSettings& scheduler = settings.training.scheduler;
    const std::optional<double> scaledRate = scaledLearningRate(settings);
    schedule_ = {.type = scheduler.type,
                 .baseLearningRate = scaledRate.value_or(settings.training.lr),
                 .warmupSteps = scheduler.warmupSteps,
                 .finalLearningRate = scheduler.etaMin,
                 .stepSize = scheduler.stepSize.value_or(1),
                 .gamma = scheduler.gamma};

    const RunLength length = runLengthBeforeLaunch(settings, trainSamples);
    const bool knowsEpochLength = length.globalBatch > 0 && length.epochSamples() > 0;
    const bool knowsStepCount = knowsEpochLength || (length.steps && !length.epochs);
    // The example is long enough to show the warm-up and a few decays.
    const int64_t exampleSteps = std::max({int64_t{1000}, 10 * schedule_.warmupSteps, 4 * schedule_.stepSize});
    steps_ = std::max<int64_t>(1, knowsEpochLength ? length.lastStep({}) : length.steps.value_or(exampleSteps));

    if (scheduler.type == RateScheduleType::Plateau) {
        caption_ = tr("Without the decays, which depend on the validations");
    } else if (!knowsStepCount) {
        caption_ = tr("An example: the number of steps is known at launch");
    } else if (!scaledRate) {
        caption_ = tr("Before scaling by replicas, whose number is known at launch");
    } else if (settings.workloadTraits().mayOwnOptimizer) {
        caption_ = tr("Unless the workload brings its own optimiser or schedule");
    } else {
        caption_ = tr("Learning rate by step. Steps in this run: %1").arg(countText(steps_));
    }
    setAccessibleDescription(caption_);
    update();
}

QRectF LearningRateCurve::plotArea() const {
    // The margins hold the axes' labels and the caption. Half pixels keep thin lines sharp.
    return QRectF(rect()).adjusted(52.5, 24.5, -4.5, -18.5);
}

int64_t LearningRateCurve::stepAt(double x) const {
    const QRectF area = plotArea();
    const double fraction = std::clamp((x - area.left()) / area.width(), 0.0, 1.0);
    return 1 + std::llround(fraction * static_cast<double>(steps_ - 1));
}

QPolygonF LearningRateCurve::sampleCurve() const {
    const QRectF area = plotArea();
    QPolygonF curve;
    double highestSoFar = 0; // This stands in for a learning rate that has overflowed.
    for (int column = 0; column <= static_cast<int>(area.width()); ++column) {
        const double x = area.left() + column;
        const double learningRate = learningRateAt(stepAt(x));
        curve << QPointF(x, std::isfinite(learningRate) ? learningRate : highestSoFar);
        highestSoFar = std::max(highestSoFar, curve.last().y());
    }
    return curve;
}

void LearningRateCurve::paintEvent(QPaintEvent* /*event*/) {
    const QRectF area = plotArea();
    QPolygonF curve = sampleCurve();
    double maxLearningRate = 0;
    for (const QPointF& point : curve) {
        maxLearningRate = std::max(maxLearningRate, point.y());
    }
    // The peak at the end of the warm-up may lie between two pixel columns.
    const int64_t peakStep = std::clamp<int64_t>(schedule_.warmupSteps, 1, steps_);
    maxLearningRate = std::max(maxLearningRate, learningRateAt(peakStep));
    const auto toY = [&](double learningRate) {
        return area.bottom() - area.height() * (maxLearningRate > 0 ? learningRate / maxLearningRate : 0);
    };
    for (QPointF& point : curve) {
        point.setY(toY(point.y()));
    }

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    paintAxes(painter, maxLearningRate);
    paintCaption(painter);

    QColor fill = theme_.colour("accent");
    fill.setAlphaF(0.1F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawPolygon(QPolygonF(curve) << area.bottomRight() << area.bottomLeft());
    painter.setPen(QPen(theme_.colour("accent"), 1.5));
    painter.drawPolyline(curve);

    if (hoveredStep_ > 0) {
        const double fraction =
            static_cast<double>(hoveredStep_ - 1) / static_cast<double>(std::max<int64_t>(1, steps_ - 1));
        painter.setBrush(theme_.colour("accent"));
        painter.drawEllipse(QPointF(area.left() + fraction * area.width(), toY(learningRateAt(hoveredStep_))), 3, 3);
    }
}

void LearningRateCurve::paintAxes(QPainter& painter, double maxLearningRate) const {
    // Each axis has three ticks. A tick is a fraction of the axis, with the alignment of its label on the step axis.
    constexpr std::array ticks = {std::pair(0.0, Qt::AlignLeft), std::pair(0.5, Qt::AlignHCenter),
                                  std::pair(1.0, Qt::AlignRight)};
    const QRectF area = plotArea();
    for (const auto& [fraction, alignment] : ticks) {
        const double y = std::floor(area.bottom() - fraction * area.height()) + 0.5;
        painter.setPen(theme_.colour("grid"));
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        painter.setPen(theme_.colour("muted"));
        painter.drawText(QRectF(0, y - 8, area.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter,
                         QLocale().toString(maxLearningRate * fraction, 'g', 3));
        painter.drawText(QRectF(area.left(), area.bottom() + 3, area.width(), 16), static_cast<int>(alignment),
                         countText(stepAt(area.left() + fraction * area.width())));
    }
}

void LearningRateCurve::paintCaption(QPainter& painter) const {
    const QRectF area = plotArea();
    QString text = caption_;
    if (hoveredStep_ > 0) {
        text = tr("Step %1: %2").arg(countText(hoveredStep_), valueText(learningRateAt(hoveredStep_)));
    }
    painter.setPen(theme_.colour("muted"));
    painter.drawText(QRectF(area.left(), 2, area.width(), 16), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(area.width())));
}

void LearningRateCurve::mouseMoveEvent(QMouseEvent* event) {
    hoveredStep_ = stepAt(event->position().x());
    update();
}

void LearningRateCurve::leaveEvent(QEvent* /*event*/) {
    hoveredStep_ = 0;
    update();
}

} // namespace paceline
