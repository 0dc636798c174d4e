// The rule `drift` looks for replicas whose weights move apart. The evidence is the metric `divergence`, which is how
// far the replicas' weights are from their mean, relative to the weights' size.
//
// - Under Local SGD some drift is normal, and the divergence guard limits it by halving the local steps. The rule
//   applies only if the divergence stays above twice `ddp.divergence_threshold` and the guard can't act, because the
//   local steps are pinned by the settings or are down to 1.
// - A script's ranks should have equal weights. The rule applies once the run has warned that they differ.
// - Under `sync` the weights are equal, so there is nothing to find.

#include "core/diagnosis/remedies.h"
#include "core/diagnosis/rules.h"
#include "core/diagnosis/timeline_place.h"
#include "core/runs/state/script_row.h"

#include <algorithm>

namespace paceline {
namespace {

/// A script may do its own Local SGD. Its ranks' weights then differ for a while, but keep becoming equal again.
bool averagesWeightsItself(Points divergence, const Incident& warning) {
    constexpr size_t recentComparisons = 20;
    const Points sinceWarning = pointsBetween(divergence, warning.seconds, divergence.back().seconds);
    const double recentMinimum = std::ranges::min(lastPoints(divergence, recentComparisons), {}, &Point::value).value;
    return recentMinimum == 0 && sinceWarning.size() >= recentComparisons;
}

std::optional<Diagnosis> findScriptDrift(const RunData& data, const std::vector<Incident>& incidents) {
    const int attempt = data.state().attempt;
    const auto warning = std::ranges::find_if(incidents, [&](const Incident& incident) {
        return incident.kind == "replicas_differ" && incident.attempt == attempt;
    });
    const Points divergence = currentPoints(data, "divergence");
    if (warning == incidents.end() || divergence.empty() || averagesWeightsItself(divergence, *warning)) {
        return std::nullopt;
    }
    Diagnosis diagnosis{.kind = "drift", .cause = "not_averaged", .severe = true, .attempt = attempt};
    placeAt(diagnosis, data, warning->seconds);
    diagnosis.finding = message("drift", "The ranks' weights have differed since step %1 and are now %2 apart, so they "
                                         "train different models.")
                            .arg(countText(diagnosis.step))
                            .arg(valueText(divergence.back().value));
    // The warning's last argument is the remedy that suits the way in which the script uses DistributedDataParallel.
    const std::vector<Message>& arguments = warning->message.nested;
    diagnosis.remedy = arguments.empty() ? remedyFor(DdpWrapping::None) : arguments.back();
    return diagnosis;
}

/// The rank whose weights have been much further from the mean than the others' since a time, if there is one.
std::optional<int> furthestDriftingRank(const RunData& data, double sinceSeconds) {
    constexpr double minTimesMedian = 1.5;
    const RunState& state = data.state();
    // Of two replicas, each is equally far from the other.
    if (state.ranks.size() <= 2) {
        return std::nullopt;
    }
    std::vector<double> divergenceByRank;
    divergenceByRank.reserve(state.ranks.size());
    for (const RankState& rank : state.ranks) {
        const Points points = pointsBetween(currentPoints(data, "divergence", rank.rank), sinceSeconds, state.seconds);
        divergenceByRank.push_back(sampledQuantile(points).value_or(0));
    }
    const auto furthest = std::ranges::max_element(divergenceByRank);
    if (*furthest > minTimesMedian * quantileOf(divergenceByRank).value_or(0)) {
        return static_cast<int>(furthest - divergenceByRank.begin());
    }
    return std::nullopt;
}

Message driftFindingPattern(bool namesRank) {
    if (namesRank) {
        return message("drift", "The replicas drift %1 apart in each round, and rank %4 drifts furthest. The threshold "
                                "is %2, and the number of local steps is %3.");
    }
    return message("drift", "The replicas drift %1 apart in each round. The threshold is %2, and the number of local "
                            "steps is %3.");
}

std::optional<Diagnosis> findLocalSgdDrift(const RunData& data) {
    constexpr size_t judgedRounds = 6;
    constexpr size_t minRounds = 4;
    constexpr size_t roundsForLocalSteps = 3;
    constexpr double lowerQuartile = 0.25;
    constexpr double learningRateFactor = 0.5;

    const DdpSettings& ddp = data.settings().ddp;
    const Points divergence = lastPoints(currentPoints(data, "divergence"), judgedRounds);
    if (divergence.size() < minRounds || sampledQuantile(divergence, lowerQuartile) <= 2 * ddp.divergenceThreshold) {
        return std::nullopt;
    }
    const double localSteps =
        sampledQuantile(lastPoints(currentPoints(data, "anchor"), roundsForLocalSteps)).value_or(0);
    const bool isPinned = localSteps > 1 && ddp.localSteps && *ddp.localSteps == ddp.maxLocalSteps;
    const bool guardCanAct = localSteps > 1 && !isPinned;
    if (guardCanAct) {
        return std::nullopt;
    }
    Diagnosis diagnosis{.kind = "drift",
                        .cause = isPinned ? "anchor_pinned" : "anchor_least",
                        .rank = furthestDriftingRank(data, divergence.front().seconds),
                        .attempt = data.state().attempt};
    placeAtTypicalPoint(diagnosis, data, divergence);
    diagnosis.finding = driftFindingPattern(diagnosis.rank.has_value())
                            .arg(valueText(sampledQuantile(divergence)))
                            .arg(valueText(ddp.divergenceThreshold))
                            .arg(countText(localSteps))
                            .arg(diagnosis.rank.value_or(0));
    if (isPinned) {
        proposeSetting(diagnosis, message("drift", "To let the divergence guard reduce the local steps, set %1 to %2."),
                       "ddp.anchor", "auto");
    } else {
        proposeLowerLearningRate(diagnosis,
                                 message("drift", "The local steps can't be reduced any further, so lower %1 to %2."),
                                 data, learningRateFactor);
    }
    return diagnosis;
}

} // namespace

std::optional<Diagnosis> findDrift(const RunData& data, const std::vector<Incident>& incidents) {
    if (!data.settings().workloadTraits().usesEngine) {
        return findScriptDrift(data, incidents);
    }
    return data.settings().policyTraits().usesLocalSteps ? findLocalSgdDrift(data) : std::nullopt;
}

} // namespace paceline
