#include "core/diagnosis/rank_timing.h"

#include <algorithm>

namespace paceline {
namespace {

/// The start of an attempt is left out, because the ranks' speeds differ by chance then.
constexpr double warmUpSeconds = 1;
constexpr double minIntervalSeconds = 4;
/// A run that is still training is judged by at most this many of its latest seconds.
constexpr double liveIntervalSeconds = 10;
/// The ranks report their speed after each round of Local SGD, or about four times a second under `sync`.
constexpr size_t minReportsPerInterval = 4;

/// Adds up a lane's spans between two times, by folding them into one block.
SpanSeconds foldedSpanSeconds(const SpanLane& lane, double from, double to) {
    const std::vector<SpanLane::Block> blocks = lane.blocks(from, to, to - from);
    return blocks.empty() ? SpanSeconds() : blocks.front().secondsByKind;
}

/// Fills in the values that come from the rank's timeline. Each is the median over the thirds of the interval.
void addTimelineFigures(RankTiming& timing, const RankLanes& lanes, const MeasuredInterval& interval,
                        bool isModelParallel) {
    using enum SpanKind;
    std::vector<double> loadingPerWork;
    std::vector<double> working;
    std::vector<double> sending;
    const double third = (interval.to - interval.from) / 3;
    for (const double start : {interval.from, interval.from + third, interval.from + 2 * third}) {
        const SpanSeconds compute = foldedSpanSeconds(lanes.compute, start, start + third);
        const auto secondsIn = [&](SpanKind kind) { return compute[static_cast<size_t>(kind)]; };
        const double workSeconds = secondsIn(Data) + secondsIn(Forward) + secondsIn(Backward) + secondsIn(Optimizer);
        const double trainingSeconds = third - secondsIn(Evaluation) - secondsIn(Checkpoint);
        if (workSeconds <= 0 || trainingSeconds <= 0) {
            continue;
        }
        loadingPerWork.push_back(secondsIn(Data) / workSeconds);
        if (isModelParallel) {
            const SpanSeconds transfers = foldedSpanSeconds(lanes.transfer, start, start + third);
            working.push_back(workSeconds / trainingSeconds);
            sending.push_back(transfers[static_cast<size_t>(Transfer)] / trainingSeconds);
        }
    }
    // Within a model-parallel replica, a wait for a slower rank may be recorded as a bubble or as a transfer. So all
    // time without work counts as waiting there.
    if (!working.empty()) {
        timing.working = std::min(1.0, quantileOf(working).value_or(0));
        timing.waiting = 1 - timing.working;
        timing.sending = std::min(1.0, quantileOf(sending).value_or(0));
    }
    timing.loading = timing.working * quantileOf(loadingPerWork).value_or(0);
}

/// The readings are a running total of the seconds that the rank has waited for a core, so their slope is the fraction.
double fractionWithoutCore(const RankState& rank, const MeasuredInterval& interval) {
    const Points readings = pointsBetween(rank.coreWaits, interval.from, interval.to);
    const double seconds = readings.empty() ? 0 : readings.back().seconds - readings.front().seconds;
    return seconds > 0 ? std::clamp((readings.back().value - readings.front().value) / seconds, 0.0, 1.0) : 0;
}

/// The result is empty if the rank is lost, or has hardly trained in the interval.
std::optional<RankTiming> measureRankTiming(const RunData& data, const RankState& rank,
                                            const MeasuredInterval& interval) {
    const Points soloSpeeds = interval.points(data, "solo_samples_per_second", rank.rank);
    RankTiming timing{.state = &rank, .soloSpeed = sampledQuantile(soloSpeeds).value_or(0)};
    // One report may be missing, because one rank's journal may be read a little behind another's.
    const bool hasTooFewReports = soloSpeeds.size() < minReportsPerInterval - 1;
    if (rank.lost || hasTooFewReports || timing.soloSpeed <= 0) {
        return std::nullopt;
    }
    const double speed = sampledQuantile(interval.points(data, "samples_per_second", rank.rank)).value_or(0);
    timing.waiting = sampledQuantile(interval.points(data, "waiting", rank.rank)).value_or(0);
    timing.working = std::min(speed / timing.soloSpeed, 1 - timing.waiting);
    timing.withoutCore = fractionWithoutCore(rank, interval);
    const auto lanes = data.lanes().find(rank.rank);
    if (lanes != data.lanes().end()) {
        addTimelineFigures(timing, lanes->second, interval, data.state().isModelParallel());
    }
    return timing;
}

MeasuredInterval measureInterval(const RunData& data, double from, double to) {
    MeasuredInterval interval{.from = from, .to = to};
    for (const RankState& rank : data.state().ranks) {
        if (const std::optional<RankTiming> timing = measureRankTiming(data, rank, interval)) {
            interval.ranks.push_back(*timing);
        }
    }
    return interval;
}

} // namespace

std::vector<MeasuredInterval> measureIntervals(const RunData& data) {
    const Points reports = currentPoints(data, "samples_per_second");
    if (reports.size() <= minReportsPerInterval) {
        return {};
    }
    // An interval that started later than this would have too few reports.
    const double latestStart = reports[reports.size() - 1 - minReportsPerInterval].seconds;
    const double start = std::min(reports.front().seconds + warmUpSeconds, latestStart);
    const double end = reports.back().seconds;
    const double length = end - start;
    if (length < minIntervalSeconds) {
        return {};
    }
    const bool hasEnded = isOver(data.state().stage());
    const double wantedSeconds = hasEnded ? length / 4 : std::min(liveIntervalSeconds, length / 2);
    const double recentStart = std::min(end - std::max(minIntervalSeconds, wantedSeconds), latestStart);

    std::vector<MeasuredInterval> intervals;
    intervals.push_back(measureInterval(data, recentStart, end));
    if (hasEnded) {
        intervals.push_back(measureInterval(data, start, end));
    }
    std::erase_if(intervals, [](const MeasuredInterval& interval) { return interval.ranks.empty(); });
    return intervals;
}

} // namespace paceline
