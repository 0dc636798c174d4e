#include "core/diagnosis/evidence.h"

#include "core/runfile/fields/field.h"
#include "core/support/files.h"

#include <cmath>

namespace paceline {
namespace {

/// In the first moments ranks differ by chance.
constexpr double warmUpSeconds = 1;
constexpr double shortestStretch = 4;
constexpr double liveStretch = 10;
constexpr size_t fewestRounds = 4;

SpanMix mixBetween(const SpanLane& lane, double from, double to) {
    const std::vector<SpanLane::Block> blocks = lane.blocks(from, to, to - from);
    return blocks.empty() ? SpanMix() : blocks.front().mix;
}

/// From the median of a stretch's thirds.
void addSpanFigures(RankPace& pace, const RankLanes& lanes, double from, double to, bool modelParallel) {
    std::vector<double> loading;
    std::vector<double> working;
    std::vector<double> sending;
    const double third = (to - from) / 3;
    for (const double start : {from, from + third, from + 2 * third}) {
        using enum SpanKind;
        const SpanMix mix = mixBetween(lanes.compute, start, start + third);
        const auto in = [&](SpanKind kind) { return mix[static_cast<size_t>(kind)]; };
        const double work = in(Data) + in(Forward) + in(Backward) + in(Optimizer);
        const double training = third - in(Evaluation)-in(Checkpoint);
        if (work <= 0 || training <= 0) {
            continue;
        }
        loading.push_back(in(Data) / work);
        if (modelParallel) {
            working.push_back(work / training);
            sending.push_back(mixBetween(lanes.transfer, start, start + third)[static_cast<size_t>(Transfer)] /
                              training);
        }
    }
    // Within a divided replica, a wait for a slower rank may be recorded as a bubble or as a transfer.
    if (!working.empty()) {
        pace.working = std::min(1.0, quantileOf(working).value_or(0));
        pace.waiting = 1 - pace.working;
        pace.sending = std::min(1.0, quantileOf(sending).value_or(0));
    }
    pace.loading = pace.working * quantileOf(loading).value_or(0);
}

double partWithoutCore(const RankState& rank, double from, double to) {
    const Points readings = pointsBetween(rank.coreWaits, from, to);
    const double seconds = readings.empty() ? 0 : readings.back().seconds - readings.front().seconds;
    return seconds > 0 ? std::clamp((readings.back().value - readings.front().value) / seconds, 0.0, 1.0) : 0;
}

void addStretch(std::vector<PaceStretch>& stretches, const RunData& data, double from, double to) {
    const bool modelParallel = data.state().isModelParallel();
    PaceStretch stretch{from, to, {}};
    for (const RankState& rank : data.state().ranks) {
        const auto within = [&](const char* metric) {
            return pointsBetween(currentPoints(data, metric, rank.rank), from, to);
        };
        const Points solo = within("solo_samples_per_second");
        RankPace pace{&rank, levelOf(solo).value_or(0)};
        // Not all the rounds: one rank's journal may be read a little behind another's.
        if (rank.lost || solo.size() < fewestRounds - 1 || pace.solo <= 0) {
            continue;
        }
        pace.waiting = levelOf(within("waiting")).value_or(0);
        pace.working = std::min(levelOf(within("samples_per_second")).value_or(0) / pace.solo, 1 - pace.waiting);
        pace.withoutCore = partWithoutCore(rank, from, to);
        if (const auto lanes = data.lanes().find(rank.rank); lanes != data.lanes().end()) {
            addSpanFigures(pace, lanes->second, from, to, modelParallel);
        }
        stretch.ranks.push_back(pace);
    }
    if (!stretch.ranks.empty()) {
        stretches.push_back(std::move(stretch));
    }
}

} // namespace

std::vector<PaceStretch> paceStretches(const RunData& data) {
    std::vector<PaceStretch> stretches;
    const Points rounds = currentPoints(data, "samples_per_second");
    if (rounds.size() <= fewestRounds) {
        return stretches;
    }
    const double end = rounds.back().seconds;
    const double latest = rounds[rounds.size() - 1 - fewestRounds].seconds;
    const double start = std::min(rounds.front().seconds + warmUpSeconds, latest);
    const double length = end - start;
    if (length < shortestStretch) {
        return stretches;
    }
    const bool over = isOver(data.state().stage());
    const double recent = std::max(shortestStretch, over ? length / 4 : std::min(liveStretch, length / 2));
    addStretch(stretches, data, std::min(end - recent, latest), end);
    if (over) {
        addStretch(stretches, data, start, end);
    }
    return stretches;
}

void placeAt(Diagnosis& diagnosis, const RunData& data, double seconds) {
    diagnosis.from = diagnosis.to = seconds;
    const auto among = [&](Points points, ptrdiff_t reach) {
        const ptrdiff_t done = std::ranges::upper_bound(points, seconds, {}, &Point::seconds) - points.begin() - 1;
        const auto at = [&](ptrdiff_t index) {
            return points[static_cast<size_t>(std::clamp<ptrdiff_t>(index, 0, std::ssize(points) - 1))];
        };
        if (!points.empty()) {
            diagnosis.from = std::min(diagnosis.from, at(done - reach).seconds);
            diagnosis.to = std::max(diagnosis.to, at(done + reach).seconds);
            diagnosis.step = std::max<qint64>(diagnosis.step, done < 0 ? at(0).step - 1 : at(done).step);
        }
    };
    const auto pointsOf = [&](const char* metric) {
        const RunData::Attempts& attempts = data.series(metric);
        const auto found = attempts.find(diagnosis.attempt);
        return found == attempts.end() ? Points() : Points(found->second.points());
    };
    const std::map<int, qint64>& firstSteps = data.state().firstSteps;
    diagnosis.step = firstSteps.contains(diagnosis.attempt) ? firstSteps.at(diagnosis.attempt) : 0;
    const Points steps = pointsOf("loss");
    among(steps.empty() ? pointsOf("samples_per_second") : steps, 4);
    const qint64 step = diagnosis.step;
    among(pointsOf("anchor"), 2);
    diagnosis.step = step;
    if (diagnosis.to <= diagnosis.from) {
        diagnosis.from = std::max(0.0, diagnosis.to - 1);
    }
}

void placeAtUsual(Diagnosis& diagnosis, const RunData& data, Points points) {
    const double usual = levelOf(points).value_or(0);
    const size_t count = std::min(points.size(), levelSamples);
    std::optional<Point> nearest;
    for (size_t index = 0; index < count; ++index) {
        const Point point = sampleOf(points, index, count);
        nearest = !nearest || std::abs(point.value - usual) <= std::abs(nearest->value - usual) ? point : nearest;
    }
    placeAt(diagnosis, data, nearest ? nearest->seconds : data.state().seconds);
}

void propose(Diagnosis& diagnosis, Message remedy, const QString& setting, const QString& value) {
    diagnosis.setting = setting;
    diagnosis.value = value;
    remedy.args.insert(remedy.args.begin(), {setting.toStdString(), value.toStdString()});
    diagnosis.remedy = std::move(remedy);
}

void proposePolicy(Diagnosis& diagnosis, Message remedy, const RunData& data, const QString& policy) {
    if (valueAt(data.settings(), "ddp.mode").isString()) {
        propose(diagnosis, std::move(remedy), "ddp.mode",
                (data.state().layout["backend"] == "nccl" ? "nccl-" : "cpu-") + policy);
    } else {
        propose(diagnosis, std::move(remedy), "ddp.policy", policy);
    }
}

void proposeLowerRate(Diagnosis& found, const RunData& data, Message remedy, double factor) {
    const QJsonObject settings = data.settings();
    const double given = valueAt(settings, "training.lr").toDouble();
    const RunData::Attempts& rates = data.series("lr");
    const std::optional<Point> used = rates.contains(found.attempt)
                                          ? rates.at(found.attempt).nearest(static_cast<double>(found.step + 1))
                                          : std::nullopt;
    // A workload's own optimiser doesn't start at training.lr.
    const bool own =
        workloadKind(settings) == WorkloadKind::Python && valueAt(settings, "ddp.lr_scale_ratio").toDouble() == 0;
    const double rate = !used || used->value <= 0 ? given : own ? used->value : std::min(given, used->value);
    // After a patch that raised it, the rate of the launch is known to have worked.
    const double launched = valueAt(data.state().launchRequest, "settings.training.lr").toDouble();
    const double lower = launched > 0 && launched < given ? std::min(launched, rate * factor) : rate * factor;
    propose(found, std::move(remedy), "training.lr", QString::number(QString::number(lower, 'e', 1).toDouble()));
}

} // namespace paceline
