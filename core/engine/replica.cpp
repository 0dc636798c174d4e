#include "core/engine/replica.h"

namespace paceline {
namespace {

/// A step's custom metrics, on their way to the host.
class PendingReadings {
public:
    void add(const NamedTensors& metrics, const Tensor& weight, int64_t samples) {
        for (const auto& [name, value] : metrics) {
            values_.push_back(
                {name, startCopyToHost(value), weight.defined() ? startCopyToHost(weight) : Tensor(), samples});
        }
    }
    [[nodiscard]] std::vector<Reading> read(int64_t step) const {
        std::vector<Reading> readings;
        readings.reserve(values_.size());
        for (const auto& [name, value, weight, samples] : values_) {
            readings.push_back({name, step, value.item<double>(),
                                weight.defined() ? weight.item<double>() : static_cast<double>(samples)});
        }
        return readings;
    }

private:
    struct Value {
        std::string name;
        Tensor value;
        Tensor weight;
        int64_t samples;
    };
    std::vector<Value> values_;
};

} // namespace

Replica::Replica(const RankSpec& spec, Workload& workload, const RankServices& services)
    : spec_(spec), workload_(workload), pulse_(services.pulse), device_(spec.device),
      buckets_(std::make_unique<GradientBuckets>(workload, group_, spec.averaging.compression)),
      optimizer_(spec.optimizer, workload, *buckets_), clock_(makeClock(device_, services.recorder)),
      log_({spec.rank, spec.recordMetrics, spec.recordSpans, spec.optimizer.scaleLoss}, services.recorder, *clock_) {
    seedRandom(device_, spec.seed + static_cast<uint64_t>(spec.rank) + 1);
    startAt({});
}

void Replica::regroup(Group gradients) {
    buckets_.reset();
    group_ = std::move(gradients);
    buckets_ = std::make_unique<GradientBuckets>(workload_, group_, spec_.averaging.compression);
    optimizer_.takeGradientsFrom(*buckets_);
}

void Replica::startAt(StepLog::Progress progress) {
    length_ = spec_.length;
    length_.datasetSamples = workload_.size(Split::Train);
    progress.position = length_.settled(progress.position);
    lastStep_ = length_.lastStep(progress.position);
    untrained_ = progress.position.step == 0;
    log_.resumeAt(progress);
}

double Replica::scheduleAt(int64_t step) const {
    const double rate = spec_.schedule.rateAt(step - 1, lastStep_);
    if (!workload_.hasOptimizer()) {
        return rate;
    }
    return spec_.schedule.baseRate > 0 ? rate / spec_.schedule.baseRate : 1;
}

void Replica::passPhase(SpanKind ended, SpanKind next) {
    log_.endPhase(ended);
    pulse_.enter(next);
}

TimedStep Replica::train(const Order& order) {
    log_.beginStep();
    pulse_.enter(SpanKind::Data);
    const int64_t samples = workload_.takeBatch();
    const auto allSamples = static_cast<double>(order.samples.value_or(samples));
    const bool diverges = order.measureDivergence;
    buckets_->beginStep(diverges);

    // Each piece counts by its weight over the step's samples. Where weights aren't samples, their sum is known only
    // after the ranks have met, and the optimiser divides by it.
    Tensor loss = at::zeros({}, at::TensorOptions(at::kFloat).device(device_));
    Tensor ownWeight = workload_.isDynamic() ? at::zeros_like(loss) : Tensor();
    PendingReadings readings;
    int64_t done = 0;
    for (const int64_t count : batchPieces(samples, spec_.pieces, spec_.largestBatch)) {
        workload_.loadPiece(count);
        done += count;
        passPhase(SpanKind::Data, SpanKind::Forward);

        const Scored scored = [&] {
            const Autocast autocast(device_, spec_.precision);
            return workload_.forward();
        }();
        readings.add(scored.metrics, scored.weight, count);
        const Tensor weight = scored.weight.defined()
                                  ? scored.weight / allSamples
                                  : at::scalar_tensor(static_cast<double>(count) / allSamples, at::kFloat);
        // A mean over nothing is NaN.
        const bool empty = weight.is_cpu() && weight.item<float>() == 0;
        if (!empty) {
            loss.add_(weight.is_cpu() ? scored.loss.detach() * weight
                                      : at::where(weight != 0, scored.loss.detach() * weight, 0));
        }
        if (ownWeight.defined()) {
            ownWeight.add_(weight);
        }
        passPhase(SpanKind::Forward, SpanKind::Backward);

        buckets_->beginPiece(scored.loss, done == samples, empty);
        if (scored.loss.requires_grad()) {
            workload_.backward(scored.loss, optimizer_.backwardSeed(weight).to(scored.loss.scalar_type()));
        }
        buckets_->endPiece();
        passPhase(SpanKind::Backward, done < samples ? SpanKind::Data : SpanKind::Optimizer);
    }
    if (group_.size() > 1) {
        pulse_.enter(SpanKind::Wait);
        buckets_->finishStep(ownWeight);
        passPhase(SpanKind::Wait, SpanKind::Optimizer);
    } else {
        buckets_->finishStep(ownWeight);
    }

    const Tensor allWeight = buckets_->summedWeight();
    const double sampleShare = static_cast<double>(samples) / allSamples;
    const Tensor share = allWeight.defined() ? ownWeight / allWeight : Tensor();
    Tensor divergence = loss;
    if (diverges) { // Before the optimiser, which rescales the gradient in place.
        divergence = buckets_->divergence(share.defined() ? share : at::scalar_tensor(sampleShare, at::kFloat));
    }
    const double scheduled = scheduleAt(order.step);
    const Tensor norm = optimizer_.step({order.step, scheduled, std::exchange(untrained_, false), buckets_->divisor()});
    const Tensor ownNorm = group_.size() > 1 ? buckets_->ownSquares().sqrt() : norm;
    const Tensor figures = startCopyToHost(at::stack({allWeight.defined() ? loss / allWeight : loss, ownNorm, norm,
                                                      divergence, share.defined() ? share : loss})
                                               .to(at::kFloat));
    log_.endPhase(SpanKind::Optimizer);
    return log_.endStep({order.step, samples, rateAt(order.step),
                         [figures, diverges, sampleShare, weighted = share.defined(), readings = std::move(readings),
                          step = order.step] {
                             const auto* values = figures.const_data_ptr<float>();
                             return StepValues{values[0],           values[1],
                                               values[2],           diverges ? values[3] : 0,
                                               readings.read(step), weighted ? values[4] : sampleShare};
                         }});
}

} // namespace paceline
