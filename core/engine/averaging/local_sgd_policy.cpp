#include "core/engine/averaging/local_sgd_policy.h"

#include "core/engine/collectives/gather.h"

namespace paceline {
namespace {

/// How much of its correction a replica takes under `async`, once it has trained `late` of the next window.
double pullAfter(double late) {
    return 1 - late / 2;
}

} // namespace

LocalSgdPolicy::LocalSgdPolicy(const RankSpec& spec, Replica& replica, const Group& weights, const Group& control,
                               Recorder& recorder)
    : spec_(spec), settings_(spec.averaging.cadence), rank_(static_cast<size_t>(control.rank())), replica_(replica),
      control_(control), recorder_(recorder), averager_(replica, spec.averaging, weights),
      cadence_(firstCadence(settings_, spec.shares)) {}

bool LocalSgdPolicy::trainUntil(int64_t step, const std::function<bool()>& wantsStop) {
    position_ = replica_.log().progress().position;
    bool stopping = false;
    while (position_.step < step) {
        current_ = plan(step);
        train(current_);
        stopping = closeRound(current_) || stopping;
        current_.wantsStop = wantsStop();
        current_.background = spec_.averaging.policy == "async" && position_.step < step;
        startRound(std::exchange(current_, {}));
        if (!sent_.background) {
            stopping = closeRound(sent_) || stopping;
        }
        // One short window more ends on a step, where a checkpoint can stand. It must not have a single sample.
        if (stopping && !hasRequeuedSamples()) {
            const bool leavesOne = beyond_ > 0 && replica_.length().batchAt(position_) - beyond_ == 1;
            step = std::min(step, position_.step + (leavesOne ? 2 : 1));
        }
    }
    levelCounters();
    return stopping;
}

RoundWork LocalSgdPolicy::plan(int64_t step) {
    const RunLength& length = replica_.length();
    RoundWork work;
    int64_t most = length.samplesUntil(position_, step) - beyond_;
    if (!arriving_.valid()) { // One short window is enough, and each costs a round.
        const int64_t limit = windowLimit(settings_, cadence_, length.globalBatch);
        most = most - 1 > limit ? limit : most;
    }
    work.window = planRound(settings_, cadence_, length.globalBatch, most, leadSeconds_);
    const std::vector<int64_t>& samples = work.window.samples;
    work.firstSample = std::accumulate(samples.begin(), samples.begin() + control_.rank(), position_.samples + beyond_);
    replica_.workload().follow([next = SampleRange{work.firstSample, 0}, samplesLeft = samples[rank_],
                                batchesLeft = work.window.batches[rank_], requeued = requeued_, length,
                                from = position_]() mutable -> std::optional<Slices> {
        if (batchesLeft == 0) {
            return std::nullopt;
        }
        next = {next.first + next.count, (samplesLeft + batchesLeft - 1) / batchesLeft};
        samplesLeft -= next.count;
        --batchesLeft;
        return requeued.resolve(length, from, next);
    });
    beyond_ += work.window.totalSamples();
    work.firstStep = position_.step;
    work.reached = length.afterSamples(position_, beyond_);
    beyond_ -= work.reached.samples - position_.samples;
    work.beyond = beyond_;
    position_ = work.reached;
    return work;
}

void LocalSgdPolicy::train(RoundWork& work) {
    StepLog& log = replica_.log();
    work.start = log.now();
    const int64_t batches = work.window.batches[rank_];
    for (int64_t batch = 0; batch < batches; ++batch) {
        control_.check();
        // Between the same two batches on all ranks of the replica, or their copies of a weight would part.
        if (arriving_.valid() &&
            replica_.modelGroup().allFind(arriving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
            receive(work);
        }
        work.steps.push_back(replica_.train({work.stepOf(rank_, batch)}));
    }
    // Only here does the host wait for the device: the next window is planned from these times.
    log.read(work.steps);
    work.trained = work.steps.empty() ? work.start : work.steps.back().times.back();
}

void LocalSgdPolicy::startRound(RoundWork work) {
    sent_ = std::move(work);
    sentIsOpen_ = true;
    sent_.sent = std::max(sent_.trained, recorder_.now());
    sent_.exchangeSeconds = exchangeSeconds_;
    averager_.snapshot(static_cast<double>(sent_.window.samples[rank_]) /
                       static_cast<double>(sent_.window.totalSamples()));
    if (!sent_.background) {
        arriving_ = std::async(std::launch::deferred, [this] { return exchange(); });
        return;
    }
    const at::Device device(spec_.device);
    finishQueuedWork(device);
    arriving_ = std::async(std::launch::async, [this, device] {
        const BackgroundWork background(device);
        return exchange();
    });
}

RoundReport LocalSgdPolicy::exchange() {
    const WeightAverager::Drift drift = averager_.sum();
    sent_.averaged = recorder_.now();
    sent_.divergence = drift.divergence;
    sent_.changeNorm = drift.changeNorm;
    RoundReport report(
        sent_, exchangeFigures(replica_.modelGroup().gatherer(control_), sent_.figures(), readingsOf(sent_.steps)));
    exchangeSeconds_ = recorder_.now() - sent_.averaged;
    return report;
}

void LocalSgdPolicy::receive(const RoundWork& current) {
    const RoundReport& report = received_.emplace(arriving_.get());
    sent_.batchesMeanwhile = std::ssize(current.steps);
    const std::optional<RankFailure> failure = report.failure(spec_.optimizer.scaleLoss);
    if (!failure && sent_.background) {
        const auto batches = static_cast<double>(std::max<int64_t>(1, current.window.batches[rank_]));
        averager_.correct(pullAfter(static_cast<double>(sent_.batchesMeanwhile) / batches));
    } else if (!failure) {
        averager_.adopt();
    } else {
        beforeFailure_ = averagedPosition();
    }
    sentIsOpen_ = false;
    agreedBeyond_ = sent_.beyond;
    report.record(replica_.log(), [this](int64_t step) { return replica_.rateAt(step); });
    if (failure) {
        throw RankFailure(*failure);
    }
}

bool LocalSgdPolicy::closeRound(const RoundWork& current) {
    if (arriving_.valid() || received_) {
        replica_.heartbeat().enter(SpanKind::Wait);
        if (const Heartbeat::CollectiveScope collective(replica_.heartbeat()); arriving_.valid()) {
            receive(current);
        }
    }
    if (!received_) {
        return false;
    }
    // A result that came in mid-window is decided on only now, as it is on the ranks that got it later.
    const RoundOutcome outcome = received_->outcome();
    const bool stop = received_->wantsStop();
    received_.reset();
    const Verdict before = cadence_.verdict;
    cadence_ = nextCadence(settings_, cadence_, sent_.window, outcome);
    leadSeconds_ = sent_.background ? leadsAfter(cadence_.balance, outcome, current.window) : std::vector<double>();
    if (replica_.log().options().leads() && cadence_.verdict != before) {
        recorder_.event("guard", JsonText()
                                     .add("verdict", verdictName(cadence_.verdict))
                                     .add("step", sent_.reached.step)
                                     .add("divergence", outcome.divergence)
                                     .add("anchor", cadence_.anchor));
    }
    return stop;
}

std::vector<TimedStep> LocalSgdPolicy::halt() {
    arriving_ = {}; // Its thread ends at its next look at the group, which is broken if a round is open.
    received_.reset();
    leadSeconds_.clear();
    StepLog& log = replica_.log();
    std::vector<TimedStep> steps;
    for (RoundWork* work : {&sent_, &current_}) {
        if (work->steps.empty() || (work == &sent_ && !sentIsOpen_)) {
            continue;
        }
        log.read(work->steps);
        SampleRange& kept = kept_.at(work == &sent_ ? 0 : 1) = {work->firstSample, 0};
        std::ranges::for_each(work->steps, [&](const TimedStep& step) { kept.count += step.ownSamples; });
        std::ranges::move(std::exchange(work->steps, {}), std::back_inserter(steps));
    }
    sentIsOpen_ = false;
    position_ = log.progress().position;
    beyond_ = agreedBeyond_;
    return steps;
}

Position LocalSgdPolicy::averagedPosition() const {
    Position position = replica_.log().progress().position;
    position.cursor += agreedBeyond_;
    position.samples += agreedBeyond_;
    return position;
}

std::optional<Position> LocalSgdPolicy::standAlone() {
    const Position averaged = beforeFailure_.value_or(averagedPosition());
    if (averaged.samples < requeued_.end()) {
        return std::nullopt;
    }
    kept_ = {};
    averager_.rewind();
    return averaged;
}

void LocalSgdPolicy::reseat(const std::vector<int>& before) {
    rank_ = static_cast<size_t>(control_.rank());
    cadence_.balance =
        settings_.rebalancing == Rebalancing::Never ? firstBalance(spec_.shares) : reseated(cadence_.balance, before);
    cadence_.verdict = Verdict::Clear;
    averager_.regroup();
}

void LocalSgdPolicy::takeRequeuedSamplesFrom(int donor) {
    std::vector<int64_t> numbers = {beyond_, requeued_.first};
    for (const Slice& slice : requeued_.slices) {
        numbers.insert(numbers.end(), {slice.epoch, slice.first, slice.count});
    }
    const std::string bytes =
        bytesFrom(donor, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(int64_t)}, control_);
    numbers.resize(bytes.size() / sizeof(int64_t));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), bytes.size());
    position_ = replica_.log().progress().position;
    agreedBeyond_ = beyond_ = numbers[0];
    requeued_ = {numbers[1], {}};
    for (size_t next = 2; next < numbers.size(); next += 3) {
        requeued_.slices.push_back({numbers[next], numbers[next + 1], numbers[next + 2]});
    }
}

/// The ranks average what they have trained since the last round, and the samples between are handed out again.
void LocalSgdPolicy::reunite(int donor, bool behind) {
    kept_ = behind ? decltype(kept_)() : kept_;
    takeRequeuedSamplesFrom(donor);
    std::vector<SampleRange> kept;
    int64_t all = 0;
    for (const Tensor& row :
         control_.gather(at::tensor({kept_[0].first, kept_[0].count, kept_[1].first, kept_[1].count}))) {
        const auto* values = row.const_data_ptr<int64_t>();
        kept.insert(kept.end(), {{values[0], values[1]}, {values[2], values[3]}});
        all += values[1] + values[3];
    }
    const int64_t own = kept_[0].count + kept_[1].count;
    if (all == 0 && !behind) {
        averager_.rewind();
    }
    averager_.pool(all > 0 ? static_cast<double>(own) / static_cast<double>(all) : control_.rank() == donor ? 1 : 0);

    // Nothing can fail from here on, so a rank has either all of this round or none of it.
    const RunLength& length = replica_.length();
    requeued_ = requeued_.after(length, position_, agreedSamples(), kept);
    kept_ = {};
    beyond_ += all;
    for (Position before{-1}; before != position_;) {
        before = position_;
        position_ = length.afterSamples(before, std::min(beyond_, length.epochSamples() - before.cursor));
        beyond_ -= position_.samples - before.samples;
    }
    agreedBeyond_ = beyond_;
    StepLog& log = replica_.log();
    log.commit({}, log.stretchStart(log.now()), log.now(), position_, own);
}

/// Buffers that count, as of batches, can't be averaged. All replicas take the largest.
void LocalSgdPolicy::levelCounters() const {
    NamedTensors counters = replica_.workload().buffers();
    std::erase_if(counters, [](const auto& entry) { return entry.second.is_floating_point(); });
    copyTensors(counters, weightedMean(gatherTensors(counters, control_), shares()));
}

int64_t LocalSgdPolicy::ownBatch() const {
    return localBatches(spec_.length.globalBatch, spec_.shares.size())[rank_];
}

NamedTensors LocalSgdPolicy::sharedState() const {
    NamedTensors state = averager_.sharedState();
    state.merge(balanceTensors(cadence_.balance));
    state["anchor"] = at::scalar_tensor(cadence_.anchor, at::kLong);
    state["floor_suspended"] = at::scalar_tensor(cadence_.floorSuspended ? 1 : 0, at::kLong);
    return state;
}

void LocalSgdPolicy::restore(const NamedTensors& shared) {
    copyTensors(averager_.sharedState(), shared);
    const auto saved = [&](const char* name, int64_t otherwise) {
        return shared.contains(name) ? shared.at(name).item<int64_t>() : otherwise;
    };
    cadence_ = resumedCadence(
        settings_, cadence_,
        {saved("anchor", cadence_.anchor), Verdict::Clear, saved("floor_suspended", 0) != 0, savedBalance(shared)});
}

NamedTensors LocalSgdPolicy::ownState() const {
    NamedTensors state = averager_.ownState();
    state.merge(prefixed("optimizer/", replica_.optimizer().state()));
    return state;
}

} // namespace paceline
