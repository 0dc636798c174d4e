#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <vector>

namespace paceline {

/// When shares of the work follow the replicas' measured speeds.
enum class Rebalancing : uint8_t { Never, EachEpoch, Always };
constexpr auto spellings(Rebalancing /*tag*/) {
    return std::array{"never", "each_epoch", "always"};
}

/// How fast the replicas are, and how the work is divided for it.
struct Balance {
    /// The estimated time for a unit of work. 0 until a replica has been measured.
    std::vector<double> unitSeconds;
    /// Each replica's work over the least that any gets, so at least 1.
    std::vector<double> ratios;
    /// For each ratio, the sum of the relative moves that it hasn't followed.
    std::vector<double> unfollowed = {};

    bool operator==(const Balance&) const = default;
};

/// The balance before any measurement. `shares` are positive, on any scale.
Balance firstBalance(const std::vector<double>& shares);

/// Blends in each replica's seconds for its `units` of work; the further off a sample is, the more it counts. A
/// replica with no units is left as it was.
Balance measured(Balance balance, const std::vector<double>& seconds, const std::vector<double>& units);

/// Takes the ratios from the estimates, once all replicas have one. A ratio that moved by under 10% keeps its value,
/// until such moves add up to that: noise cancels out, but a small lasting change would cost time in every window.
Balance rebalanced(Balance balance);

/// For other replicas, each of which had the place in `balance` that `before` gives, or -1 if it is new.
Balance reseated(const Balance& balance, const std::vector<int>& before);

/// Cuts a batch by `ratios`, so that no replica gets under `fewest` samples unless it gets none. If the batch is too
/// small for all replicas, those with the largest ratios get it. A batch of under `fewest` samples goes to one.
std::vector<int64_t> batchParts(int64_t samples, const std::vector<double>& ratios, int64_t fewest);

} // namespace paceline
