// A run whose ranks are all held back by their data, or by the link between them.

#include "core/diagnosis/evidence.h"
#include "core/runfile/fields/field.h"
#include "core/runs/summary/summary.h"
#include "core/support/files.h"

#include <cmath>
#include <numeric>

namespace paceline {
namespace {

constexpr double boundByData = 0.3;
constexpr double boundByLink = 0.4;

template <typename Measure>
std::vector<double> ofEachRank(const PaceStretch& stretch, const Measure& measure) {
    std::vector<double> values(stretch.ranks.size());
    std::ranges::transform(stretch.ranks, values.begin(), measure);
    return values;
}

/// The part of the time in which the ranks do nothing but exchange values.
double partOnLink(const RunData& data, const PaceStretch& stretch) {
    const double allBlocked = 1 - std::ranges::max(ofEachRank(stretch, &RankPace::working));
    if (data.state().isModelParallel()) { // Bubbles are no fault of the link's, unless it is busy meanwhile.
        return std::min(allBlocked, std::ranges::max(ofEachRank(stretch, &RankPace::sending)));
    }
    if (data.state().runsScript()) { // The probe can't tell the transfer from the wait.
        return allBlocked;
    }
    if (valueAt(data.settings(), "ddp.policy") == "async") { // A round that outlasts a window shows as waiting.
        const Points overhead = pointsBetween(currentPoints(data, "overhead"), stretch.from, stretch.to);
        return levelOf(overhead).value_or(0) > boundByLink ? allBlocked : 0;
    }
    return quantileOf(ofEachRank(stretch, [](const RankPace& rank) { return 1 - rank.working - rank.waiting; }))
        .value_or(0);
}

/// Windows that an epoch's end, an evaluation or a checkpoint cuts short gain nothing from a larger anchor.
bool windowsAreFull(const RunData& data, const PaceStretch& stretch, double anchor) {
    return std::ranges::all_of(stretch.ranks, [&](const RankPace& rank) {
        const Points batches = currentPoints(data, "batches", rank.state->rank);
        return levelOf(pointsBetween(batches, stretch.from, stretch.to)).value_or(anchor) >= anchor / 2;
    });
}

void proposeLessTraffic(Diagnosis& found, const RunData& data, const PaceStretch& stretch, bool oneHost) {
    const QJsonValue ddp = data.settings().value("ddp");
    const double anchor = data.latest(data.series("anchor")).value_or(0);
    const bool full = trainsInWindows(data) && windowsAreFull(data, stretch, anchor);
    const std::vector<GuardChange>& guard = data.state().guardChanges;
    const bool free = guard.empty() || guard.back().attempt != data.state().attempt || guard.back().verdict == "clear";
    if (data.state().runsScript()) {
        found.remedy = message("link", "Let the script accumulate gradients under no_sync(), or train the model as a "
                                       "Python workload, which can average less often.");
    } else if (data.state().isModelParallel()) {
        propose(found,
                oneHost
                    ? message("link", "Cut the model where its activations are small with %1.")
                    : message("link",
                              "Cut the model where its activations are small with %1, and keep the ranks that share a "
                              "layer on one host."),
                "model_parallel.layer_placement");
    } else if (!trainsInWindows(data)) {
        proposePolicy(found, message("link", "To average less often, set %1 to %2."), data, "cadence");
    } else if (full && free && anchor >= ddp["max_anchor"].toDouble()) {
        propose(found, message("link", "To average less often, set %1 to %2."), "ddp.max_anchor",
                QString::number(4 * ddp["max_anchor"].toInteger()));
    } else if (full && free && ddp["overhead_target"].toDouble() > boundByLink / 2) {
        propose(found, message("link", "To average less often, set %1 to %2."), "ddp.overhead_target", "0.05");
    } else if (ddp["compression"].toString("none") == "none") {
        propose(found, message("link", "To send half as much, set %1 to %2."), "ddp.compression", "bf16");
    } else if (full && ddp["policy"] == "cadence") {
        proposePolicy(found, message("link", "To train while the average travels, set %1 to %2."), data, "async");
    } else if (oneHost) {
        propose(found, message("link", "Use larger batches, or fewer devices in %1."), "cluster.hosts");
    } else {
        propose(found, message("link", "Use a faster network, or fewer hosts in %1."), "cluster.hosts");
    }
}

bool hasSpareCores(const RunState& state, int host) {
    qsizetype taken = 0;
    for (const QJsonValue rank : state.layout["ranks"].toArray()) {
        taken += rank["host_index"] == host ? rank["cores"].toArray().size() : 0;
    }
    return taken < state.hosts[static_cast<size_t>(host)].facts["cores"].toArray().size();
}

/// The anchor doubles from window to window until the link no longer binds.
bool isStillTuning(const RunData& data) {
    const Points anchors = currentPoints(data, "anchor");
    return !isOver(data.state().stage()) && anchors.size() > 1 &&
           anchors.back().value >= 1.5 * anchors[anchors.size() - 2].value;
}

} // namespace

void proposeFasterLoading(Diagnosis& diagnosis, const RunData& data, const RankPace& rank) {
    const QJsonObject settings = data.settings();
    const qint64 workers = valueAt(settings, "training.loader_workers").toInteger();
    const RunState& state = data.state();
    const qint64 cores = state.hosts[static_cast<size_t>(rank.state->hostIndex)].facts["cores"].toArray().size();
    const qint64 room = std::clamp<qint64>(
        cores / std::ranges::count(state.ranks, rank.state->hostIndex, &RankState::hostIndex), 2, 256);
    const std::optional<int> scriptsWorkers = rank.state->loaderWorkers;
    if (state.runsScript() && !scriptsWorkers) {
        diagnosis.remedy = message("data", "Do less between steps, or have a DataLoader with num_workers prepare the "
                                           "batches ahead.");
    } else if (state.runsScript() && scriptsWorkers < room) {
        diagnosis.remedy = message("data", "Raise num_workers of the script's DataLoader, and do less between steps.");
    } else if (workloadKind(settings) == WorkloadKind::Model && !hasSpareCores(state, rank.state->hostIndex)) {
        propose(diagnosis,
                message("data", "The model is too light for its batches to be prepared in time, and %3 has no core to "
                                "spare: choose a host with more cores for each rank in %1.")
                    .arg(rank.state->host),
                "cluster.hosts");
    } else if (workloadKind(settings) == WorkloadKind::Model) {
        propose(diagnosis,
                message("data", "The model is too light for its batches to be prepared in time: give each "
                                "rank more cores in %1."),
                "cluster.hosts");
    } else if (state.runsScript() || workers >= room) {
        diagnosis.remedy = message("data", "More loader processes would find no free core, so prepare the samples "
                                           "beforehand or keep them on a faster disk.");
    } else {
        // As many as it takes to load a batch while one is computed.
        const double needed = static_cast<double>(std::max<qint64>(1, workers)) * rank.working /
                              std::max(1e-3, rank.working - rank.loading);
        propose(diagnosis, message("data", "To load batches ahead, set %1 to %2."), "training.loader_workers",
                QString::number(std::clamp<qint64>(std::llround(std::ceil(needed)), workers + 1, room)));
    }
}

std::optional<Diagnosis> findDataBound(const RunData& data, const PaceStretch& stretch) {
    const std::vector<double> parts = ofEachRank(stretch, &RankPace::loading);
    const double mean = std::accumulate(parts.begin(), parts.end(), 0.0) / static_cast<double>(parts.size());
    if (mean < boundByData) {
        return std::nullopt;
    }
    const RankPace& worst = *std::ranges::max_element(stretch.ranks, {}, &RankPace::loading);
    const bool general = quantileOf(parts).value_or(0) >= boundByData / 2;
    Diagnosis found{.kind = "data", .cause = general ? "all_ranks" : "one_rank", .attempt = data.state().attempt};
    found.rank = general ? std::nullopt : std::optional(worst.state->rank);
    found.finding = (general ? message("data", "The run is bound by data loading, which takes %1 of the ranks' time.")
                             : message("data", "Data loading takes %1 of the ranks' time, and %2 of that of rank %3 on "
                                               "%4."))
                        .arg(percentText(mean))
                        .arg(percentText(worst.loading))
                        .arg(worst.state->rank)
                        .arg(worst.state->host);
    proposeFasterLoading(found, data, worst);
    placeAtUsual(found, data, pointsBetween(currentPoints(data, "samples_per_second"), stretch.from, stretch.to));
    return found;
}

std::optional<Diagnosis> findLinkBound(const RunData& data, const PaceStretch& stretch) {
    const double part = stretch.ranks.size() > 1 ? partOnLink(data, stretch) : 0;
    if (part < boundByLink || isStillTuning(data)) {
        return std::nullopt;
    }
    const RunState& state = data.state();
    const bool oneHost = std::ranges::all_of(stretch.ranks, [&](const RankPace& rank) {
        return rank.state->hostIndex == stretch.ranks.front().state->hostIndex;
    });
    Diagnosis found{.kind = "link", .cause = oneHost ? "one_host" : "network", .attempt = state.attempt};
    found.finding =
        (state.isModelParallel()
             ? message("link", "The run is bound by the link: passing values between the model's parts "
                               "keeps every rank idle for %1 of the time or more.")
         : oneHost ? message("link", "The run is bound by averaging, which takes %1 of the ranks' time although they "
                                     "are on one host.")
                   : message("link", "The run is bound by the link: averaging takes %1 of the ranks' time."))
            .arg(percentText(part));
    proposeLessTraffic(found, data, stretch, oneHost);
    placeAtUsual(found, data, pointsBetween(currentPoints(data, "samples_per_second"), stretch.from, stretch.to));
    return found;
}

} // namespace paceline
