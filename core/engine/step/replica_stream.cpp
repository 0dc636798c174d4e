// The part of Replica that finds out how long a stream is.

#include "core/engine/step/replica.h"

namespace paceline {

void Replica::planStream(const Position& from) {
    if (length_.batchesPerEpoch) {
        throw Failure(message("bad_dataset",
                              "training.batches_per_epoch can't cut an iterable dataset or a sampler "
                              "short. Use training.steps, eval_every_steps and checkpoint_every_steps."));
    }
    const bool hasExpectedLength = length_.epochSamples() > 0;
    plannedSteps_ = hasExpectedLength ? length_.lastStep(length_.normalized(from)) : length_.steps.value_or(0);
    const RateScheduleType schedule = spec_.schedule.type;
    if (plannedSteps_ == 0 && (schedule == RateScheduleType::Linear || schedule == RateScheduleType::Cosine)) {
        throw Failure(message("no_length", "The %1 schedule needs the run's length, but the data has no __len__. Set "
                                           "training.steps, or choose another schedule.")
                          .arg(spellingOf(schedule)));
    }
    lastStep_ = length_.steps.value_or(RunLength::endless);
    length_.datasetSamples = RunLength::endless;
}

bool Replica::hasReachedEnd() const {
    const Position& position = log_.progress().position;
    const bool endsByEpochs = workload_.isStream() && (length_.epochs || !length_.steps);
    return position.step >= lastStep_ || (endsByEpochs && position.epoch >= length_.epochs.value_or(1));
}

EpochLength Replica::readAhead(const Position& from, int64_t samples, int64_t firstNeeded) {
    const int64_t horizon = from.cursor + samples + readAheadMargin();
    const Slice places{.epoch = from.epoch, .first = firstNeeded, .count = horizon - firstNeeded};
    const std::optional<int64_t> count = workload_.readAhead(places, [this] { heartbeat_.enter(SpanKind::Data); });
    length_.datasetSamples = count && *count < horizon ? *count : RunLength::endless;
    return {.epoch = from.epoch, .samples = length_.datasetSamples};
}

int64_t Replica::lastStepOfStream(const Position& from) const {
    if (length_.datasetSamples == RunLength::endless) {
        return lastStep_;
    }
    if (length_.epochSamples() <= from.cursor) {
        Message text = from.cursor > 0
                           ? message("data_changed", "Epoch %1 now has only %2 samples, but the run has trained %3 of "
                                                     "it. Put the data back.")
                           : message("no_full_batch", "Epoch %1 has %2 samples, which don't fill a step. Check where "
                                                      "the data comes from, or turn training.drop_last off.");
        throw Failure(std::move(text).arg(from.epoch + 1).arg(length_.datasetSamples).arg(from.cursor));
    }
    return length_.stepEndingEpochs(from, 1);
}

} // namespace paceline
