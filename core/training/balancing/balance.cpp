#include "core/training/balancing/balance.h"

#include "core/training/schedule/data_order.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace paceline {
namespace {

/// This limit keeps counts of batches and samples far from overflow, whatever is configured or measured.
constexpr double maxWorkRatio = 1e9;

} // namespace

Balance initialBalance(const std::vector<double>& shares) {
    Balance balance{.secondsPerUnit = std::vector<double>(shares.size())};
    const double smallestShare = std::ranges::min(shares);
    for (const double share : shares) {
        balance.ratios.push_back(std::min(maxWorkRatio, share / smallestShare));
    }
    return balance;
}

Balance withMeasurements(Balance balance, const std::vector<double>& seconds, const std::vector<double>& units) {
    constexpr double minWeight = 0.1;
    constexpr double maxWeight = 0.8;
    for (size_t replica = 0; replica < seconds.size(); ++replica) {
        if (units[replica] > 0 && seconds[replica] > 0) {
            const double measured = seconds[replica] / units[replica];
            double& estimate = balance.secondsPerUnit[replica];
            const double weight =
                estimate > 0 ? std::clamp(std::abs(measured - estimate) / estimate, minWeight, maxWeight) : 1;
            estimate += weight * (measured - estimate);
        }
    }
    return balance;
}

Balance rebalanced(Balance balance) {
    constexpr double minRelativeChange = 0.1;
    const double fastestSeconds = std::ranges::min(balance.secondsPerUnit);
    const double slowestSeconds = std::ranges::max(balance.secondsPerUnit);
    balance.pendingChanges.resize(balance.ratios.size());
    const bool allAreMeasured = fastestSeconds > 0;
    if (!allAreMeasured) {
        return balance;
    }
    for (size_t replica = 0; replica < balance.ratios.size(); ++replica) {
        const double ratio = std::min(maxWorkRatio, slowestSeconds / balance.secondsPerUnit[replica]);
        const double change = ratio / balance.ratios[replica] - 1;
        double& pending = balance.pendingChanges[replica];
        pending += change;
        const bool isSlowest = ratio == 1;
        if (isSlowest || std::max(std::abs(change), std::abs(pending)) >= minRelativeChange) {
            balance.ratios[replica] = ratio;
            pending = 0;
        }
    }
    return balance;
}

Balance balanceAfterRegrouping(const Balance& balance, const std::vector<int>& previousGroupRanks) {
    std::vector<double> shares;
    std::vector<double> secondsPerUnit;
    for (const int previous : previousGroupRanks) {
        const bool isNew = previous < 0;
        shares.push_back(isNew ? 1 : balance.ratios[static_cast<size_t>(previous)]);
        secondsPerUnit.push_back(isNew ? 0 : balance.secondsPerUnit[static_cast<size_t>(previous)]);
    }
    return {.secondsPerUnit = secondsPerUnit, .ratios = initialBalance(shares).ratios};
}

std::vector<int64_t> splitBatchByRatios(int64_t samples, const std::vector<double>& ratios, int64_t minSamples) {
    std::vector<size_t> receivers(ratios.size());
    std::iota(receivers.begin(), receivers.end(), 0);
    std::ranges::stable_sort(receivers, [&](size_t a, size_t b) { return ratios[a] > ratios[b]; });
    receivers.resize(static_cast<size_t>(std::clamp<int64_t>(samples / minSamples, 1, std::ssize(ratios))));

    std::vector<double> weights(ratios.size());
    for (const size_t replica : receivers) {
        weights[replica] = ratios[replica];
    }
    std::vector<int64_t> sizes = apportion(samples, weights);
    // A replica that has too few samples takes them, one by one, from whichever has the most.
    for (const size_t replica : receivers) {
        while (sizes[replica] < std::min(minSamples, samples)) {
            int64_t& largest = *std::ranges::max_element(sizes);
            --largest;
            ++sizes[replica];
        }
    }
    return sizes;
}

} // namespace paceline
