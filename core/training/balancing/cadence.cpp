#include "core/training/balancing/cadence.h"

#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace paceline {
namespace {

constexpr int64_t firstAutoAnchor = 10;
constexpr int64_t measuringSteps = 3;

double batchesAt(int64_t anchor, double ratio) {
    return std::max(1.0, std::round(static_cast<double>(anchor) * ratio));
}

/// The share of the replicas' summed speed that is lost because counts of batches are whole numbers.
double roundingLoss(int64_t anchor, const std::vector<double>& ratios) {
    double batches = 0;
    double longest = 0;
    for (const double ratio : ratios) {
        batches += batchesAt(anchor, ratio);
        longest = std::max(longest, batchesAt(anchor, ratio) / ratio);
    }
    return 1 - batches / (longest * std::accumulate(ratios.begin(), ratios.end(), 0.0));
}

int64_t proposedAnchor(const CadenceSettings& settings, const CadenceState& state, double overhead) {
    const double target = settings.overheadTarget;
    if (overhead > target) {
        const double wanted = static_cast<double>(state.anchor) * overhead / target;
        // Less a hair, so that an exact multiple isn't rounded up by its last bit.
        return static_cast<int64_t>(std::min(std::ceil(wanted - 1e-9), static_cast<double>(settings.maxAnchor)));
    }
    const bool shorterPays =
        overhead < target / 2 && state.anchor > 1 && roundingLoss(state.anchor - 1, state.balance.ratios) <= target;
    return state.anchor - (shorterPays ? 1 : 0);
}

Verdict verdictOn(const CadenceSettings& settings, double divergence) {
    if (divergence <= 2 * settings.divergenceThreshold) {
        return divergence <= settings.divergenceThreshold ? Verdict::Clear : Verdict::Held;
    }
    return settings.anchor == settings.maxAnchor ? Verdict::Pinned : Verdict::Halved;
}

int64_t withinLimits(const CadenceSettings& settings, const CadenceState& state, int64_t anchor) {
    return std::clamp(anchor, state.floorSuspended ? 1 : settings.anchor.value_or(1), settings.maxAnchor);
}

/// Fits a window to `samples` by making all its batches a little smaller, which leaves no replica with a tiny one.
/// Only batches that would have under `fewest` samples are dropped.
void thin(Round& window, const std::vector<int64_t>& sizes, int64_t samples, int64_t fewest) {
    fewest = std::min(fewest, samples);
    int64_t spare = samples - fewest * std::accumulate(window.batches.begin(), window.batches.end(), int64_t{0});
    for (; spare < 0; spare += fewest) {
        --*std::ranges::max_element(window.batches);
    }
    std::vector<double> room;
    for (size_t replica = 0; replica < sizes.size(); ++replica) {
        window.samples[replica] = window.batches[replica] * fewest;
        room.push_back(static_cast<double>(window.batches[replica] * (sizes[replica] - fewest)));
    }
    if (spare == 0) {
        return;
    }
    if (std::ranges::max(room) == 0) { // Batches of two can't hold an odd number of samples, so one gets three.
        room.assign(window.batches.begin(), window.batches.end());
    }
    std::ranges::transform(window.samples, apportion(spare, room), window.samples.begin(), std::plus());
}

} // namespace

std::string_view verdictName(Verdict verdict) {
    constexpr std::array<std::string_view, 4> names = {"clear", "held", "halved", "pinned"};
    return names.at(static_cast<size_t>(verdict));
}

int64_t Round::totalSamples() const {
    return std::accumulate(samples.begin(), samples.end(), int64_t{0});
}

double RoundOutcome::overhead() const {
    const double longest = std::ranges::max(computeSeconds);
    return longest > 0 ? transferSeconds / longest : 0;
}

CadenceState firstCadence(const CadenceSettings& settings, const std::vector<double>& shares) {
    return {settings.anchor.value_or(std::min(firstAutoAnchor, settings.maxAnchor)), Verdict::Clear, false,
            firstBalance(shares)};
}

CadenceState resumedCadence(const CadenceSettings& settings, CadenceState first, const CadenceState& saved) {
    first.floorSuspended = saved.floorSuspended && settings.anchor != settings.maxAnchor;
    first.anchor = withinLimits(settings, first, saved.anchor);
    if (settings.rebalancing != Rebalancing::Never && saved.balance.ratios.size() == first.balance.ratios.size()) {
        first.balance = saved.balance;
    }
    return first;
}

CadenceState nextCadence(const CadenceSettings& settings, CadenceState state, const Round& window,
                         const RoundOutcome& outcome) {
    // A window that was cut very short says little of speed, overhead or drift, unless it is all there is.
    const double length = static_cast<double>(window.anchor) * window.fullness;
    const bool first = std::ranges::max(state.balance.unitSeconds) == 0;
    if (length >= 1 || std::ranges::min(state.balance.unitSeconds) == 0) {
        state.balance = measured(state.balance, outcome.computeSeconds, {window.samples.begin(), window.samples.end()});
    }
    if (settings.rebalancing == Rebalancing::Always ||
        (settings.rebalancing == Rebalancing::EachEpoch && outcome.endedEpoch)) {
        state.balance = rebalanced(state.balance);
    }
    const Verdict verdict = verdictOn(settings, outcome.divergence);
    if (window.fullness < 0.5 && verdict <= state.verdict && !first) {
        return state;
    }
    state.verdict = verdict;
    state.floorSuspended = verdict == Verdict::Halved || (state.floorSuspended && verdict != Verdict::Clear);
    // The overhead that a full window at today's anchor would have had.
    const double overhead = outcome.overhead() * length / static_cast<double>(state.anchor);
    const int64_t proposal = withinLimits(settings, state, proposedAnchor(settings, state, overhead));
    state.anchor = verdict == Verdict::Halved ? std::max<int64_t>(1, state.anchor / 2)
                                              : std::min(proposal, state.anchor * (verdict == Verdict::Clear ? 2 : 1));
    return state;
}

std::vector<int64_t> localBatches(int64_t globalBatch, size_t replicas) {
    const auto count = static_cast<int64_t>(replicas);
    const int64_t all = std::max(globalBatch, count * smallestBatch(globalBatch, count));
    return apportion(all, std::vector<double>(replicas, 1.0));
}

int64_t windowLimit(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch) {
    const Balance& balance = state.balance;
    const bool unknown = std::ranges::max(balance.unitSeconds) == 0 && std::ranges::max(balance.ratios) == 1;
    const bool free = !settings.anchor && settings.rebalancing == Rebalancing::Always && balance.ratios.size() > 1;
    return unknown && free ? measuringSteps * globalBatch : std::numeric_limits<int64_t>::max();
}

std::vector<double> leadsAfter(const Balance& balance, const RoundOutcome& outcome, const Round& meanwhile) {
    std::vector<double> ends;
    for (size_t replica = 0; replica < outcome.earlySeconds.size(); ++replica) {
        const double training = static_cast<double>(meanwhile.samples[replica]) * balance.unitSeconds[replica];
        ends.push_back(std::max(training - outcome.earlySeconds[replica], outcome.transferSeconds));
    }
    const double last = std::ranges::max(ends);
    std::ranges::transform(ends, ends.begin(), [last](double end) { return last - end; });
    return ends;
}

Round planRound(const CadenceSettings& settings, const CadenceState& state, int64_t globalBatch, int64_t samplesLeft,
                const std::vector<double>& leadSeconds) {
    const std::vector<int64_t> sizes = localBatches(globalBatch, state.balance.ratios.size());
    std::vector<double> counts;
    double wanted = 0;
    for (size_t replica = 0; replica < sizes.size(); ++replica) {
        double count = batchesAt(state.anchor, state.balance.ratios[replica]);
        const double batchSeconds = state.balance.unitSeconds[replica] * static_cast<double>(sizes[replica]);
        if (!leadSeconds.empty() && batchSeconds > 0 && settings.rebalancing == Rebalancing::Always) {
            count += std::min(count, std::floor(leadSeconds[replica] / batchSeconds));
        }
        counts.push_back(settings.maxBatchDiff
                             ? std::min(count, static_cast<double>(state.anchor + *settings.maxBatchDiff))
                             : count);
        wanted += counts.back() * static_cast<double>(sizes[replica]);
    }
    Round window{{}, {}, state.anchor, std::min(1.0, static_cast<double>(samplesLeft) / wanted)};
    for (size_t replica = 0; replica < counts.size(); ++replica) {
        window.batches.push_back(std::llround(std::ceil(counts[replica] * window.fullness)));
        window.samples.push_back(window.batches.back() * sizes[replica]);
    }
    const int64_t fewest = smallestBatch(globalBatch, std::ssize(sizes));
    // A single sample that would be left for the next window is taken along.
    if (const int64_t rest = samplesLeft - window.totalSamples(); rest != 0 && rest < fewest) {
        thin(window, sizes, samplesLeft, fewest);
    }
    return window;
}

} // namespace paceline
