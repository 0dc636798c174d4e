#include "core/training/balancing/balance.h"

#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace paceline {
namespace {

constexpr double leastMove = 0.1;
/// Keeps counts of batches and samples far from overflow, whatever is given or measured.
constexpr double largestRatio = 1e9;

} // namespace

Balance firstBalance(const std::vector<double>& shares) {
    Balance balance{std::vector<double>(shares.size()), {}};
    const double least = std::ranges::min(shares);
    for (const double share : shares) {
        balance.ratios.push_back(std::min(largestRatio, share / least));
    }
    return balance;
}

Balance measured(Balance balance, const std::vector<double>& seconds, const std::vector<double>& units) {
    for (size_t replica = 0; replica < seconds.size(); ++replica) {
        if (units[replica] > 0 && seconds[replica] > 0) {
            const double sample = seconds[replica] / units[replica];
            double& estimate = balance.unitSeconds[replica];
            const double weight = estimate > 0 ? std::clamp(std::abs(sample - estimate) / estimate, 0.1, 0.8) : 1;
            estimate += weight * (sample - estimate);
        }
    }
    return balance;
}

Balance rebalanced(Balance balance) {
    const auto [fastest, slowest] = std::ranges::minmax(balance.unitSeconds);
    balance.unfollowed.resize(balance.ratios.size());
    for (size_t replica = 0; replica < balance.ratios.size() && fastest > 0; ++replica) {
        const double ratio = std::min(largestRatio, slowest / balance.unitSeconds[replica]);
        const double move = ratio / balance.ratios[replica] - 1;
        balance.unfollowed[replica] += move;
        if (ratio == 1 || std::max(std::abs(move), std::abs(balance.unfollowed[replica])) >= leastMove) {
            balance.ratios[replica] = ratio;
            balance.unfollowed[replica] = 0;
        }
    }
    return balance;
}

Balance reseated(const Balance& balance, const std::vector<int>& before) {
    std::vector<double> shares;
    std::vector<double> seconds;
    for (const int groupRank : before) {
        shares.push_back(groupRank < 0 ? 1 : balance.ratios[static_cast<size_t>(groupRank)]);
        seconds.push_back(groupRank < 0 ? 0 : balance.unitSeconds[static_cast<size_t>(groupRank)]);
    }
    return {seconds, firstBalance(shares).ratios};
}

std::vector<int64_t> batchParts(int64_t samples, const std::vector<double>& ratios, int64_t fewest) {
    std::vector<size_t> takers(ratios.size());
    std::iota(takers.begin(), takers.end(), 0);
    std::ranges::stable_sort(takers, [&](size_t a, size_t b) { return ratios[a] > ratios[b]; });
    takers.resize(static_cast<size_t>(std::clamp<int64_t>(samples / fewest, 1, std::ssize(ratios))));
    std::vector<double> weights(ratios.size());
    for (const size_t taker : takers) {
        weights[taker] = ratios[taker];
    }
    std::vector<int64_t> parts = apportion(samples, weights);
    for (const size_t taker : takers) {
        while (parts[taker] < std::min(fewest, samples)) {
            --*std::ranges::max_element(parts);
            ++parts[taker];
        }
    }
    return parts;
}

} // namespace paceline
