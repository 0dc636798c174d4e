#pragma once

// Exchanges a report's numbers between the ranks. There are two kinds. "Statistics", such as timings and the loss, have
// a fixed layout on every rank. "Readings" are the metrics that a workload names itself, and may come and go from step
// to step and from rank to rank.

#include "core/recording/records.h"

#include <functional>

namespace paceline {

/// One value of a named metric.
struct MetricReading {
    std::string name = {};
    int64_t step = 0;
    double value = 0;
    double weight = 1; ///< Its weight in the mean over the ranks, such as a number of samples.
};

/// The result of an all-gather: each rank's vector, in rank order.
using ValuesByRank = std::vector<std::vector<double>>;
/// All-gathers a vector, which must have the same length on all ranks.
using AllGatherFunction = std::function<ValuesByRank(const std::vector<double>&)>;

/// What every rank knows after exchangeStatistics().
struct ExchangedStatistics {
    ValuesByRank statistics = {};
    std::vector<MetricReading> means = {}; ///< The weighted means over all ranks, sorted by name and then by step.
};

/// All-gathers `statistics`. If any rank has readings, a second collective all-gathers those, and they are averaged.
/// Readings without weight are dropped.
ExchangedStatistics exchangeStatistics(const AllGatherFunction& allGather, std::vector<double> statistics,
                                       const std::vector<MetricReading>& readings);

/// Adds `means` to `records`, as metrics of the whole run. `secondsAt` gives the time at which a step ended.
void recordReadings(const std::vector<MetricReading>& means, const std::function<double(int64_t)>& secondsAt,
                    Records& records);

} // namespace paceline
