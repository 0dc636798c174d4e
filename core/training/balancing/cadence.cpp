#include "core/training/balancing/cadence.h"

#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace paceline {
namespace {

/// Returns the batches in a round for a replica that is `ratio` times as fast as the slowest.
double batchesForRatio(int64_t localSteps, double ratio) {
    return std::max(1.0, std::round(static_cast<double>(localSteps) * ratio));
}

/// Returns the share of the replicas' total speed that is lost because counts of batches are whole numbers. With one
/// local step, for example, a replica that is 1.4 times as fast gets no more work than the slowest.
double batchRoundingLoss(int64_t localSteps, const std::vector<double>& ratios) {
    double totalBatches = 0;
    double roundLength = 0; // In units of the slowest replica's time for one batch.
    for (const double ratio : ratios) {
        const double batches = batchesForRatio(localSteps, ratio);
        totalBatches += batches;
        roundLength = std::max(roundLength, batches / ratio);
    }
    return 1 - totalBatches / (roundLength * std::accumulate(ratios.begin(), ratios.end(), 0.0));
}

/// Proposes the local steps from the overhead alone, without the divergence guard.
///
/// If the overhead is above its target, the local steps grow by the factor overhead / target, which would bring the
/// overhead down to the target. If it is below half the target, they fall by one, unless batchRoundingLoss() would then
/// exceed the target.
int64_t localStepsForOverhead(const CadenceSettings& settings, const CadenceState& state, double overhead) {
    const double target = settings.overheadTarget;
    if (overhead > target) {
        // Without the tolerance, an error in the last bit would round an exact multiple up.
        constexpr double tolerance = 1e-9;
        const double wanted = static_cast<double>(state.localSteps) * overhead / target;
        return static_cast<int64_t>(
            std::min(std::ceil(wanted - tolerance), static_cast<double>(settings.maxLocalSteps)));
    }
    const bool canShorten = overhead < target / 2 && state.localSteps > 1 &&
                            batchRoundingLoss(state.localSteps - 1, state.balance.ratios) <= target;
    return canShorten ? state.localSteps - 1 : state.localSteps;
}

bool fixesLocalSteps(const CadenceSettings& settings) {
    return settings.localSteps == settings.maxLocalSteps;
}

/// A divergence that is NaN gets the most severe verdict.
Verdict judgeDivergence(const CadenceSettings& settings, double divergence) {
    if (divergence <= 2 * settings.divergenceThreshold) {
        return divergence <= settings.divergenceThreshold ? Verdict::Clear : Verdict::Held;
    }
    return fixesLocalSteps(settings) ? Verdict::Pinned : Verdict::Halved;
}

int64_t clampLocalSteps(const CadenceSettings& settings, const CadenceState& state, int64_t localSteps) {
    const int64_t lowerLimit = state.lowerLimitSuspended ? 1 : settings.localSteps.value_or(1);
    return std::clamp(localSteps, lowerLimit, settings.maxLocalSteps);
}

/// Returns each replica's batches in a round that nothing cuts short.
std::vector<double> batchesInFullRound(const CadenceSettings& settings, const CadenceState& state,
                                       const std::vector<int64_t>& batchSizes, const std::vector<double>& leadSeconds) {
    const bool fillsLeads = !leadSeconds.empty() && settings.rebalancing == Rebalancing::Always;
    std::vector<double> counts;
    for (size_t replica = 0; replica < batchSizes.size(); ++replica) {
        double count = batchesForRatio(state.localSteps, state.balance.ratios[replica]);
        const double batchSeconds = state.balance.secondsPerUnit[replica] * static_cast<double>(batchSizes[replica]);
        if (fillsLeads && batchSeconds > 0) {
            count += std::min(count, std::floor(leadSeconds[replica] / batchSeconds));
        }
        if (settings.maxBatchDiff) {
            count = std::min(count, static_cast<double>(state.localSteps + *settings.maxBatchDiff));
        }
        counts.push_back(count);
    }
    return counts;
}

/// Fits a round to exactly `samples` by resizing all its batches a little. One ragged last batch would be worse: it
/// could be a single sample, which takes a full optimiser step and breaks batch norm. Batches are dropped only if they
/// would have under `minBatchSize` samples.
void fitRoundToSamples(Round& round, const std::vector<int64_t>& batchSizes, int64_t samples, int64_t minBatchSize) {
    minBatchSize = std::min(minBatchSize, samples);
    // Every batch first gets the minimum.
    const int64_t totalBatches = std::accumulate(round.batches.begin(), round.batches.end(), int64_t{0});
    int64_t spareSamples = samples - minBatchSize * totalBatches;
    while (spareSamples < 0) {
        int64_t& mostBatches = *std::ranges::max_element(round.batches);
        --mostBatches;
        spareSamples += minBatchSize;
    }
    std::vector<double> capacity;
    for (size_t replica = 0; replica < batchSizes.size(); ++replica) {
        round.samples[replica] = round.batches[replica] * minBatchSize;
        capacity.push_back(static_cast<double>(round.batches[replica] * (batchSizes[replica] - minBatchSize)));
    }
    if (spareSamples == 0) {
        return;
    }
    // The spare samples are then shared out by the capacity that is left. There is none if all batches are of two
    // samples and the total is odd, and then one batch gets three.
    if (std::ranges::max(capacity) == 0) {
        capacity.assign(round.batches.begin(), round.batches.end());
    }
    const std::vector<int64_t> extraSamples = apportion(spareSamples, capacity);
    for (size_t replica = 0; replica < batchSizes.size(); ++replica) {
        round.samples[replica] += extraSamples[replica];
    }
}

} // namespace

int64_t Round::totalSamples() const {
    return std::accumulate(samples.begin(), samples.end(), int64_t{0});
}

double RoundOutcome::overhead() const {
    const double longestCompute = std::ranges::max(computeSeconds);
    return longestCompute > 0 ? transferSeconds / longestCompute : 0;
}

CadenceState initialCadence(const CadenceSettings& settings, const std::vector<double>& shares) {
    constexpr int64_t autoLocalSteps = 10;
    return {.localSteps = settings.localSteps.value_or(std::min(autoLocalSteps, settings.maxLocalSteps)),
            .balance = initialBalance(shares)};
}

CadenceState resumedCadence(const CadenceSettings& settings, CadenceState initial, const CadenceState& saved) {
    initial.lowerLimitSuspended = saved.lowerLimitSuspended && !fixesLocalSteps(settings);
    initial.localSteps = clampLocalSteps(settings, initial, saved.localSteps);
    const bool sameReplicaCount = saved.balance.ratios.size() == initial.balance.ratios.size();
    if (settings.rebalancing != Rebalancing::Never && sameReplicaCount) {
        initial.balance = saved.balance;
    }
    return initial;
}

CadenceState nextCadence(const CadenceSettings& settings, CadenceState state, const Round& round,
                         const RoundOutcome& outcome) {
    const double stepsTrained = static_cast<double>(round.localSteps) * round.fullness;
    const bool isFirstRound = std::ranges::max(state.balance.secondsPerUnit) == 0;
    const bool hasUnmeasuredReplica = std::ranges::min(state.balance.secondsPerUnit) == 0;
    // A round of under one local step says little about speed, but is better than no measurement.
    if (stepsTrained >= 1 || hasUnmeasuredReplica) {
        const std::vector<double> samples(round.samples.begin(), round.samples.end());
        state.balance = withMeasurements(state.balance, outcome.computeSeconds, samples);
    }
    if (settings.rebalancing == Rebalancing::Always ||
        (settings.rebalancing == Rebalancing::EachEpoch && outcome.endedEpoch)) {
        state.balance = rebalanced(state.balance);
    }

    // A round that was cut short overstates the overhead and understates the divergence. It therefore affects the local
    // steps only if it makes the verdict more severe, or if it is the run's first round.
    const Verdict verdict = judgeDivergence(settings, outcome.divergence);
    constexpr double minRepresentativeFullness = 0.5;
    const bool wasCutShort = round.fullness < minRepresentativeFullness;
    if (wasCutShort && verdict <= state.verdict && !isFirstRound) {
        return state;
    }
    state.verdict = verdict;
    if (verdict == Verdict::Halved) {
        state.lowerLimitSuspended = true;
        state.localSteps = std::max<int64_t>(1, state.localSteps / 2);
        return state;
    }
    if (verdict == Verdict::Clear) {
        state.lowerLimitSuspended = false;
    }
    // This is the overhead that a full round of the current local steps would have had.
    const double overhead = outcome.overhead() * stepsTrained / static_cast<double>(state.localSteps);
    const int64_t proposal = clampLocalSteps(settings, state, localStepsForOverhead(settings, state, overhead));
    const int64_t growthLimit = verdict == Verdict::Clear ? 2 * state.localSteps : state.localSteps;
    state.localSteps = std::min(proposal, growthLimit);
    return state;
}

std::vector<int64_t> localBatchSizes(int64_t globalBatch, size_t replicas) {
    const auto replicaCount = static_cast<int64_t>(replicas);
    const int64_t samples = std::max(globalBatch, replicaCount * smallestBatch(globalBatch, replicaCount));
    return apportion(samples, std::vector<double>(replicas, 1.0));
}

int64_t roundSampleLimit(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch) {
    constexpr int64_t measuringSteps = 3;
    const Balance& balance = state.balance;
    const bool speedsAreUnknown =
        std::ranges::max(balance.secondsPerUnit) == 0 && std::ranges::max(balance.ratios) == 1;
    const bool isAutomatic = !settings.localSteps && settings.rebalancing == Rebalancing::Always;
    if (speedsAreUnknown && isAutomatic && balance.ratios.size() > 1) {
        return measuringSteps * globalBatch;
    }
    return std::numeric_limits<int64_t>::max();
}

std::vector<double> leadSecondsAfter(const Balance& balance, const RoundOutcome& outcome,
                                     const Round& overlappingRound) {
    // Times count from the moment at which the last replica joined the all-reduce.
    std::vector<double> freeAt;
    for (size_t replica = 0; replica < outcome.earlySeconds.size(); ++replica) {
        const double trainingSeconds =
            static_cast<double>(overlappingRound.samples[replica]) * balance.secondsPerUnit[replica];
        freeAt.push_back(std::max(trainingSeconds - outcome.earlySeconds[replica], outcome.transferSeconds));
    }
    const double lastFreeAt = std::ranges::max(freeAt);
    std::vector<double> leads = std::move(freeAt);
    for (double& seconds : leads) {
        seconds = lastFreeAt - seconds;
    }
    return leads;
}

Round planRound(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch, int64_t samplesLeft,
                const std::vector<double>& leadSeconds) {
    const std::vector<int64_t> batchSizes = localBatchSizes(globalBatch, state.balance.ratios.size());
    const std::vector<double> fullBatches = batchesInFullRound(settings, state, batchSizes, leadSeconds);
    double fullSamples = 0;
    for (size_t replica = 0; replica < batchSizes.size(); ++replica) {
        fullSamples += fullBatches[replica] * static_cast<double>(batchSizes[replica]);
    }
    Round round{.localSteps = state.localSteps,
                .fullness = std::min(1.0, static_cast<double>(samplesLeft) / fullSamples)};
    for (size_t replica = 0; replica < batchSizes.size(); ++replica) {
        const int64_t batches = std::llround(std::ceil(fullBatches[replica] * round.fullness));
        round.batches.push_back(batches);
        round.samples.push_back(batches * batchSizes[replica]);
    }
    // Rounding up may have taken more samples than are left. Or it may leave a single sample, which is too few for
    // another round. In both cases, this round is resized to take exactly the samples that are left.
    const int64_t minBatchSize = smallestBatch(globalBatch, std::ssize(batchSizes));
    const int64_t leftOver = samplesLeft - round.totalSamples();
    if (leftOver != 0 && leftOver < minBatchSize) {
        fitRoundToSamples(round, batchSizes, samplesLeft, minBatchSize);
    }
    return round;
}

} // namespace paceline
