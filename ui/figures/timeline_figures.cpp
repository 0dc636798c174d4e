#include "ui/figures/timeline_figures.h"

#include <algorithm>
#include <utility>

namespace paceline {
namespace {

bool hasSpansOfKind(const SpanLane& lane, SpanKind kind) {
    return lane.total()[static_cast<size_t>(kind)] > 0;
}

bool takesPartInTraining(const RankState& rank) {
    return !rank.lost && rank.phase != RankPhase::Starting;
}

/// The index of the span that ends a rank's last whole step. That is the last optimiser span, or the very last span if
/// the rank has none of that kind. The result is empty if there are no spans.
std::optional<size_t> endOfLastStep(const SpanLane& compute) {
    const bool hasOptimizerSpans = hasSpansOfKind(compute, SpanKind::Optimizer);
    const std::vector<Span>& spans = compute.spans();
    for (size_t count = spans.size(); count > 0; --count) {
        if (!hasOptimizerSpans || spans[count - 1].kind == SpanKind::Optimizer) {
            return count - 1;
        }
    }
    return std::nullopt;
}

/// Goes back from the span with the index `last` until `steps` steps are covered, and returns the time at which they
/// start. It stops early at a validation pass, a checkpoint or an earlier attempt.
double startOfSteps(const std::vector<Span>& spans, size_t last, int steps) {
    size_t first = last;
    int coveredSteps = 1;
    while (first > 0) {
        const Span& previous = spans[first - 1];
        const bool isPause = previous.kind == SpanKind::Evaluation || previous.kind == SpanKind::Checkpoint;
        const bool isEarlierAttempt = previous.step > spans[first].step;
        if (isPause || isEarlierAttempt) {
            break;
        }
        if (previous.step != spans[first].step) {
            if (coveredSteps == steps) {
                break;
            }
            ++coveredSteps;
        }
        --first;
    }
    return spans[first].start;
}

/// The interval of one rank's last steps, or under Local SGD of its last rounds. It is empty if the rank has no spans.
std::optional<std::pair<double, double>> lastStepsOfRank(const RunData& data, const RankLanes& lanes, int steps) {
    constexpr int stepsPerRound = 4;
    constexpr int microBatchesPerStep = 6;
    const std::optional<size_t> last = endOfLastStep(lanes.compute);
    if (!last) {
        return std::nullopt;
    }
    const std::vector<Span>& spans = lanes.compute.spans();
    const double end = spans[*last].end();
    if (data.state().isModelParallel()) {
        return std::pair(startOfSteps(spans, *last, std::max(1, steps / microBatchesPerStep)), end);
    }
    // Under Local SGD, each transfer is the all-reduce that ends a round.
    const std::vector<Span>& allReduces = lanes.transfer.spans();
    if (!data.settings().policyTraits().usesLocalSteps || allReduces.empty()) {
        return std::pair(startOfSteps(spans, *last, steps), end);
    }
    const auto rounds = static_cast<size_t>(std::max(1, steps / stepsPerRound));
    const bool hasEarlierRounds = allReduces.size() > rounds;
    const double start = hasEarlierRounds ? allReduces[allReduces.size() - rounds - 1].end() : spans.front().start;
    return std::pair(start, std::max(end, allReduces.back().end()));
}

} // namespace

size_t legendSpanKindCount(const RunData& data) {
    const bool hasBubbles = std::ranges::any_of(
        data.lanes(), [](const auto& entry) { return hasSpansOfKind(entry.second.compute, SpanKind::Bubble); });
    return hasBubbles || data.state().isModelParallel() ? spanKindCount : static_cast<size_t>(SpanKind::Bubble);
}

std::pair<double, double> lastStepsInterval(const RunData& data, int steps) {
    // Ranks report at different moments, so this takes the interval of the training rank that is furthest behind. If no
    // rank is training, it takes that of the first rank with spans.
    const std::vector<RankState>& ranks = data.state().ranks;
    const bool anyRankTrains = std::ranges::any_of(ranks, takesPartInTraining);
    std::optional<std::pair<double, double>> chosen;
    for (const auto& [rank, lanes] : data.lanes()) {
        const bool trains = std::cmp_less(rank, ranks.size()) && takesPartInTraining(ranks[static_cast<size_t>(rank)]);
        const bool needsFallbackRank = !anyRankTrains && !chosen;
        if (!trains && !needsFallbackRank) {
            continue;
        }
        const std::optional<std::pair<double, double>> interval = lastStepsOfRank(data, lanes, steps);
        if (!interval) {
            continue;
        }
        if (!chosen || interval->second < chosen->second) {
            chosen = interval;
        }
    }
    return chosen.value_or(std::pair(0.0, 1.0));
}

} // namespace paceline
