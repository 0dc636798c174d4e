// The part of LocalSgdPolicy that runs when a generation ends, because a collective has failed or ranks are joining.
//
// A surviving rank keeps the weights that it has trained since the last average. In the next generation the ranks
// average those weights, and count their samples as trained. The samples in between, which lost or interrupted ranks
// never trained, are requeued. If no generation follows, the rank goes back to the last average, to save that.

#include "core/engine/averaging/local_sgd_policy.h"
#include "core/engine/collectives/object_collectives.h"

namespace paceline {

std::vector<TimedStep> LocalSgdPolicy::halt() {
    // This joins the background thread. If a round is open, the group is broken, and the thread ends at its next check.
    allReduce_ = {};
    sentRoundReport_.reset();
    leadSeconds_.clear();

    StepLog& log = replica_.log();
    std::vector<TimedStep> unreportedSteps;
    const auto collectSteps = [&](RoundWork& work, SampleRange& trained) {
        if (work.steps.empty()) {
            return;
        }
        log.read(work.steps);
        trained = {.first = work.firstSample, .count = 0};
        for (TimedStep& step : work.steps) {
            trained.count += step.ownSamples;
            unreportedSteps.push_back(std::move(step));
        }
        work.steps.clear();
    };
    if (isSentRoundOpen_) {
        collectSteps(sentRound_, unaveraged_.ofSentRound);
    }
    collectSteps(currentRound_, unaveraged_.ofCurrentRound);

    isSentRoundOpen_ = false;
    position_ = log.progress().position;
    samplesPastStep_ = averagedSamplesPastStep_;
    return unreportedSteps;
}

Position LocalSgdPolicy::averagedPosition() const {
    Position position = replica_.log().progress().position;
    position.cursor += averagedSamplesPastStep_;
    position.samples += averagedSamplesPastStep_;
    return position;
}

std::optional<Position> LocalSgdPolicy::rollBackToAgreedWeights() {
    const Position averaged = positionBeforeFailure_.value_or(averagedPosition());
    // A checkpoint's position is a single cursor, which can't describe requeued samples.
    if (averaged.samples < requeued_.end()) {
        return std::nullopt;
    }
    unaveraged_ = {};
    averager_.restoreLastAverage();
    return averaged;
}

void LocalSgdPolicy::regroup(const std::vector<int>& previousGroupRanks) {
    groupRank_ = static_cast<size_t>(controlGroup_.rank());
    if (settings_.rebalancing == Rebalancing::Never) {
        cadence_.balance = initialBalance(spec_.shares);
    } else {
        cadence_.balance = balanceAfterRegrouping(cadence_.balance, previousGroupRanks);
    }
    cadence_.verdict = Verdict::Clear;
    averager_.regroup();
}

void LocalSgdPolicy::copyProgressFrom(int donor) {
    // The message is a list of numbers: two to begin with, and then three for each requeued slice.
    constexpr size_t leadingNumbers = 2;
    constexpr size_t numbersPerSlice = 3;
    std::vector<int64_t> numbers = {samplesPastStep_, requeued_.first};
    for (const Slice& slice : requeued_.slices) {
        numbers.insert(numbers.end(), {slice.epoch, slice.first, slice.count});
    }
    const std::string sent(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(int64_t));
    const std::string received = broadcastBytes(donor, sent, controlGroup_);
    numbers.resize(received.size() / sizeof(int64_t));
    received.copy(reinterpret_cast<char*>(numbers.data()), received.size());

    position_ = replica_.log().progress().position;
    samplesPastStep_ = numbers[0];
    averagedSamplesPastStep_ = samplesPastStep_;
    requeued_.first = numbers[1];
    requeued_.slices.clear();
    for (size_t index = leadingNumbers; index < numbers.size(); index += numbersPerSlice) {
        requeued_.slices.push_back({.epoch = numbers[index], .first = numbers[index + 1], .count = numbers[index + 2]});
    }
}

std::vector<SampleRange> LocalSgdPolicy::allGatherUnaveragedSamples() const {
    const auto& [sent, current] = unaveraged_;
    const Tensor local = at::tensor({sent.first, sent.count, current.first, current.count});
    std::vector<SampleRange> ranges;
    for (const Tensor& ofRank : controlGroup_.allGather(local)) {
        const auto* values = ofRank.const_data_ptr<int64_t>();
        ranges.push_back({.first = values[0], .count = values[1]});
        ranges.push_back({.first = values[2], .count = values[3]});
    }
    return ranges;
}

void LocalSgdPolicy::advanceOverWholeSteps() {
    const RunLength& length = replica_.length();
    while (true) {
        const int64_t leftInEpoch = length.epochSamples() - position_.cursor;
        const Position next = length.afterSamples(position_, std::min(samplesPastStep_, leftInEpoch));
        if (next == position_) {
            return;
        }
        samplesPastStep_ -= next.samples - position_.samples;
        position_ = next;
    }
}

void LocalSgdPolicy::resynchronize(int donor, bool wasBehind) {
    if (wasBehind) {
        unaveraged_ = {}; // The donor's weights have replaced this rank's work.
    }
    copyProgressFrom(donor);
    const std::vector<SampleRange> trainedRanges = allGatherUnaveragedSamples();
    int64_t totalSamples = 0;
    int64_t trainedEnd = std::max(agreedSamples(), requeued_.end());
    for (const SampleRange& range : trainedRanges) {
        totalSamples += range.count;
        trainedEnd = std::max(trainedEnd, range.first + range.count);
    }
    if (replica_.workload().isStream() && trainedEnd > position_.samples) {
        compareOnAllRanks(readAhead(trainedEnd - agreedSamples()), replica_.modelGroup(), controlGroup_);
        static_cast<void>(replica_.lastStepOfStream(position_)); // It throws if the data has become too short.
    }
    const int64_t localSamples = unaveraged_.ofSentRound.count + unaveraged_.ofCurrentRound.count;

    if (totalSamples > 0) {
        averager_.averageWholeWeights(static_cast<double>(localSamples) / static_cast<double>(totalSamples));
    } else {
        // No rank has trained since the last average, so all get that average from the donor.
        if (!wasBehind) {
            averager_.restoreLastAverage();
        }
        averager_.averageWholeWeights(controlGroup_.rank() == donor ? 1 : 0);
    }

    // Nothing can fail from here on, so a rank has either all of this average or none of it.
    requeued_ = requeued_.afterBrokenRound(replica_.length(), position_, agreedSamples(), trainedRanges);
    unaveraged_ = {};
    samplesPastStep_ += totalSamples;
    advanceOverWholeSteps();
    averagedSamplesPastStep_ = samplesPastStep_;

    StepLog& log = replica_.log();
    const double start = log.intervalStart(log.now());
    log.commit({}, start, log.now(), position_, localSamples);
}

} // namespace paceline
