#include "core/runs/state/script_step_merger.h"

#include "core/runs/state/optimizer_metrics.h"
#include "core/support/number_text.h"

#include <QtEndian>

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// A point of throughput covers at least this much training.
constexpr double minThroughputSeconds = 0.25;
/// Above this divergence the ranks train different models. Rounding on different hardware stays far below it.
constexpr double maxHarmlessDivergence = 1e-3;
constexpr qsizetype bytesPerSampledWeight = sizeof(float);

double sampledWeightAt(const ScriptRow& row, qsizetype index) {
    return qFromLittleEndian<float>(row.sampledWeights.constData() + bytesPerSampledWeight * index);
}

/// Whether several ranks have sampled their weights in this step, and all have sampled equally many.
bool haveComparableWeights(const std::map<int, ScriptRow>& rows) {
    const qsizetype bytes = rows.begin()->second.sampledWeights.size();
    const auto hasSameSize = [&](const auto& entry) { return entry.second.sampledWeights.size() == bytes; };
    return rows.size() > 1 && bytes > 0 && std::ranges::all_of(rows, hasSameSize);
}

/// For each rank, the L2 distance of its sampled weights from the mean over the ranks, divided by that mean's norm.
std::map<int, double> divergenceByRank(const std::map<int, ScriptRow>& rows) {
    const qsizetype weightCount = rows.begin()->second.sampledWeights.size() / bytesPerSampledWeight;
    std::map<int, double> squaredDistances;
    double squaredNorm = 0;
    for (qsizetype index = 0; index < weightCount; ++index) {
        double mean = 0;
        for (const auto& [rank, row] : rows) {
            mean += sampledWeightAt(row, index);
        }
        mean /= static_cast<double>(rows.size());
        squaredNorm += mean * mean;
        for (const auto& [rank, row] : rows) {
            squaredDistances[rank] += std::pow(sampledWeightAt(row, index) - mean, 2);
        }
    }
    std::map<int, double> divergences;
    for (const auto& [rank, squaredDistance] : squaredDistances) {
        divergences[rank] = squaredDistance == 0 ? 0 : std::sqrt(squaredDistance / squaredNorm);
    }
    return divergences;
}

Message remedyForDivergedRanks(const std::map<int, ScriptRow>& rows) {
    const ScriptRow& first = rows.begin()->second;
    const bool learningRatesDiffer = std::ranges::any_of(
        rows, [&](const auto& entry) { return entry.second.mainStep.learningRate != first.mainStep.learningRate; });
    if (learningRatesDiffer && first.wrapping == DdpWrapping::Whole) {
        return message("replicas_differ", "Their learning rates differ. Set the rate, and step its "
                                          "scheduler, in the same way on every rank.");
    }
    return remedyFor(first.wrapping);
}

} // namespace

ScriptStepMerger::Merged ScriptStepMerger::add(size_t rank, const RankEvent& event) {
    Merged merged;
    if (const auto* ready = event.as<ReadyEvent>()) {
        setStart(*ready);
    } else if (const auto* steps = event.as<ScriptStepsEvent>()) {
        enqueue(rank, *steps);
    } else if (const auto* saved = event.as<ScriptSavedEvent>()) {
        // The save is reported at once, in case the ranks are killed before they have journalled its step. It is
        // reported again, with the exact progress, when that step is merged.
        savedWeights_[saved->step] = saved->weights;
        addSaveEvent(saved->step, merged);
    }

    const std::pair progressBefore(step_, trainSeconds_);
    PointsByMetricAndRank points;
    while (hasCompleteStep()) {
        mergeStep(points, merged);
        addSaveEvent(step_, merged);
    }
    if (std::ranges::all_of(queues_, &RankQueue::ended)) {
        mergeTrailingRows(points);
        if (intervalSeconds_ > 0) {
            addThroughput(points);
        }
    }

    for (auto& [key, values] : points) {
        merged.batches.push_back({.metric = key.first, .rank = key.second, .points = std::move(values)});
    }
    if (std::pair(step_, trainSeconds_) > progressBefore) {
        const ProgressEvent progress{.step = step_, .samples = samples_, .trainSeconds = trainSeconds_};
        merged.events.push_back({.seconds = stepEndSeconds_, .body = progress});
    }
    return merged;
}

void ScriptStepMerger::setStart(const ReadyEvent& event) {
    // Every rank reports the same start. Only a correction replaces it.
    if (hasStart_ && !event.corrects) {
        return;
    }
    hasStart_ = true;
    step_ = event.step;
    samples_ = event.samples;
    trainSeconds_ = event.trainSeconds;
}

void ScriptStepMerger::enqueue(size_t rank, const ScriptStepsEvent& event) {
    RankQueue& queue = queues_.at(rank);
    for (const QJsonValue row : event.rows) {
        queue.rows.push_back(parseScriptRow(row));
    }
    if (!event.rest.isEmpty()) {
        queue.trailingRow = parseScriptRow(event.rest);
    }
    if (event.last) {
        queue.ended = true;
    }
}

bool ScriptStepMerger::hasCompleteStep() const {
    const auto hasRow = [](const RankQueue& queue) { return !queue.rows.empty(); };
    const auto isAwaited = [](const RankQueue& queue) { return queue.rows.empty() && !queue.ended; };
    return std::ranges::none_of(queues_, isAwaited) && std::ranges::any_of(queues_, hasRow);
}

ScriptStepMerger::RowsByRank ScriptStepMerger::popStep() {
    RowsByRank rows;
    for (size_t rank = 0; rank < queues_.size(); ++rank) {
        std::deque<ScriptRow>& waiting = queues_[rank].rows;
        if (!waiting.empty()) {
            rows[static_cast<int>(rank)] = std::move(waiting.front());
            waiting.pop_front();
        }
    }
    return rows;
}

void ScriptStepMerger::mergeStep(PointsByMetricAndRank& points, Merged& merged) {
    const RowsByRank rows = popStep();
    std::vector<OptimizerStep> mainSteps;
    std::vector<OptimizerStep> otherSteps;
    double endSeconds = stepEndSeconds_;
    qint64 samples = 0;
    for (const auto& [rank, row] : rows) {
        mainSteps.push_back(row.mainStep);
        otherSteps.insert(otherSteps.end(), row.otherSteps.begin(), row.otherSteps.end());
        samples += row.samples;
        endSeconds = std::max(endSeconds, row.endSeconds);
    }
    // The other optimisers' steps belong to the step before, so they are added before the step count moves on.
    addLossesAndLearningRates(otherSteps, points);

    const double stepSeconds = rows.begin()->second.trainSeconds;
    ++step_;
    samples_ += samples;
    trainSeconds_ += stepSeconds;
    stepEndSeconds_ = endSeconds;
    intervalSamples_ += samples;
    intervalSeconds_ += stepSeconds;
    if (intervalSeconds_ >= minThroughputSeconds) {
        addThroughput(points);
    }
    addLossesAndLearningRates(mainSteps, points);
    if (haveComparableWeights(rows)) {
        addDivergence(rows, points, merged);
    }
}

void ScriptStepMerger::mergeTrailingRows(PointsByMetricAndRank& points) {
    std::vector<OptimizerStep> otherSteps;
    double longestSeconds = 0;
    for (RankQueue& queue : queues_) {
        if (!queue.trailingRow) {
            continue;
        }
        const ScriptRow& row = *queue.trailingRow;
        otherSteps.insert(otherSteps.end(), row.otherSteps.begin(), row.otherSteps.end());
        samples_ += row.samples;
        intervalSamples_ += row.samples;
        longestSeconds = std::max(longestSeconds, row.trainSeconds);
        queue.trailingRow.reset();
    }
    trainSeconds_ += longestSeconds;
    // These rows are no step, so they may lengthen an interval of throughput, but they begin none.
    if (intervalSeconds_ > 0) {
        intervalSeconds_ += longestSeconds;
    }
    addLossesAndLearningRates(otherSteps, points);
}

void ScriptStepMerger::addThroughput(PointsByMetricAndRank& points) {
    const double samplesPerSecond = static_cast<double>(intervalSamples_) / intervalSeconds_;
    points[{"samples_per_second", wholeRun}].push_back({step_, stepEndSeconds_, samplesPerSecond});
    intervalSamples_ = 0;
    intervalSeconds_ = 0;
}

/// Each optimiser gets one point with the weighted mean of its losses, and one with the first rank's learning rate.
void ScriptStepMerger::addLossesAndLearningRates(const std::vector<OptimizerStep>& steps,
                                                 PointsByMetricAndRank& points) const {
    struct Totals {
        double weightedLoss = 0;
        double weight = 0;
        std::optional<double> learningRate;
    };
    std::map<int, Totals> totalsByOptimizer;
    for (const OptimizerStep& step : steps) {
        Totals& totals = totalsByOptimizer[step.optimizer];
        if (step.loss) {
            totals.weightedLoss += *step.loss * step.lossWeight;
            totals.weight += step.lossWeight;
        }
        if (!totals.learningRate) {
            totals.learningRate = step.learningRate;
        }
    }
    for (const auto& [optimizer, totals] : totalsByOptimizer) {
        if (totals.weight > 0) {
            const double meanLoss = totals.weightedLoss / totals.weight;
            points[{optimizerMetric("loss", optimizer), wholeRun}].push_back({step_, stepEndSeconds_, meanLoss});
        }
        if (totals.learningRate) {
            const double learningRate = *totals.learningRate;
            points[{optimizerMetric("lr", optimizer), wholeRun}].push_back({step_, stepEndSeconds_, learningRate});
        }
    }
}

void ScriptStepMerger::addDivergence(const RowsByRank& rows, PointsByMetricAndRank& points, Merged& merged) {
    double largest = 0;
    for (const auto& [rank, divergence] : divergenceByRank(rows)) {
        points[{"divergence", rank}].push_back({step_, stepEndSeconds_, divergence});
        // One rank's NaN makes the whole run's value NaN.
        if (std::isnan(divergence) || divergence > largest) {
            largest = divergence;
        }
    }
    points[{"divergence", wholeRun}].push_back({step_, stepEndSeconds_, largest});

    if (largest > maxHarmlessDivergence && !hasWarnedOfDivergence_) {
        hasWarnedOfDivergence_ = true;
        const Message text =
            message("replicas_differ", "The ranks' weights are %1 apart at step %2, so they train different models. %3")
                .arg(valueText(largest))
                .arg(step_)
                .arg(remedyForDivergedRanks(rows));
        merged.events.push_back({.seconds = stepEndSeconds_, .body = WarningEvent{.message = text}});
    }
}

void ScriptStepMerger::addSaveEvent(qint64 step, Merged& merged) const {
    const auto save = savedWeights_.find(step);
    if (save == savedWeights_.end()) {
        return;
    }
    const ScriptProgress progress{.step = step, .samples = samples_, .trainSeconds = trainSeconds_};
    merged.events.push_back({.body = ScriptSavePlacedEvent{.weights = save->second, .progress = progress}});
}

} // namespace paceline
