#include "core/training/parallel/stage_balance.h"

#include <deque>
#include <limits>

namespace paceline {
namespace {

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max() / 4;
constexpr int64_t mostPercent = 100'000'000;

struct Limits {
    int64_t time = unlimited;
    int64_t percentOfRoom = unlimited;
};

/// The cheapest cuts within the limits. A stage that ends at a node can begin within a window that only slides
/// forward, so each stage takes one pass.
std::optional<std::vector<int>> cutsWithin(const std::vector<StageCosts>& stages, const std::vector<int64_t>& cutBytes,
                                           Limits limits) {
    const size_t nodes = cutBytes.size();
    std::vector<std::vector<int>> begins(stages.size(), std::vector<int>(nodes + 1));
    std::vector<int64_t> before(nodes + 1, unlimited);
    before[0] = 0;
    for (size_t index = 0; index < stages.size(); ++index) {
        const StageCosts& stage = stages[index];
        const auto overfills = [&](int64_t bytes) {
            return stage.room > 0 && bytes / limits.percentOfRoom > stage.room / 100;
        };
        std::vector<int64_t> after(nodes + 1, unlimited);
        std::deque<std::pair<size_t, int64_t>> cheapest;
        int64_t time = 0;
        int64_t bytes = 0;
        for (size_t first = 0, last = 0; last < nodes; ++last) {
            if (before[last] < unlimited && stage.entryTime[last] <= limits.time) {
                const int64_t cost = before[last] + cutBytes[last];
                while (!cheapest.empty() && cheapest.back().second >= cost) {
                    cheapest.pop_back();
                }
                cheapest.emplace_back(last, cost);
            }
            time += stage.time[last];
            bytes += stage.bytes[last];
            for (; first <= last && (!stage.allowed[last] || time > limits.time || overfills(bytes)); ++first) {
                time -= stage.time[first];
                bytes -= stage.bytes[first];
            }
            while (!cheapest.empty() && cheapest.front().first < first) {
                cheapest.pop_front();
            }
            if (!cheapest.empty()) {
                begins[index][last + 1] = static_cast<int>(cheapest.front().first);
                after[last + 1] = cheapest.front().second;
            }
        }
        before = std::move(after);
    }
    if (before[nodes] >= unlimited) {
        return std::nullopt;
    }
    std::vector<int> firsts(stages.size());
    for (size_t index = stages.size(), end = nodes; index-- > 0; end = static_cast<size_t>(firsts[index])) {
        firsts[index] = begins[index][end];
    }
    return firsts;
}

/// The least value from `low` on that `works`, or `high`.
template <typename Works>
int64_t leastThat(int64_t low, int64_t high, const Works& works) {
    if (works(low)) {
        return low;
    }
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        (works(middle) ? high : low) = middle;
    }
    return high;
}

} // namespace

std::optional<std::vector<int>> balanceStages(const std::vector<StageCosts>& stages,
                                              const std::vector<int64_t>& cutBytes) {
    const auto fits = [&](Limits limits) { return cutsWithin(stages, cutBytes, limits).has_value(); };
    if (!fits({})) {
        return std::nullopt;
    }
    const int64_t least = leastThat(100, mostPercent, [&](int64_t percent) { return fits({unlimited, percent}); });
    const int64_t percent = least == mostPercent ? unlimited : least;
    const int64_t time = leastThat(0, unlimited, [&](int64_t limit) { return fits({limit, percent}); });
    return cutsWithin(stages, cutBytes, {time, percent});
}

} // namespace paceline
