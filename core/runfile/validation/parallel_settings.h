#pragma once

// Turns the `model_parallel` settings, which name devices, into the planner's input, which numbers ranks.

#include "core/contract/settings.h"
#include "core/training/parallel/parallel_spec.h"

namespace paceline {

/// The host and device of one rank, as the run file names them.
struct RankPlace {
    QString host;
    QString device;
    std::optional<qint64> maxBatchSize = {};
    bool usesLocalMemory = false; ///< The rank computes on this machine's CPU.

    [[nodiscard]] QString text() const { return host + "/" + device; }
    bool operator==(const RankPlace&) const = default;
};

/// The ranks that `cluster.hosts` lists. The result is empty if any host has `devices: auto`.
QList<RankPlace> explicitRanks(const Settings& settings);

/// How a setting can refer to a rank: as host/device, or by its number if two ranks have that name.
QString deviceKey(const QList<RankPlace>& ranks, int rank);

/// Whether the settings may spread a replica over more than one rank.
bool asksForModelParallel(const Settings& settings);

/// The `model_parallel` settings with ranks in place of device names. If `ranks` is empty, only the form of the
/// settings is checked, and every device becomes rank 0. Throws a PlanFailure.
ParallelRequest parallelRequestOf(const Settings& settings, const QList<RankPlace>& ranks);

/// Arranges the ranks into replicas and stages, and cuts the batch into micro-batches. `globalBatch` is the size that
/// an earlier attempt of the run fixed, if one did. Throws a PlanFailure.
ParallelSpec parallelSpecOf(const Settings& settings, const QList<RankPlace>& ranks,
                            std::optional<qint64> globalBatch = {});

/// The samples of one step over all replicas.
qint64 globalBatchOf(const Settings& settings, qsizetype replicas);

} // namespace paceline
