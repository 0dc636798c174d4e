#include "core/recording/step_log.h"

#include <algorithm>

namespace paceline {

double TimedStep::secondsIn(SpanKind kind) const {
    double seconds = 0;
    for (size_t phase = 0; phase < phases.size(); ++phase) {
        if (phases[phase] == kind) {
            seconds += times[phase + 1] - times[phase];
        }
    }
    return seconds;
}

std::vector<MetricReading> workloadReadings(const std::vector<TimedStep>& steps) {
    std::vector<MetricReading> readings;
    for (const TimedStep& step : steps) {
        readings.insert(readings.end(), step.values.readings.begin(), step.values.readings.end());
    }
    return readings;
}

std::vector<MetricReading> readingsOfUnreportedSteps(const std::vector<TimedStep>& steps) {
    std::vector<MetricReading> readings = workloadReadings(steps);
    for (const TimedStep& step : steps) {
        const double weight = step.values.share > 0 ? static_cast<double>(step.ownSamples) : 0;
        readings.push_back({"loss", step.number, step.values.loss / step.values.share, weight});
        readings.push_back({"lr", step.number, step.learningRate, weight});
        readings.push_back({"grad_norm", step.number, step.values.gradientNorm, weight});
    }
    return readings;
}

void StepLog::markClock() {
    clock_.mark();
    ++unreadMarks_;
}

void StepLog::beginStep() {
    markClock();
}

void StepLog::endPhase(SpanKind kind, SpanTag tag) {
    openPhases_.push_back(kind);
    openTags_.push_back(tag);
    markClock();
}

void StepLog::addSend(double start, double end, SpanTag tag) {
    openSends_.push_back(
        {.start = start, .duration = static_cast<float>(end - start), .kind = SpanKind::Transfer, .tag = tag});
}

void StepLog::dropOpenStep() {
    openPhases_.clear();
    openTags_.clear();
    openSends_.clear();
    while (unreadMarks_ > 0) {
        clock_.readMark();
        --unreadMarks_;
    }
}

TimedStep StepLog::endStep(TimedStep step) {
    step.phases = std::exchange(openPhases_, {});
    step.tags = std::exchange(openTags_, {});
    step.sends = std::exchange(openSends_, {});
    return step;
}

void StepLog::read(std::vector<TimedStep>& steps) {
    for (TimedStep& step : steps) {
        const bool hasBeenRead = !step.read;
        if (hasBeenRead) {
            continue;
        }
        step.times.resize(step.phases.size() + 1);
        unreadMarks_ -= step.times.size();
        for (double& time : step.times) {
            time = clock_.readMark();
        }
        const std::function<StepValues()> fetchValues = std::exchange(step.read, {});
        step.values = fetchValues();
        if (step.values.updatesStopped && !firstSkippedStep_) {
            firstSkippedStep_ = step.number;
        }
    }
}

void StepLog::commit(Records records, double start, double end, const Position& reached, int64_t ownSamples) {
    progress_.position = reached;
    progress_.trainSeconds += end - start + savingSeconds_;
    progress_.ownSamples += ownSamples;
    savingSeconds_ = 0;
    lastIntervalEnd_ = end;
    const ProgressEvent event{.leads = options_.leads(),
                              .step = reached.step,
                              .epoch = reached.epoch,
                              .samples = reached.samples,
                              .ownSamples = progress_.ownSamples,
                              .trainSeconds = progress_.trainSeconds,
                              .roundSeconds = end - start};
    records.events.push_back(eventJson(event, end));
    recorder_.add(std::move(records));
    recorder_.throwIfWriteFailed();
}

void StepLog::endPause(SpanKind kind, double start) {
    const double end = recorder_.now();
    if (options_.spans) {
        Records records;
        addSpan(records, kind, progress_.position.step, start, end);
        recorder_.add(std::move(records));
    }
    if (kind == SpanKind::Checkpoint) {
        savingSeconds_ += end - start;
    }
    lastIntervalEnd_.reset();
}

void addMetricPoint(Records& records, const char* metric, int rank, const Point& point) {
    records.batches.push_back({.metric = metric, .rank = rank, .points = {point}});
}

void addSpan(Records& records, SpanKind kind, int64_t step, double start, double end, SpanTag tag) {
    if (end > start) {
        records.spans.push_back({.start = start,
                                 .duration = static_cast<float>(end - start),
                                 .step = static_cast<uint32_t>(step),
                                 .kind = kind,
                                 .tag = tag});
    }
}

void addSpans(Records& records, const TimedStep& step, double transferSeconds) {
    const auto firstNewSpan = std::ssize(records.spans);
    for (size_t phase = 0; phase < step.phases.size(); ++phase) {
        const double start = step.times[phase];
        const double end = step.times[phase + 1];
        if (step.phases[phase] != SpanKind::Wait) {
            addSpan(records, step.phases[phase], step.number, start, end, step.tags[phase]);
            continue;
        }
        const double transferStart = start + std::max(0.0, (end - start) - transferSeconds);
        addSpan(records, SpanKind::Wait, step.number, start, transferStart, step.tags[phase]);
        if (transferSeconds > 0) {
            addSpan(records, SpanKind::Transfer, step.number, transferStart, end);
        }
    }
    for (const Span& send : step.sends) {
        addSpan(records, send.kind, step.number, send.start, send.end(), send.tag);
    }
    if (!step.sends.empty()) {
        std::ranges::stable_sort(records.spans.begin() + firstNewSpan, records.spans.end(), {}, &Span::start);
    }
}

RankFailure lossNotFinite(size_t groupRank, int64_t step) {
    Message reason = message("not_finite", "The loss is not finite at step %1. Lower training.lr or set "
                                           "ddp.max_grad_norm, and check the data.");
    return {static_cast<int>(groupRank), std::move(reason).arg(step)};
}

RankFailure gradientNotFinite(size_t groupRank, int64_t step) {
    Message reason = message("not_finite", "The gradient is not finite at step %1. Lower training.lr or set "
                                           "ddp.max_grad_norm, and check the data.");
    return {static_cast<int>(groupRank), std::move(reason).arg(step)};
}

} // namespace paceline
