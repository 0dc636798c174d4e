#include "core/journal/step_log.h"

#include <algorithm>

namespace paceline {

double TimedStep::secondsIn(SpanKind kind) const {
    double seconds = 0;
    for (size_t i = 0; i < phases.size(); ++i) {
        seconds += phases[i] == kind ? times[i + 1] - times[i] : 0;
    }
    return seconds;
}

std::vector<Reading> readingsOf(const std::vector<TimedStep>& steps) {
    std::vector<Reading> all;
    for (const TimedStep& step : steps) {
        all.insert(all.end(), step.values.readings.begin(), step.values.readings.end());
    }
    return all;
}

std::vector<Reading> allReadingsOf(const std::vector<TimedStep>& steps) {
    std::vector<Reading> all = readingsOf(steps);
    for (const TimedStep& step : steps) {
        const double weight = step.values.share > 0 ? static_cast<double>(step.ownSamples) : 0;
        all.push_back({"loss", step.number, step.values.loss / step.values.share, weight});
        all.push_back({"lr", step.number, step.rate, weight});
        all.push_back({"grad_norm", step.number, step.values.gradientNorm, weight});
    }
    return all;
}

void StepLog::beginStep() {
    clock_.mark();
    ++unreadMarks_;
}

void StepLog::endPhase(SpanKind kind) {
    phases_.push_back(kind);
    beginStep();
}

void StepLog::dropOpenStep() {
    phases_.clear();
    for (; unreadMarks_ > 0; --unreadMarks_) {
        clock_.readMark();
    }
}

TimedStep StepLog::endStep(TimedStep step) {
    step.phases = std::exchange(phases_, {});
    return step;
}

void StepLog::read(std::vector<TimedStep>& steps) {
    for (TimedStep& step : steps) {
        if (!step.read) {
            continue;
        }
        step.times.resize(step.phases.size() + 1);
        unreadMarks_ -= step.times.size();
        std::ranges::generate(step.times, [this] { return clock_.readMark(); });
        step.values = std::exchange(step.read, {})();
    }
}

void StepLog::commit(Records records, double start, double end, const Position& reached, int64_t ownSamples) {
    progress_.position = reached;
    progress_.trainSeconds += end - start + std::exchange(savingSeconds_, 0);
    progress_.ownSamples += ownSamples;
    stretchEnd_ = end;
    records.events.push_back(JsonText()
                                 .add("type", "progress")
                                 .add("seconds", end)
                                 .add("leads", options_.seat == 0)
                                 .add("step", reached.step)
                                 .add("epoch", reached.epoch)
                                 .add("samples", reached.samples)
                                 .add("own_samples", progress_.ownSamples)
                                 .add("train_seconds", progress_.trainSeconds)
                                 .add("round_seconds", end - start)
                                 .str());
    recorder_.add(std::move(records));
    recorder_.check();
}

void StepLog::endPause(SpanKind kind, double start) {
    const double end = recorder_.now();
    if (options_.spans) {
        Records records;
        addSpan(records, kind, progress_.position.step, start, end);
        recorder_.add(std::move(records));
    }
    savingSeconds_ += kind == SpanKind::Checkpoint ? end - start : 0;
    stretchEnd_.reset();
}

void addSpan(Records& records, SpanKind kind, int64_t step, double start, double end) {
    if (end > start) {
        records.spans.push_back({start, static_cast<float>(end - start), static_cast<uint32_t>(step), kind});
    }
}

void addSpans(Records& records, const TimedStep& step) {
    for (size_t phase = 0; phase < step.phases.size(); ++phase) {
        addSpan(records, step.phases[phase], step.number, step.times[phase], step.times[phase + 1]);
    }
}

RankFailure lossNotFinite(size_t rank, int64_t step) {
    return {static_cast<int>(rank), message("not_finite", "The loss is not finite at step %1. Nothing from then on was "
                                                          "saved. Lower training.lr or set ddp.max_grad_norm, and "
                                                          "check the data.")
                                        .arg(step)};
}

RankFailure gradientNotFinite(size_t rank, int64_t step) {
    return {static_cast<int>(rank), message("not_finite", "The gradient is not finite at step %1. Nothing from then on "
                                                          "was saved. Lower training.lr or set ddp.max_grad_norm, and "
                                                          "check the data.")
                                        .arg(step)};
}

} // namespace paceline
