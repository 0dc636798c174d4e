#include "core/runs/summary/summary.h"

#include "core/runs/series/point_statistics.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QJsonArray>
#include <QSet>

#include <cmath>

namespace paceline {
namespace {

constexpr double recentSeconds = 3;

/// The round that a step belongs to. It is mostly at `likely`, as the engine's ranks all have the same rounds.
const Point& roundOf(Points rounds, qint64 step, size_t likely) {
    return likely < rounds.size() && rounds[likely].step == step
               ? rounds[likely]
               : *std::ranges::lower_bound(rounds.begin(), rounds.end() - 1, step, {}, &Point::step);
}

/// A mean over time: over the last few seconds while the run goes on, and over the last attempt once it is over.
Figure meanOf(const RunData& data, const QString& metric, int rank) {
    const Points points = currentPoints(data, metric, rank);
    if (points.empty()) {
        return std::nullopt;
    }
    const double since = isOver(data.state().stage()) ? 0 : points.back().seconds - recentSeconds;
    const auto first = static_cast<size_t>(
        std::max<ptrdiff_t>(1, std::ranges::lower_bound(points, since, {}, &Point::seconds) - points.begin()));
    const Points speeds = currentPoints(data, "samples_per_second");
    double sum = 0;
    double weight = 0;
    for (size_t index = first; index < points.size(); ++index) {
        const Point& point = points[index];
        const auto steps = static_cast<double>(point.step - points[index - 1].step);
        // From the speed, since the clock also runs through evaluations.
        const double time = speeds.empty() ? steps : steps / roundOf(speeds, point.step, index).value;
        sum += point.value * time;
        weight += time;
    }
    return weight > 0 ? sum / weight : points.back().value;
}

/// Its last figures say nothing of how the run is going.
bool isAway(const RunState& state, const RankState& rank) {
    return !isOver(state.stage()) && (rank.lost || rank.phase == "starting");
}

} // namespace

Figure secondsWithoutProgress(const RunData& data) {
    constexpr double leastSeconds = 5;
    constexpr size_t comparedRounds = 8;
    const RunState& state = data.state();
    // A script's figure for the whole run waits for a quarter of a second of steps, which may never come.
    const Points rounds = currentPoints(data, "samples_per_second", state.runsScript() ? 0 : wholeRun);
    if (rounds.empty() || isOver(state.stage())) {
        return std::nullopt;
    }
    const auto endOf = [](Points points) { return points.empty() ? 0 : points.back().seconds; };
    const double silence = state.seconds - std::max({endOf(rounds), endOf(currentPoints(data, "val_loss")),
                                                     state.checkpoints.empty() ? 0 : state.checkpoints.back().seconds});
    std::vector<double> lengths;
    for (size_t index = rounds.size() - 1; index > 0 && lengths.size() < comparedRounds; --index) {
        lengths.push_back(rounds[index].seconds - rounds[index - 1].seconds);
    }
    const bool pauses = std::ranges::any_of(state.ranks, [](const RankState& rank) {
        return !rank.lost && (rank.phase == "evaluating" || rank.phase == "saving");
    });
    // Windows differ in length, and one under async is reported during the next.
    const double usual = std::max(state.roundSeconds, quantileOf(lengths, 0.75).value_or(0));
    const bool stuck =
        std::ranges::any_of(state.ranks, [](const RankState& rank) { return rank.stuck && rank.loaded; });
    return stuck || (!pauses && silence > std::max(leastSeconds, 4 * usual)) ? Figure(std::max(0.0, silence))
                                                                             : std::nullopt;
}

Summary::Summary(const RunData& data) : secondsWithoutProgress(paceline::secondsWithoutProgress(data)) {
    const RunState& state = data.state();
    double summedSpeed = 0;
    double allSamples = 0;
    for (const RankState& rank : state.ranks) {
        ranks.push_back({&rank, {}, {}, {}, {}, {}});
        if (secondsWithoutProgress || isAway(state, rank)) {
            continue;
        }
        ranks.back() = {&rank,
                        meanOf(data, "samples_per_second", rank.rank),
                        meanOf(data, "solo_samples_per_second", rank.rank),
                        meanOf(data, "share", rank.rank),
                        meanOf(data, "waiting", rank.rank),
                        data.latest(data.series("divergence", rank.rank))};
        summedSpeed += ranks.back().soloSamplesPerSecond.value_or(qQNaN());
        allSamples += static_cast<double>(rank.samples);
    }
    for (RankSummary& rank : ranks) {
        rank.share = isOver(state.stage()) && allSamples > 0
                         ? static_cast<double>(rank.state->samples * state.ranksPerReplica()) / allSamples
                         : rank.share;
    }
    if (state.trainSeconds > 0) {
        averageSamplesPerSecond = static_cast<double>(state.samples) / state.trainSeconds;
    }
    samplesPerSecond = secondsWithoutProgress ? Figure() : meanOf(data, "samples_per_second", wholeRun);
    for (const RankSummary& rank : state.isModelParallel() ? ranks : std::vector<RankSummary>()) {
        if (rank.waiting) {
            const auto counted =
                std::ranges::count_if(ranks, [](const RankSummary& one) { return one.waiting.has_value(); });
            idleShare = idleShare.value_or(0) + *rank.waiting / static_cast<double>(counted);
        }
    }
    if (samplesPerSecond && summedSpeed > 0 && !state.isModelParallel()) {
        ofSummedSpeed = std::min(1.0, *samplesPerSecond / summedSpeed);
    }
    if (samplesPerSecond && !isOver(state.stage()) && state.totalSteps > 0) {
        secondsLeft = static_cast<double>(state.totalSteps - state.step) * state.layout["global_batch"].toDouble() /
                      *samplesPerSecond;
    }
    loss = data.latest(data.smoothedLoss());
    for (const int optimizer : data.optimizers()) {
        if (optimizer > 1) {
            otherLosses[optimizer] = data.latest(data.smoothedLoss(optimizer));
        }
    }
    validationLoss = data.latest(data.series("val_loss"));
    validationAccuracy = data.latest(data.series("val_accuracy"));
    divergence = data.latest(data.series("divergence"));
    overhead = meanOf(data, "overhead", wholeRun);
    if (trainsInWindows(data)) {
        anchor = data.latest(data.series("anchor"));
        const bool changed = !state.guardChanges.empty() && state.guardChanges.back().attempt == state.attempt;
        verdict = changed ? state.guardChanges.back().verdict : "clear";
    }
    if (state.totalSteps > 0 && state.stepsPerEpoch > 0) {
        fractionDone = static_cast<double>(state.step) / static_cast<double>(state.totalSteps);
        const qint64 stepsLeft = state.totalSteps - state.step;
        const qint64 byLength =
            std::max(state.epoch, (state.totalSteps + state.stepsPerEpoch - 1) / state.stepsPerEpoch);
        const bool byEpochs = valueAt(data.settings(), "training.steps").isUndefined();
        epochs = byEpochs ? valueAt(data.settings(), "training.epochs").toInteger(1) : byLength;
        epoch = stepsLeft == 0 ? epochs : std::min(epochs, state.epoch + 1);
    }
}

QString setUpText(const RunData& data) {
    const RunState& state = data.state();
    QStringList parts = {state.runsScript()
                             ? QFileInfo(valueAt(data.settings(), "workload.script.path").toString()).fileName()
                             : valueAt(data.settings(), "ddp.policy").toString()};
    QSet<int> hosts;
    for (const RankState& rank : state.ranks) {
        hosts.insert(rank.hostIndex);
    }
    if (!state.ranks.empty()) {
        Message count = state.ranks.size() == 1 ? message("set_up", "1 rank")
                        : hosts.size() == 1     ? message("set_up", "%1 ranks on 1 host")
                                                : message("set_up", "%1 ranks on %2 hosts");
        if (!state.runsScript()) {
            parts << (state.layout["backend"] == "nccl" ? "NCCL" : "Gloo");
        }
        parts << wording(std::move(count).arg(state.ranks.size()).arg(hosts.size()));
    }
    if (const qsizetype stages = state.plan["stages"].toArray().size(); stages > 1) {
        parts << wording(message("set_up", "%1 stages").arg(stages));
    }
    return parts.join(" · ");
}

QString stateText(const QString& state) {
    static const std::array words = {QT_TRANSLATE_NOOP("State", "starting"), QT_TRANSLATE_NOOP("State", "running"),
                                     QT_TRANSLATE_NOOP("State", "training"), QT_TRANSLATE_NOOP("State", "evaluating"),
                                     QT_TRANSLATE_NOOP("State", "saving"),   QT_TRANSLATE_NOOP("State", "stopping"),
                                     QT_TRANSLATE_NOOP("State", "finished"), QT_TRANSLATE_NOOP("State", "stopped"),
                                     QT_TRANSLATE_NOOP("State", "failed"),   QT_TRANSLATE_NOOP("State", "late"),
                                     QT_TRANSLATE_NOOP("State", "stuck"),    QT_TRANSLATE_NOOP("State", "lost"),
                                     QT_TRANSLATE_NOOP("State", "joining"),  QT_TRANSLATE_NOOP("State", "queued")};
    const auto* found = std::ranges::find_if(words, [&](const char* word) { return state == word; });
    return found == words.end() ? state : QCoreApplication::translate("State", *found);
}

QString verdictText(const QString& verdict) {
    const char* words = verdict == "clear"  ? QT_TRANSLATE_NOOP("Guard", "Under the threshold: the anchor is free")
                        : verdict == "held" ? QT_TRANSLATE_NOOP("Guard", "Over the threshold: the anchor is held")
                        : verdict == "halved"
                            ? QT_TRANSLATE_NOOP("Guard", "Over twice the threshold: the anchor is halved")
                            : QT_TRANSLATE_NOOP("Guard", "Over twice the threshold, but the anchor is pinned");
    return QCoreApplication::translate("Guard", words);
}

bool trainsInWindows(const RunData& data) {
    return valueAt(data.settings(), "ddp.policy").toString("sync") != "sync";
}

QString stepsText(qint64 step, qint64 totalSteps) {
    return totalSteps > 0 ? QString("%1/%2").arg(step).arg(totalSteps) : QString::number(step);
}

bool isSelfTuning(const RunData& data) {
    return trainsInWindows(data) || valueAt(data.settings(), "ddp.progressive") == true;
}

std::map<int, SpanMix> timeBreakdown(const RunData& data) {
    std::map<int, SpanMix> ranks;
    for (const auto& [rank, lanes] : data.lanes()) {
        std::ranges::transform(lanes.compute.total(), lanes.transfer.total(), ranks[rank].begin(), std::plus());
    }
    return ranks;
}

} // namespace paceline
