#pragma once

// Load balancing between data-parallel replicas: estimates each replica's speed, and gives faster ones more of the
// work.

#include "core/base/fields.h"

#include <cstdint>
#include <vector>

namespace paceline {

/// When the replicas' shares of the work are adjusted to their measured speeds.
enum class Rebalancing : uint8_t { Never, EachEpoch, Always };
constexpr auto spellings(Rebalancing /*tag*/) {
    return std::array{"never", "each_epoch", "always"};
}

/// How fast the replicas are, and how much work each gets. Every list has one entry for each replica.
struct Balance {
    /// The estimated time for one unit of work, such as a sample. It is 0 until the replica has been measured.
    std::vector<double> secondsPerUnit = {};
    /// The replica's work relative to the replica with the least, so always at least 1.
    std::vector<double> ratios = {};
    /// The sum of the relative changes that rebalanced() has not applied to the ratio, because they were too small.
    std::vector<double> pendingChanges = {};

    bool operator==(const Balance&) const = default;
};

/// Returns the balance before any measurement. `shares` must be positive, and may be on any scale.
Balance initialBalance(const std::vector<double>& shares);

/// Updates the speed estimates, after each replica has taken `seconds` for `units` of work. A replica that did no work
/// keeps its estimate.
///
/// An estimate is an exponential moving average with an adaptive weight: the further off a measurement is, the more it
/// counts. Noise is thus smoothed, while a real change is followed quickly.
Balance withMeasurements(Balance balance, const std::vector<double>& seconds, const std::vector<double>& units);

/// Sets the ratios from the speed estimates, once every replica has one. A ratio that would change by under 10% keeps
/// its value until such changes add up to 10%: noise cancels out, but a small lasting change costs time in every round.
Balance rebalanced(Balance balance);

/// Carries the balance over to a new generation. For each replica of that generation, `previousGroupRanks` has its
/// index in `balance`, or -1 if it has just joined.
Balance balanceAfterRegrouping(const Balance& balance, const std::vector<int>& previousGroupRanks);

/// Splits a batch between the replicas by `ratios`, so that each gets either no samples or at least `minSamples`. If
/// the batch is too small for all replicas, those with the largest ratios get it. A batch of under `minSamples` goes to
/// one.
std::vector<int64_t> splitBatchByRatios(int64_t samples, const std::vector<double>& ratios, int64_t minSamples);

} // namespace paceline
