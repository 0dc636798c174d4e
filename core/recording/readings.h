#pragma once

// Metrics that a workload names itself, and that may come and go from step to step and from rank to rank.

#include "core/recording/records.h"

#include <functional>

namespace paceline {

struct Reading {
    std::string name;
    int64_t step = 0;
    double value = 0;
    double weight = 1;
};

/// Each rank's vector, in rank order.
using Gathered = std::vector<std::vector<double>>;
/// All ranks' vectors have the same length.
using Gather = std::function<Gathered(const std::vector<double>&)>;

struct Exchanged {
    Gathered figures;
    std::vector<Reading> means; ///< Over all ranks, by name and then by step.
};

/// Gathers `figures`, and in a second collective the readings, if any rank has some. Those without weight are dropped.
Exchanged exchangeFigures(const Gather& gather, std::vector<double> figures, const std::vector<Reading>& readings);

/// Adds means as metrics of the whole run.
void recordReadings(const std::vector<Reading>& means, const std::function<double(int64_t)>& secondsAt,
                    Records& records);

} // namespace paceline
