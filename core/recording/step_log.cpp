#include "core/recording/step_log.h"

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

void StepLog::endPhase(SpanKind kind, SpanTag tag) {
    phases_.push_back(kind);
    tags_.push_back(tag);
    beginStep();
}

void StepLog::addSend(double start, double end, SpanTag tag) {
    sends_.push_back({start, static_cast<float>(end - start), 0, SpanKind::Transfer, tag});
}

void StepLog::dropOpenStep() {
    phases_.clear();
    tags_.clear();
    sends_.clear();
    for (; unreadMarks_ > 0; --unreadMarks_) {
        clock_.readMark();
    }
}

TimedStep StepLog::endStep(TimedStep step) {
    step.phases = std::exchange(phases_, {});
    step.tags = std::exchange(tags_, {});
    step.sends = std::exchange(sends_, {});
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
        if (step.values.givenUp && !firstStepGivenUp_) {
            firstStepGivenUp_ = step.number;
        }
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
                                 .add("leads", options_.leads())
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

void addSpan(Records& records, SpanKind kind, int64_t step, double start, double end, SpanTag tag) {
    if (end > start) {
        records.spans.push_back({start, static_cast<float>(end - start), static_cast<uint32_t>(step), kind, tag});
    }
}

void addSpans(Records& records, const TimedStep& step, double transferSeconds) {
    const auto before = std::ssize(records.spans);
    for (size_t phase = 0; phase < step.phases.size(); ++phase) {
        const double start = step.times[phase];
        const double end = step.times[phase + 1];
        const double arrived =
            step.phases[phase] == SpanKind::Wait ? start + std::max(0.0, (end - start) - transferSeconds) : end;
        addSpan(records, step.phases[phase], step.number, start, arrived, step.tags[phase]);
        if (step.phases[phase] == SpanKind::Wait && transferSeconds > 0) {
            addSpan(records, SpanKind::Transfer, step.number, arrived, end);
        }
    }
    for (const Span& send : step.sends) {
        addSpan(records, send.kind, step.number, send.start, send.end(), send.tag);
    }
    if (!step.sends.empty()) {
        std::ranges::stable_sort(records.spans.begin() + before, records.spans.end(), {}, &Span::start);
    }
}

RankFailure lossNotFinite(size_t rank, int64_t step) {
    Message text = message("not_finite", "The loss is not finite at step %1. Lower training.lr or set "
                                         "ddp.max_grad_norm, and check the data.");
    return {static_cast<int>(rank), std::move(text).arg(step)};
}

RankFailure gradientNotFinite(size_t rank, int64_t step) {
    Message text = message("not_finite", "The gradient is not finite at step %1. Lower training.lr or set "
                                         "ddp.max_grad_norm, and check the data.");
    return {static_cast<int>(rank), std::move(text).arg(step)};
}

} // namespace paceline
