#include "core/journal/step_reporter.h"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

constexpr double roundSeconds = 0.25;
constexpr size_t longestRound = 500;

} // namespace

/// One round's figures from all ranks, and their layout in the exchanged vector.
class StepReporter::Figures {
public:
    enum OfRound : uint8_t { WantsStop, Seconds, Divergence, RoundFields };
    enum OfStep : uint8_t { Blocked, Loss, OwnNorm, StepFields };

    Figures(const Round& round, bool wantsStop, double seconds, const Gather& gather) {
        std::vector<double> own = {wantsStop ? 1.0 : 0.0, seconds, round.front().values.divergence};
        for (const Step& step : round) {
            own.insert(own.end(), {step.secondsIn(SpanKind::Wait), step.values.loss, step.values.ownGradientNorm});
        }
        ranks_ = gather(own);
    }

    [[nodiscard]] size_t ranks() const { return ranks_.size(); }
    [[nodiscard]] double of(size_t rank, size_t step, OfStep field) const {
        return ranks_[rank][RoundFields + step * StepFields + field];
    }
    /// NaN wins, so that it isn't hidden.
    [[nodiscard]] double largest(OfRound field) const {
        double most = 0;
        for (const auto& rank : ranks_) {
            most = std::isnan(rank[field]) ? rank[field] : std::max(most, rank[field]);
        }
        return most;
    }
    [[nodiscard]] double loss(size_t step) const {
        double sum = 0;
        for (size_t rank = 0; rank < ranks(); ++rank) {
            sum += of(rank, step, Loss);
        }
        return sum;
    }
    /// The last rank to arrive waits for nobody, so its time blocked is the transfer itself.
    [[nodiscard]] double transfer(size_t step) const {
        double least = of(0, step, Blocked);
        for (size_t rank = 1; rank < ranks(); ++rank) {
            least = std::min(least, of(rank, step, Blocked));
        }
        return least;
    }

private:
    std::vector<std::vector<double>> ranks_;
};

double StepReporter::Step::secondsIn(SpanKind kind) const {
    double seconds = 0;
    for (size_t i = 0; i < phases.size(); ++i) {
        seconds += phases[i] == kind ? times[i + 1] - times[i] : 0;
    }
    return seconds;
}

StepReporter::StepReporter(Options options, Recorder& recorder, DeviceClock& clock, Gather gather)
    : options_(options), recorder_(recorder), clock_(clock), gather_(std::move(gather)), reported_(options.start),
      trainSeconds_(options.earlierTrainSeconds), ownSamples_(options.earlierOwnSamples) {}

void StepReporter::beginStep() {
    clock_.mark();
}

void StepReporter::endPhase(SpanKind kind) {
    phases_.push_back(kind);
    clock_.mark();
}

void StepReporter::endStep(const Position& reached, int64_t ownSamples, double rate,
                           std::function<StepValues()> values) {
    open_.push_back({reached, ownSamples, rate, std::exchange(phases_, {}), std::move(values), {}, {}});
}

bool StepReporter::exchange(bool drain, bool wantsStop) {
    if (!open_.empty() && (drain || open_.size() >= roundSteps_)) {
        closed_.push_back(std::exchange(open_, {}));
    }
    bool stop = false;
    while (closed_.size() > (drain ? 0 : options_.lagRounds)) {
        stop = report(closed_.front(), wantsStop) || stop;
        closed_.pop_front();
    }
    return stop;
}

void StepReporter::endPause(SpanKind kind, double start) {
    const double seconds = recorder_.now() - start;
    if (options_.spans) {
        recorder_.add({{}, {}, {{start, static_cast<float>(seconds), static_cast<uint32_t>(reported_.step), kind}}});
    }
    savingSeconds_ += kind == SpanKind::Checkpoint ? seconds : 0;
    roundStart_.reset();
}

bool StepReporter::report(Round& round, bool wantsStop) {
    for (Step& step : round) {
        step.times.resize(step.phases.size() + 1);
        std::ranges::generate(step.times, [this] { return clock_.readMark(); });
        step.values = step.read();
        ownSamples_ += step.ownSamples;
    }
    const double end = round.back().times.back();
    roundStart_ = roundStart_.value_or(round.front().times.front());
    const double seconds = end - *roundStart_;
    const Figures figures(round, wantsStop, seconds, gather_);
    trainSeconds_ += seconds + std::exchange(savingSeconds_, 0);

    Records records;
    if (options_.metrics) {
        recordMetrics(round, figures, records);
    }
    if (options_.spans) {
        recordSpans(round, figures, records);
    }
    reported_ = round.back().reached;
    roundStart_ = end;
    records.events.push_back(JsonText()
                                 .add("type", "progress")
                                 .add("seconds", end)
                                 .add("step", reported_.step)
                                 .add("epoch", reported_.epoch)
                                 .add("samples", reported_.samples)
                                 .add("own_samples", ownSamples_)
                                 .add("train_seconds", trainSeconds_)
                                 .str());
    recorder_.add(std::move(records));
    recorder_.check();
    checkFinite(round, figures);

    const double fitting = roundSeconds * static_cast<double>(round.size()) / figures.largest(Figures::Seconds);
    roundSteps_ =
        static_cast<size_t>(std::clamp(fitting, 1.0, static_cast<double>(std::min(2 * roundSteps_, longestRound))));
    return figures.largest(Figures::WantsStop) > 0;
}

void StepReporter::recordMetrics(const Round& round, const Figures& figures, Records& records) const {
    const Step& first = round.front();
    const Step& last = round.back();
    const auto add = [&](const char* metric, int rank, const Step& step, double value) {
        records.batches.push_back({metric, rank, {{step.reached.step, step.times.back(), value}}});
    };
    const double seconds = last.times.back() - roundStart_.value_or(0);
    double own = 0;
    double blocked = 0;
    double transfer = 0;
    for (size_t i = 0; i < round.size(); ++i) {
        own += static_cast<double>(round[i].ownSamples);
        blocked += round[i].secondsIn(SpanKind::Wait);
        transfer += figures.transfer(i);
    }
    add("samples_per_second", options_.rank, last, own / seconds);
    add("solo_samples_per_second", options_.rank, last, own / (seconds - blocked));
    add("waiting", options_.rank, last, (blocked - transfer) / seconds);
    const bool diverges =
        figures.ranks() > 1 && !(options_.overflowExpected && !std::isfinite(first.values.gradientNorm));
    if (diverges && first.ownSamples > 0) {
        add("divergence", options_.rank, first, first.values.divergence);
    }
    if (options_.rank != 0) {
        return;
    }
    if (diverges) {
        add("divergence", wholeRun, first, figures.largest(Figures::Divergence));
    }
    add("samples_per_second", wholeRun, last, static_cast<double>(last.reached.samples - reported_.samples) / seconds);
    PointBatch loss{"loss", wholeRun, {}};
    PointBatch rate{"lr", wholeRun, {}};
    PointBatch norm{"grad_norm", wholeRun, {}};
    for (size_t i = 0; i < round.size(); ++i) {
        const Step& step = round[i];
        loss.points.push_back({step.reached.step, step.times.back(), figures.loss(i)});
        rate.points.push_back({step.reached.step, step.times.back(), step.rate});
        norm.points.push_back({step.reached.step, step.times.back(), step.values.gradientNorm});
    }
    records.batches.insert(records.batches.end(), {loss, rate, norm});
}

void StepReporter::recordSpans(const Round& round, const Figures& figures, Records& records) const {
    for (size_t i = 0; i < round.size(); ++i) {
        const Step& step = round[i];
        const auto add = [&](SpanKind kind, double start, double end) {
            if (end > start) {
                const auto number = static_cast<uint32_t>(step.reached.step);
                records.spans.push_back({start, static_cast<float>(end - start), number, kind});
            }
        };
        for (size_t phase = 0; phase < step.phases.size(); ++phase) {
            const double start = step.times[phase];
            const double end = step.times[phase + 1];
            if (step.phases[phase] == SpanKind::Wait) {
                const double arrived = start + ((end - start) - figures.transfer(i));
                add(SpanKind::Wait, start, arrived);
                add(SpanKind::Transfer, arrived, end);
            } else {
                add(step.phases[phase], start, end);
            }
        }
    }
}

void StepReporter::checkFinite(const Round& round, const Figures& figures) const {
    for (size_t i = 0; i < round.size(); ++i) {
        const auto fail = [&](size_t rank, Message reason) {
            throw RankFailure(static_cast<int>(rank), std::move(reason).arg(round[i].reached.step));
        };
        for (size_t rank = 0; rank < figures.ranks(); ++rank) {
            if (!std::isfinite(figures.of(rank, i, Figures::Loss))) {
                fail(rank, message("not_finite", "The loss is not finite at step %1. Nothing from then on was saved. "
                                                 "Lower training.lr or set ddp.max_grad_norm, and check the data."));
            }
        }
        if (options_.overflowExpected || std::isfinite(round[i].values.gradientNorm)) {
            continue;
        }
        // Finite gradients can overflow in their sum; then the largest is to blame.
        size_t worst = 0;
        for (size_t rank = 1; rank < figures.ranks() && std::isfinite(figures.of(worst, i, Figures::OwnNorm)); ++rank) {
            worst = figures.of(rank, i, Figures::OwnNorm) <= figures.of(worst, i, Figures::OwnNorm) ? worst : rank;
        }
        fail(worst, message("not_finite", "The gradient is not finite at step %1. Nothing from then on was saved. "
                                          "Lower training.lr or set ddp.max_grad_norm, and check the data."));
    }
}

} // namespace paceline
