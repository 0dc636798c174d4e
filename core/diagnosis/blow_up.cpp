// The rule `blow_up` looks for training that has diverged. The evidence is the training loss, which loss_history.h
// follows through all attempts. There are two causes:
//
// - `growth`: the recent loss is far above its best level, or a spike has thrown it back to where training began. A
//   spike from which the loss recovers is no finding.
// - `not_finite`: the loss is NaN or infinite, or a rank has failed because some other value was.

#include "core/diagnosis/loss_history.h"
#include "core/diagnosis/remedies.h"
#include "core/diagnosis/rules.h"
#include "core/diagnosis/timeline_place.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace paceline {
namespace {

constexpr double learningRateFactorAfterBlowUp = 0.1;
/// A rise of the loss is significant once it exceeds this many interquartile ranges.
constexpr double significantLossRise = 4;

/// The value above which the loss has blown up. It must be a multiple of its best, have lost half of all progress, and
/// stand out from the noise.
double blowUpThreshold(const LossTrend& trend) {
    // A best level that rests on only a few steps is unreliable, so it takes a larger multiple.
    const bool isBestReliable = trend.bestSteps >= stepsPerLossLevel / 2;
    const double timesBest = isBestReliable ? 3 : 10;
    const double halfOfProgress = (trend.initial - trend.best) / 2;
    return trend.best +
           std::max({(timesBest - 1) * std::abs(trend.best), halfOfProgress, significantLossRise * trend.noise});
}

/// After a spike a classifier may be left guessing. Its loss then stays at about the value that it began with, which
/// need not be above blowUpThreshold().
bool hasSpikeUndoneTraining(const LossTrend& trend, double recentLevel, qint64 lastStep) {
    constexpr double minSpikeFactor = 50;
    constexpr double minFractionOfInitial = 0.9;
    const bool hadSpike = trend.peak.value > minSpikeFactor * std::max(trend.initial, recentLevel);
    const bool isBackAtStart = recentLevel > minFractionOfInitial * trend.initial;
    const bool hadTimeToRecover = lastStep - trend.peak.step >= static_cast<qint64>(stepsPerLossLevel);
    return trend.best > 0 && hadSpike && isBackAtStart && hadTimeToRecover;
}

/// The losses of the last steps, which may span several attempts.
std::vector<double> recentLosses(const std::vector<LossSegment>& segments) {
    std::vector<double> losses;
    for (const LossSegment& segment : std::views::reverse(segments)) {
        for (const Point& point : lastPoints(segment.points, stepsPerLossLevel - losses.size())) {
            losses.push_back(point.value);
        }
    }
    return losses;
}

/// Places the diagnosis at the last step, up to `maxStep`, at which the loss was still near its best.
void placeAtStartOfRise(Diagnosis& diagnosis, const RunData& data, const std::vector<LossSegment>& segments,
                        const LossTrend& trend, qint64 maxStep) {
    const double usualRise = significantLossRise * std::max(trend.noise, std::abs(trend.best) / 2);
    const double highestUsualLoss = std::min(blowUpThreshold(trend), trend.best + usualRise);
    Point lastUsual = segments.front().points.front();
    diagnosis.attempt = segments.front().attempt;
    for (const LossSegment& segment : std::views::reverse(segments)) {
        if (const std::optional<qint64> step = lastStepWithLossAtMost(segment, highestUsualLoss, maxStep)) {
            lastUsual = pointsUpToStep(segment.points, *step).back();
            diagnosis.attempt = segment.attempt;
            break;
        }
    }
    placeAt(diagnosis, data, lastUsual.seconds);
    diagnosis.step = lastUsual.step;
}

void proposeSmallerUpdates(Diagnosis& diagnosis, const RunData& data) {
    if (!data.settings().workloadTraits().usesEngine) {
        diagnosis.remedy =
            message("blow_up", "Lower the script's learning rate, or clip its gradients if it doesn't yet.");
        return;
    }
    const bool clipsGradients = data.settings().ddp.maxGradNorm.has_value();
    Message remedy = clipsGradients ? message("blow_up", "Lower %1 to %2.")
                                    : message("blow_up", "Lower %1 to %2, or set ddp.max_grad_norm.");
    proposeLowerLearningRate(diagnosis, std::move(remedy), data, learningRateFactorAfterBlowUp);
}

std::optional<Diagnosis> findLossGrowth(const RunData& data, const std::vector<LossSegment>& segments) {
    constexpr double lowerQuartile = 0.25;
    const std::vector<double> recent = recentLosses(segments);
    if (recent.size() < minStepsPerLossLevel) {
        return std::nullopt;
    }
    const LossTrend trend = measureLossTrend(segments);
    const double recentLevel = quantileOf(recent, lowerQuartile).value_or(0);
    const qint64 lastStep = segments.back().points.back().step;
    const bool isStillHigh = recentLevel > blowUpThreshold(trend);
    if (!isStillHigh && !hasSpikeUndoneTraining(trend, recentLevel, lastStep)) {
        return std::nullopt;
    }
    Diagnosis diagnosis{.kind = "blow_up", .cause = "growth", .severe = true};
    placeAtStartOfRise(diagnosis, data, segments, trend, isStillHigh ? lastStep : trend.peak.step);
    Message pattern = isStillHigh ? message("blow_up", "The loss has grown from %1 to %2 since step %3.")
                                  : message("blow_up", "The loss shot up from %1 to over %4 after step %3. It is now "
                                                       "%2, which is back where training began.");
    diagnosis.finding = std::move(pattern)
                            .arg(valueText(trend.best))
                            .arg(valueText(quantileOf(recent)))
                            .arg(countText(diagnosis.step))
                            .arg(valueText(trend.peak.value));
    proposeSmallerUpdates(diagnosis, data);
    return diagnosis;
}

/// The step of the last attempt at which training produced a value that is not finite.
struct NotFiniteStep {
    qint64 step = 0;
    const Incident* failure = nullptr;    ///< It is set if a rank has failed because of the value.
    bool hasRecovered = false;            ///< Later losses are finite again, as can happen under loss scaling.
    std::optional<Point> lossBefore = {}; ///< The last finite loss before the step.
    std::optional<Point> badLoss = {};    ///< It is empty if only a gradient or a weight wasn't finite.
    size_t badLossCount = 0;              ///< How many of the attempt's losses weren't finite.
};

std::optional<NotFiniteStep> findNotFiniteStep(const RunData& data, const std::vector<Incident>& incidents,
                                               int optimizer) {
    const int attempt = data.state().attempt;
    const RunData::Attempts& attempts = data.loss(optimizer);
    const Points finite = attempts.contains(attempt) ? Points(attempts.at(attempt).points()) : Points();
    Points bad = attempts.contains(attempt) ? Points(attempts.at(attempt).notFinite()) : Points();
    const auto failure = std::ranges::find_if(incidents, [&](const Incident& incident) {
        return incident.kind == "not_finite" && incident.attempt == attempt && !incident.message.args.empty();
    });

    NotFiniteStep result{.badLossCount = bad.size()};
    if (failure != incidents.end()) {
        // The engine's error has the step as its last argument.
        result.failure = &*failure;
        result.step = QString::fromStdString(failure->message.args.back()).toLongLong();
    } else if (!bad.empty()) {
        // A script goes on after such a step. Unless it has recovered, what matters is where its last bad streak began.
        const qint64 lastBadStep = bad.back().step;
        result.hasRecovered = !finite.empty() && finite.back().step > lastBadStep;
        if (!finite.empty() && !result.hasRecovered) {
            bad = pointsAfterStep(bad, finite.back().step);
        }
        result.step = bad.empty() ? lastBadStep : bad.front().step;
    } else {
        return std::nullopt;
    }
    if (!bad.empty()) {
        result.badLoss = bad.front();
    }
    const Points before = pointsUpToStep(finite, result.step - 1);
    if (!before.empty()) {
        result.lossBefore = before.back();
    }
    return result;
}

/// In the pattern, %1 is the step, %2 the best loss, %3 the loss before the step, and %4 the number of bad losses.
Message notFiniteFindingPattern(const NotFiniteStep& evidence, bool grewBefore) {
    if (evidence.hasRecovered) {
        return message("blow_up", "The loss was not finite at step %1, but has recovered since (steps affected: %4).");
    }
    if (grewBefore) {
        return message("blow_up", "The loss grew from %2 to %3, and training overflowed at step %1.");
    }
    if (!evidence.lossBefore) {
        return message("blow_up", "Training gave a value that is not finite in its very first step, step %1.");
    }
    return message("blow_up", "Training gave a value that is not finite at step %1, straight after a loss of %3.");
}

/// Chooses the remedy for a value that became NaN or infinite without any growth of the loss before it.
void proposeForSuddenNotFinite(Diagnosis& diagnosis, const RunData& data) {
    const bool usesEngine = data.settings().workloadTraits().usesEngine;
    const std::optional<Precision>& chosenByAuto = data.state().layout.precision;
    if (usesEngine && chosenByAuto == Precision::Fp16) { // A GPU is too old for bf16.
        proposeSetting(diagnosis, message("blow_up", "fp16 overflows easily, so set %1 to %2."), "training.precision",
                       "fp32");
    } else if (usesEngine && data.settings().training.precision == Precision::Fp16) {
        proposeSetting(diagnosis, message("blow_up", "fp16 overflows easily, so set %1 to %2."), "training.precision",
                       "bf16");
    } else if (diagnosis.step == 1) {
        // No weight has changed yet, so the learning rate has played no part.
        diagnosis.remedy = message("blow_up", "Check that step's samples and the initial weights, and look for log(0) "
                                              "or a division by zero in the loss.");
    } else if (usesEngine) {
        proposeLowerLearningRate(diagnosis,
                                 message("blow_up", "Check that step's samples, and look for log(0) or a division by "
                                                    "zero in the loss. If you find nothing, lower %1 to %2."),
                                 data, learningRateFactorAfterBlowUp);
    } else {
        diagnosis.remedy = message("blow_up", "Check that step's samples, and look for log(0) or a division by zero in "
                                              "the loss. If you find nothing, lower the script's learning rate.");
    }
}

/// Without `segments`, it isn't checked whether the loss had grown before.
std::optional<Diagnosis> findNotFiniteValue(const RunData& data, const std::vector<Incident>& incidents, int optimizer,
                                            const std::vector<LossSegment>& segments) {
    const std::optional<NotFiniteStep> evidence = findNotFiniteStep(data, incidents, optimizer);
    if (!evidence) {
        return std::nullopt;
    }
    const RunState& state = data.state();
    const std::optional<Point>& lossBefore = evidence->lossBefore;
    const std::optional<Point>& badLoss = evidence->badLoss;
    const LossTrend trend = segments.empty() ? LossTrend() : measureLossTrend(segments);
    const bool grewBefore =
        !evidence->hasRecovered && lossBefore && !segments.empty() && lossBefore->value > blowUpThreshold(trend);

    Diagnosis diagnosis{.kind = "blow_up",
                        .cause = "not_finite",
                        .severe = !evidence->hasRecovered,
                        .past = evidence->hasRecovered,
                        .attempt = state.attempt};
    const std::optional<Point>& nearestLoss = lossBefore ? lossBefore : badLoss;
    placeAt(diagnosis, data, nearestLoss ? nearestLoss->seconds : state.seconds);
    diagnosis.to = std::max(diagnosis.to, badLoss ? badLoss->seconds : 0);
    diagnosis.step = evidence->step;
    // A loss that had been growing would have overflowed on any rank, so no rank is blamed then.
    if (evidence->failure != nullptr && !grewBefore && state.ranks.size() > 1) {
        diagnosis.rank = evidence->failure->rank;
    }
    diagnosis.finding = notFiniteFindingPattern(*evidence, grewBefore)
                            .arg(countText(evidence->step))
                            .arg(valueText(trend.best))
                            .arg(valueText(lossBefore ? Figure(lossBefore->value) : Figure()))
                            .arg(countText(evidence->badLossCount));
    if (grewBefore) {
        proposeSmallerUpdates(diagnosis, data);
    } else {
        proposeForSuddenNotFinite(diagnosis, data);
    }
    return diagnosis;
}

} // namespace

std::optional<Diagnosis> findBlowUp(const RunData& data, const std::vector<Incident>& incidents) {
    constexpr int firstOptimizer = 1;
    const std::vector<LossSegment> segments = lossSegments(data);
    std::optional<Diagnosis> notFinite = findNotFiniteValue(data, incidents, firstOptimizer, segments);
    // The losses of a script's further optimisers, such as a GAN's second one, are checked only for being finite.
    for (const int optimizer : data.optimizers()) {
        if (optimizer > firstOptimizer && !notFinite) {
            notFinite = findNotFiniteValue(data, incidents, optimizer, {});
        }
    }
    if (notFinite && !notFinite->past) {
        return notFinite;
    }
    std::optional<Diagnosis> growth = findLossGrowth(data, segments);
    return growth ? growth : notFinite;
}

} // namespace paceline
