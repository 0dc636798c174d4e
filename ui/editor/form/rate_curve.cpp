#include "ui/editor/form/rate_curve.h"

#include "core/runfile/fields/field.h"
#include "core/runfile/validation/parallel_settings.h"
#include "core/support/files.h"
#include "core/support/number_text.h"
#include "core/training/schedule/data_order.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

#include <cmath>

namespace paceline {

qsizetype replicaCountOf(const RunConfig& config) {
    const QList<RankPlace> ranks = namedRanks(config.settings);
    try {
        return asksToDivide(config.settings) && !ranks.isEmpty()
                   ? std::ssize(parallelSpecOf(config.settings, ranks).replicas)
                   : ranks.size();
    } catch (const Failure&) {
        return 0;
    }
}

std::optional<double> scaledRate(const RunConfig& config) {
    const double ratio = valueAt(config.settings, "ddp.lr_scale_ratio").toDouble();
    const double rate = valueAt(config.settings, "training.lr").toDouble();
    const qsizetype replicas = ratio == 0 ? 1 : replicaCountOf(config);
    return replicas > 0 ? std::optional(rate * (1 + ratio * static_cast<double>(replicas - 1))) : std::nullopt;
}

RateCurve::RateCurve(const Theme& theme) : theme_(theme) {
    setObjectName("rateCurve");
    setAccessibleName(tr("The learning rate over the run"));
    setMouseTracking(true);
    setFixedHeight(148);
}

void RateCurve::display(const RunConfig& config, int64_t trainSamples) {
    const QJsonValue training = config.settings["training"];
    const QJsonValue given = training["scheduler"];
    const std::optional<double> scaled = scaledRate(config);
    schedule_ = {given["type"].toString().toStdString(), scaled.value_or(training["lr"].toDouble()),
                 given["warmup_steps"].toInteger(),      given["eta_min"].toDouble(),
                 given["step_size"].toInteger(1),        given["gamma"].toDouble()};
    const auto whole = [&](const char* key) {
        return training[key].isDouble() ? std::optional<int64_t>(training[key].toInteger()) : std::nullopt;
    };
    const qsizetype replicas = whole("global_batch_size") ? 1 : replicaCountOf(config);
    const int64_t batch = whole("global_batch_size").value_or(whole("batch_size").value_or(0) * replicas);
    const RunLength length{trainSamples,
                           batch,
                           whole("epochs"),
                           whole("steps"),
                           whole("batches_per_epoch"),
                           training["drop_last"].toBool()};
    const bool counted = batch > 0 && length.epochSamples() > 0;
    const bool known = counted || (length.steps && !length.epochs);
    const int64_t example = std::max({int64_t{1000}, 10 * schedule_.warmupSteps, 4 * schedule_.stepSize});
    steps_ = std::max<int64_t>(1, counted ? length.lastStep({}) : length.steps.value_or(example));
    caption_ = !known    ? tr("An example: the number of steps is known at launch")
               : !scaled ? tr("Before scaling by replicas, whose number is known at launch")
               : workloadKind(config.settings) == WorkloadKind::Python
                   ? tr("Unless the workload brings its own optimiser or schedule")
                   : tr("Rate by step. Steps in this run: %1").arg(countText(steps_));
    setAccessibleDescription(caption_);
    update();
}

QRectF RateCurve::plot() const {
    return QRectF(rect()).adjusted(52.5, 24.5, -4.5, -18.5);
}

int64_t RateCurve::stepAt(double x) const {
    return 1 +
           std::llround(std::clamp((x - plot().left()) / plot().width(), 0.0, 1.0) * static_cast<double>(steps_ - 1));
}

void RateCurve::paintEvent(QPaintEvent* /*event*/) {
    const QRectF area = plot();
    QPolygonF curve;
    double top = 0;
    for (int pixel = 0; pixel <= static_cast<int>(area.width()); ++pixel) {
        const double rate = rateAt(stepAt(area.left() + pixel));
        curve << QPointF(area.left() + pixel, std::isfinite(rate) ? rate : top);
        top = std::max(top, curve.last().y());
    }
    top = std::max(top, rateAt(std::clamp<int64_t>(schedule_.warmupSteps, 1, steps_)));
    const auto heightOf = [&](double rate) { return area.bottom() - area.height() * (top > 0 ? rate / top : 0); };
    std::ranges::for_each(curve, [&](QPointF& point) { point.setY(heightOf(point.y())); });

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    for (const double part : {0.0, 0.5, 1.0}) {
        const double y = std::floor(area.bottom() - part * area.height()) + 0.5;
        painter.setPen(theme_.colour("grid"));
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        painter.setPen(theme_.colour("muted"));
        painter.drawText(QRectF(0, y - 8, area.left() - 6, 16), Qt::AlignRight | Qt::AlignVCenter,
                         QLocale().toString(top * part, 'g', 3));
        const Qt::Alignment side = part == 0 ? Qt::AlignLeft : part == 1 ? Qt::AlignRight : Qt::AlignHCenter;
        painter.drawText(QRectF(area.left(), area.bottom() + 3, area.width(), 16), static_cast<int>(side),
                         countText(stepAt(area.left() + part * area.width())));
    }
    const QString line =
        hovered_ > 0 ? tr("Step %1: %2").arg(countText(hovered_), valueText(rateAt(hovered_))) : caption_;
    painter.drawText(QRectF(area.left(), 2, area.width(), 16), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(line, Qt::ElideRight, static_cast<int>(area.width())));
    QColor soft = theme_.colour("accent");
    soft.setAlphaF(0.1F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(soft);
    painter.drawPolygon(QPolygonF(curve) << area.bottomRight() << area.bottomLeft());
    painter.setPen(QPen(theme_.colour("accent"), 1.5));
    painter.drawPolyline(curve);
    if (hovered_ > 0) {
        const double part = static_cast<double>(hovered_ - 1) / static_cast<double>(std::max<int64_t>(1, steps_ - 1));
        painter.setBrush(theme_.colour("accent"));
        painter.drawEllipse(QPointF(area.left() + part * area.width(), heightOf(rateAt(hovered_))), 3, 3);
    }
}

void RateCurve::mouseMoveEvent(QMouseEvent* event) {
    hovered_ = stepAt(event->position().x());
    update();
}

void RateCurve::leaveEvent(QEvent* /*event*/) {
    hovered_ = 0;
    update();
}

} // namespace paceline
