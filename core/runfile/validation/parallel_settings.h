#pragma once

// From the settings under model_parallel, which name devices, to the planner's, which number them.

#include "core/training/parallel/parallel_spec.h"

#include <QJsonArray>
#include <QJsonObject>

namespace paceline {

struct RankPlace {
    QString host;
    QString device;
    std::optional<qint64> largestBatch = {};
    bool inThisMemory = false; ///< It computes on this machine's processor.

    [[nodiscard]] QString text() const { return host + "/" + device; }
    bool operator==(const RankPlace&) const = default;
};

/// The run's ranks; empty if they depend on what a host has free.
QList<RankPlace> namedRanks(const QJsonObject& settings);

/// What the settings would call a rank's device: its name, or its number where two have that name.
QString deviceKey(const QList<RankPlace>& ranks, int rank);

/// Whether a replica may have more than one rank.
bool asksToDivide(const QJsonObject& settings);

/// Without `ranks`, it checks only the form, and all devices are 0. Throws a PlanFailure.
ParallelRequest parallelRequestOf(const QJsonObject& settings, const QList<RankPlace>& ranks);

/// `globalBatch` is what an earlier attempt fixed, if any did. Throws a PlanFailure.
ParallelSpec parallelSpecOf(const QJsonObject& settings, const QList<RankPlace>& ranks,
                            std::optional<qint64> globalBatch = {});

qint64 globalBatchOf(const QJsonObject& settings, qsizetype replicas);

/// As the engine reads it.
QJsonObject toJson(const ParallelSpec& spec);

template <typename Number>
QJsonArray jsonList(const std::vector<Number>& numbers) {
    QJsonArray list;
    std::ranges::for_each(numbers, [&](Number number) { list.append(qint64{number}); });
    return list;
}

} // namespace paceline
