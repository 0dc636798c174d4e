#include "core/diagnosis/remedies.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

/// The learning rate with which the step after the diagnosis's step was trained. A schedule may have lowered it.
double learningRateAfter(const Diagnosis& diagnosis, const RunData& data) {
    const Settings& settings = data.settings();
    const RunData::Attempts& attempts = data.series("lr");
    std::optional<Point> recorded;
    if (attempts.contains(diagnosis.attempt)) {
        recorded = attempts.at(diagnosis.attempt).nearest(static_cast<double>(diagnosis.step + 1));
    }
    if (!recorded || recorded->value <= 0) {
        return settings.training.lr;
    }
    // A workload's own optimiser need not start at training.lr, so the recorded value counts even if it is higher.
    if (settings.workloadTraits().mayOwnOptimizer && settings.ddp.lrScaleRatio == 0) {
        return recorded->value;
    }
    return std::min(settings.training.lr, recorded->value);
}

qint64 coresOfHost(const RunState& state, int hostIndex) {
    return std::ssize(state.hosts[static_cast<size_t>(hostIndex)].cores);
}

/// Whether the host has cores that no rank has been given.
bool hasSpareCores(const RunState& state, int hostIndex) {
    qint64 assignedCores = 0;
    for (const RankLayout& rank : state.layout.ranks) {
        if (rank.hostIndex == hostIndex) {
            assignedCores += std::ssize(rank.cores);
        }
    }
    return assignedCores < coresOfHost(state, hostIndex);
}

/// The most DataLoader workers that are worth proposing: the rank's part of its host's cores.
qint64 maxUsefulLoaderWorkers(const RunState& state, const RankState& rank) {
    constexpr qint64 minWorkers = 2;
    constexpr qint64 maxWorkers = 256;
    const qint64 ranksOnHost = std::ranges::count(state.ranks, rank.hostIndex, &RankState::hostIndex);
    return std::clamp(coresOfHost(state, rank.hostIndex) / ranksOnHost, minWorkers, maxWorkers);
}

/// How many workers it takes to load a batch in the time in which the rank computes one.
qint64 neededLoaderWorkers(qint64 currentWorkers, const RankTiming& rank) {
    constexpr double minComputing = 1e-3;
    const double computing = std::max(minComputing, rank.working - rank.loading);
    return std::llround(std::ceil(static_cast<double>(std::max<qint64>(1, currentWorkers)) * rank.working / computing));
}

Message noFreeCoreRemedy() {
    return message("data", "More loader processes would find no free core, so prepare the samples beforehand or keep "
                           "them on a faster disk.");
}

/// Paceline has no setting for a script's DataLoader, so the user must change the script.
Message scriptLoadingRemedy(const RunState& state, const RankState& rank) {
    if (!rank.loaderWorkers) {
        return message("data", "Do less between steps, or have a DataLoader with num_workers prepare the batches "
                               "ahead.");
    }
    if (*rank.loaderWorkers < maxUsefulLoaderWorkers(state, rank)) {
        return message("data", "Raise num_workers of the script's DataLoader, and do less between steps.");
    }
    return noFreeCoreRemedy();
}

/// A built-in model has no DataLoader. A thread of the rank prepares its batches, and needs a core for that.
Message builtInLoadingRemedy(const RunState& state, const RankState& rank) {
    if (hasSpareCores(state, rank.hostIndex)) {
        return message("data", "The model computes faster than its batches can be prepared. Give each rank more cores "
                               "in %1.");
    }
    return message("data", "The model computes faster than its batches can be prepared, and %3 has no core to spare. "
                           "In %1, choose a host with more cores for each rank.")
        .arg(rank.host);
}

} // namespace

void proposeSetting(Diagnosis& diagnosis, Message remedy, const QString& setting, const QString& value) {
    diagnosis.setting = setting;
    diagnosis.value = value;
    remedy.args.insert(remedy.args.begin(), {setting.toStdString(), value.toStdString()});
    diagnosis.remedy = std::move(remedy);
}

void proposePolicy(Diagnosis& diagnosis, Message remedy, const RunData& data, PolicyKind policy) {
    if (data.settings().ddp.mode.isEmpty()) {
        proposeSetting(diagnosis, std::move(remedy), "ddp.policy", spellingOf(policy));
        return;
    }
    const QString mode = QString("%1-%2").arg(spellingOf(data.state().layout.backend), spellingOf(policy));
    proposeSetting(diagnosis, std::move(remedy), "ddp.mode", mode);
}

void proposeLowerLearningRate(Diagnosis& diagnosis, Message remedy, const RunData& data, double factor) {
    double proposed = learningRateAfter(diagnosis, data) * factor;
    // If a hot patch has raised the learning rate, the one that the attempt began with is known to have worked.
    const double original = data.state().originalRequest.settings.training.lr;
    if (original > 0 && original < data.settings().training.lr) {
        proposed = std::min(original, proposed);
    }
    const double withTwoDigits = QString::number(proposed, 'e', 1).toDouble();
    proposeSetting(diagnosis, std::move(remedy), "training.lr", QString::number(withTwoDigits));
}

void proposeFasterLoading(Diagnosis& diagnosis, const RunData& data, const RankTiming& rank) {
    const RunState& state = data.state();
    const WorkloadTraits& workload = data.settings().workloadTraits();
    if (!workload.usesEngine) {
        diagnosis.remedy = scriptLoadingRemedy(state, *rank.state);
        return;
    }
    if (!workload.isPython) {
        proposeSetting(diagnosis, builtInLoadingRemedy(state, *rank.state), "cluster.hosts");
        return;
    }
    const qint64 workers = data.settings().training.loaderWorkers;
    const qint64 maxWorkers = maxUsefulLoaderWorkers(state, *rank.state);
    if (workers >= maxWorkers) {
        diagnosis.remedy = noFreeCoreRemedy();
        return;
    }
    const qint64 proposed = std::clamp(neededLoaderWorkers(workers, rank), workers + 1, maxWorkers);
    proposeSetting(diagnosis, message("data", "To load batches ahead, set %1 to %2."), "training.loader_workers",
                   QString::number(proposed));
}

} // namespace paceline
