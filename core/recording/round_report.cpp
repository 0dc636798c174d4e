#include "core/recording/round_report.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

enum OfWindow : uint8_t { WantsStop, Compute, Collective, Exchange, OwnDivergence, ChangeNorm, WindowFields };
enum OfBatch : uint8_t { BatchLoss, BatchNorm, BatchFields };

size_t placeOf(int64_t batch, size_t field) {
    return WindowFields + static_cast<size_t>(batch) * BatchFields + field;
}

double leastOf(const Gathered& ranks, OfWindow field) {
    return (*std::ranges::min_element(ranks, {}, [&](const auto& rank) { return rank[field]; }))[field];
}

} // namespace

int64_t RoundWork::stepOf(size_t rank, int64_t batch) const {
    return firstStep + 1 + batch * (reached.step - firstStep) / window.batches[rank];
}

std::vector<double> RoundWork::figures() const {
    std::vector<double> own = {wantsStop ? 1.0 : 0.0, trained - start, averaged - sent,
                               exchangeSeconds,       divergence,      changeNorm};
    for (const TimedStep& step : steps) {
        own.insert(own.end(), {step.values.loss, step.values.gradientNorm});
    }
    own.resize(placeOf(std::ranges::max(window.batches), 0));
    return own;
}

bool RoundReport::wantsStop() const {
    return std::ranges::any_of(ranks_, [](const auto& rank) { return rank[WantsStop] > 0; });
}

/// The last rank to arrive waits for nobody, so its time is that of the collective itself.
double RoundReport::collectiveSeconds() const {
    return leastOf(ranks_, Collective);
}

RoundOutcome RoundReport::outcome() const {
    RoundOutcome outcome{{}, collectiveSeconds() + leastOf(ranks_, Exchange), 0, work_.reached.cursor == 0};
    const double collective = collectiveSeconds();
    for (const auto& rank : ranks_) {
        outcome.computeSeconds.push_back(rank[Compute]);
        outcome.earlySeconds.push_back(rank[Collective] - collective);
        const double own = rank[OwnDivergence];
        outcome.divergence = std::isnan(own) ? own : std::max(outcome.divergence, own);
    }
    return outcome;
}

std::optional<RankFailure> RoundReport::failure(bool overflowExpected) const {
    std::optional<RankFailure> first;
    int64_t firstStep = std::numeric_limits<int64_t>::max();
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
        for (int64_t batch = 0; batch < work_.window.batches[rank] && work_.stepOf(rank, batch) < firstStep; ++batch) {
            const bool badLoss = !std::isfinite(ranks_[rank][placeOf(batch, BatchLoss)]);
            if (badLoss || (!overflowExpected && !std::isfinite(ranks_[rank][placeOf(batch, BatchNorm)]))) {
                firstStep = work_.stepOf(rank, batch);
                first = badLoss ? lossNotFinite(rank, firstStep) : gradientNotFinite(rank, firstStep);
            }
        }
    }
    if (first || std::isfinite(outcome().divergence)) {
        return first;
    }
    const auto worst = std::ranges::max_element(ranks_, {}, [](const auto& rank) {
        return std::isnan(rank[ChangeNorm]) ? std::numeric_limits<double>::infinity() : rank[ChangeNorm];
    });
    return RankFailure(static_cast<int>(worst - ranks_.begin()),
                       message("not_finite", "The weights overflowed by step %1. They were not averaged or saved. "
                                             "Lower training.lr or set ddp.max_grad_norm.")
                           .arg(work_.reached.step));
}

void RoundReport::record(StepLog& log, const std::function<double(int64_t)>& rateAt) const {
    const auto rank = static_cast<size_t>(log.options().groupRank);
    const double start = log.stretchStart(work_.start);
    const double end = work_.background ? work_.sent : log.now();
    Records records;
    if (log.options().metrics) {
        recordRank(log.options(), start, end, records);
    }
    if (log.options().metrics && log.options().leads()) {
        recordRun(start, end, rateAt, records);
    }
    if (log.options().spans) {
        recordSpans(end, records);
    }
    log.commit(std::move(records), start, end, work_.reached, work_.window.samples[rank]);
}

void RoundReport::recordRank(const StepLog::Options& own, double start, double end, Records& records) const {
    const auto rank = static_cast<size_t>(own.groupRank);
    const auto add = [&](const char* metric, double value) {
        records.batches.push_back({metric, own.rank, {{work_.reached.step, end, value}}});
    };
    const auto samples = static_cast<double>(work_.window.samples[rank]);
    double late = work_.background ? 0 : std::max(0.0, work_.averaged - work_.sent - collectiveSeconds());
    std::ranges::for_each(work_.steps, [&](const TimedStep& step) { late += step.secondsIn(SpanKind::Bubble); });
    add("batches", static_cast<double>(work_.window.batches[rank]));
    add("share", samples / static_cast<double>(work_.window.totalSamples()));
    add("waiting", (work_.sent - work_.trained + late) / (end - start));
    add("samples_per_second", samples / (end - start));
    if (work_.background) {
        add("correction_delay", static_cast<double>(work_.batchesMeanwhile));
    }
    if (samples > 0) {
        add("solo_samples_per_second", samples / (work_.trained - work_.start));
    }
    if (ranks_.size() > 1) {
        add("divergence", work_.divergence);
    }
}

double RoundReport::meanAt(int64_t step, size_t field) const {
    const int64_t steps = work_.reached.step - work_.firstStep;
    const int64_t before = step - work_.firstStep - 1;
    double sum = 0;
    for (size_t rank = 0; rank < ranks_.size(); ++rank) {
        // A slow rank's batch spans several steps.
        const int64_t batches = work_.window.batches[rank];
        const int64_t from = before * batches / steps;
        const int64_t to = ((before + 1) * batches + steps - 1) / steps;
        for (int64_t batch = from; batch < to; ++batch) {
            sum += ranks_[rank][placeOf(batch, field)] * static_cast<double>(work_.window.samples[rank]) /
                   static_cast<double>(to - from);
        }
    }
    return sum / static_cast<double>(work_.window.totalSamples());
}

void RoundReport::recordRun(double start, double end, const std::function<double(int64_t)>& rateAt,
                            Records& records) const {
    const auto add = [&](const char* metric, double value) {
        records.batches.push_back({metric, wholeRun, {{work_.reached.step, end, value}}});
    };
    const RoundOutcome measured = outcome();
    add("samples_per_second", static_cast<double>(work_.window.totalSamples()) / (end - start));
    add("anchor", static_cast<double>(work_.window.anchor));
    // As a full window would have had it: that is what the controller goes by.
    add("overhead", measured.overhead() * work_.window.fullness);
    if (ranks_.size() > 1) {
        add("divergence", measured.divergence);
    }
    PointBatch loss{"loss", wholeRun, {}};
    PointBatch rate{"lr", wholeRun, {}};
    PointBatch norm{"grad_norm", wholeRun, {}};
    const auto secondsAt = [&](int64_t step) {
        return start + (end - start) * static_cast<double>(step - work_.firstStep) /
                           static_cast<double>(work_.reached.step - work_.firstStep);
    };
    recordReadings(readings_, secondsAt, records);
    for (int64_t step = work_.firstStep + 1; step <= work_.reached.step; ++step) {
        const double seconds = secondsAt(step);
        loss.points.push_back({step, seconds, meanAt(step, BatchLoss)});
        rate.points.push_back({step, seconds, rateAt(step)});
        norm.points.push_back({step, seconds, meanAt(step, BatchNorm)});
    }
    records.batches.insert(records.batches.end(), {loss, rate, norm});
}

void RoundReport::recordSpans(double end, Records& records) const {
    for (const TimedStep& step : work_.steps) {
        addSpans(records, step);
    }
    const double arrived = std::max(work_.sent, work_.averaged - collectiveSeconds());
    addSpan(records, SpanKind::Wait, work_.reached.step, work_.trained, work_.background ? work_.sent : arrived);
    addSpan(records, SpanKind::Transfer, work_.reached.step, arrived, work_.background ? work_.averaged : end);
}

} // namespace paceline
