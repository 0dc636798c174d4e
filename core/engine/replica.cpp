#include "core/engine/replica.h"

#include "core/engine/objective.h"

namespace paceline {
namespace {

GraphModel seededModel(const RankSpec& spec, const LayerGraph& graph) {
    const at::Device device(spec.device);
    tuneProcess(device, spec.threads);
    seedRandom(at::kCPU, spec.seed);
    GraphModel model(graph, device);
    seedRandom(device, spec.seed + static_cast<uint64_t>(spec.rank) + 1);
    return model;
}

} // namespace

Replica::Replica(const RankSpec& spec, Group gradients, Recorder& recorder, Pulse& pulse)
    : spec_(spec), group_(std::move(gradients)), pulse_(pulse), device_(spec.device), data_(spec), length_(spec.length),
      model_(seededModel(spec, data_.graph())), buckets_(model_.parameters(), group_, spec.averaging.compression),
      optimizer_(spec.optimizer, model_.parameters(), buckets_), batches_(data_, spec),
      clock_(makeClock(device_, recorder)),
      log_({spec.rank, spec.recordMetrics, spec.recordSpans, spec.optimizer.scaleLoss}, recorder, *clock_) {
    length_.datasetSamples = data_.size(Split::Train);
}

void Replica::startAt(StepLog::Progress progress) {
    progress.position = length_.settled(progress.position);
    lastStep_ = length_.lastStep(progress.position);
    untrained_ = progress.position.step == 0;
    log_.resumeAt(progress);
}

void Replica::passPhase(SpanKind ended, SpanKind next) {
    log_.endPhase(ended);
    pulse_.enter(next);
}

TimedStep Replica::train(const Order& order) {
    log_.beginStep();
    pulse_.enter(SpanKind::Data);
    const Batch batch = batches_.take();
    const int64_t samples = batch.inputs.size(0);
    const auto allSamples = static_cast<double>(order.samples.value_or(samples));
    const bool diverges = order.measureDivergence;
    buckets_.beginStep(diverges);

    Tensor loss = at::zeros({}, buckets_.flat().options());
    int64_t done = 0;
    for (const int64_t count : batchPieces(samples, spec_.pieces, spec_.largestBatch)) {
        const auto piece = [&](const Tensor& all) {
            return all.narrow(0, done, count).to(device_, all.scalar_type(), true);
        };
        const Tensor inputs = piece(batch.inputs);
        const Tensor labels = piece(batch.labels);
        done += count;
        passPhase(SpanKind::Data, SpanKind::Forward);

        const Tensor pieceLoss = [&] {
            const Autocast autocast(device_, spec_.precision);
            return meanLoss(data_.target(), model_.forward(inputs, true), labels);
        }();
        const double weight = static_cast<double>(count) / allSamples;
        loss.add_(pieceLoss.detach(), weight);
        passPhase(SpanKind::Forward, SpanKind::Backward);

        if (done == samples) {
            buckets_.beginLastPiece();
        }
        pieceLoss.backward(optimizer_.backwardSeed(weight));
        passPhase(SpanKind::Backward, done < samples ? SpanKind::Data : SpanKind::Optimizer);
    }
    if (group_.size() > 1) {
        pulse_.enter(SpanKind::Wait);
        buckets_.finishStep();
        passPhase(SpanKind::Wait, SpanKind::Optimizer);
    } else {
        buckets_.finishStep();
    }

    // Before the optimiser, which rescales the gradient in place.
    const Tensor divergence = diverges ? buckets_.divergence(static_cast<double>(samples) / allSamples) : loss;
    const double rate = rateAt(order.step);
    const Tensor norm = optimizer_.step(rate, std::exchange(untrained_, false));
    const Tensor ownNorm = group_.size() > 1 ? buckets_.ownSquares().sqrt() : norm;
    const Tensor figures = startCopyToHost(at::stack({loss, ownNorm, norm, divergence}));
    log_.endPhase(SpanKind::Optimizer);
    return log_.endStep({order.step, samples, rate, [figures, diverges] {
                             const auto* values = figures.const_data_ptr<float>();
                             return StepValues{values[0], values[1], values[2], diverges ? values[3] : 0};
                         }});
}

} // namespace paceline
