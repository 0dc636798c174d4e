#include "core/engine/window_policy.h"

#include "core/engine/replicas.h"

namespace paceline {
namespace {

/// How much of its correction a replica takes under `async`, once it has trained `late` of the next window.
double pullAfter(double late) {
    return 1 - late / 2;
}

} // namespace

WindowPolicy::WindowPolicy(const RankSpec& spec, Replica& replica, const Group& weights, const Group& control,
                           Recorder& recorder)
    : spec_(spec), settings_(spec.averaging.cadence), rank_(static_cast<size_t>(spec.rank)), replica_(replica),
      control_(control), recorder_(recorder), averager_(replica.workload(), spec.averaging, weights),
      cadence_(firstCadence(settings_, spec.shares)) {}

bool WindowPolicy::trainUntil(int64_t step, const std::function<bool()>& wantsStop) {
    position_ = replica_.log().progress().position;
    bool stopping = false;
    while (position_.step < step) {
        WindowWork work = plan(step);
        train(work);
        stopping = closeRound(work) || stopping;
        work.wantsStop = wantsStop();
        work.background = spec_.averaging.policy == "async" && position_.step < step;
        startRound(std::move(work));
        if (!sent_.background) {
            stopping = closeRound(sent_) || stopping;
        }
        // One short window more ends on a step, where a checkpoint can stand.
        step = stopping ? std::min(step, position_.step + 1) : step;
    }
    levelCounters();
    return stopping;
}

WindowWork WindowPolicy::plan(int64_t step) {
    const RunLength& length = replica_.length();
    WindowWork work;
    int64_t most = length.samplesUntil(position_, step) - beyond_;
    if (!arriving_.valid()) { // One short window is enough, and each costs a round.
        most = std::min(most, windowLimit(settings_, cadence_, length.globalBatch));
    }
    work.window = planWindow(settings_, cadence_, length.globalBatch, most, leadSeconds_);
    const std::vector<int64_t>& samples = work.window.samples;
    const int64_t first = std::accumulate(samples.begin(), samples.begin() + spec_.rank, position_.cursor + beyond_);
    replica_.workload().follow([next = Slice{position_.epoch, first, 0}, samplesLeft = samples[rank_],
                                batchesLeft = work.window.batches[rank_]]() mutable -> std::optional<Slice> {
        if (batchesLeft == 0) {
            return std::nullopt;
        }
        next.first += next.count;
        next.count = (samplesLeft + batchesLeft - 1) / batchesLeft;
        samplesLeft -= next.count;
        --batchesLeft;
        return next;
    });
    beyond_ += work.window.totalSamples();
    work.firstStep = position_.step;
    work.reached = length.afterSamples(position_, beyond_);
    beyond_ -= work.reached.samples - position_.samples;
    position_ = work.reached;
    return work;
}

void WindowPolicy::train(WindowWork& work) {
    StepLog& log = replica_.log();
    work.start = log.now();
    const int64_t batches = work.window.batches[rank_];
    for (int64_t batch = 0; batch < batches; ++batch) {
        if (arriving_.valid() && arriving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            receive(work);
        }
        work.steps.push_back(replica_.train({work.stepOf(rank_, batch)}));
    }
    // Only here does the host wait for the device: the next window is planned from these times.
    log.read(work.steps);
    work.trained = work.steps.empty() ? work.start : work.steps.back().times.back();
}

void WindowPolicy::startRound(WindowWork work) {
    sent_ = std::move(work);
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

WindowReport WindowPolicy::exchange() {
    const WeightAverager::Drift drift = averager_.sum();
    sent_.averaged = recorder_.now();
    sent_.divergence = drift.divergence;
    sent_.changeNorm = drift.changeNorm;
    WindowReport report(sent_, exchangeFigures(control_.gatherer(), sent_.figures(), readingsOf(sent_.steps)));
    exchangeSeconds_ = recorder_.now() - sent_.averaged;
    return report;
}

void WindowPolicy::receive(const WindowWork& current) {
    const WindowReport& report = received_.emplace(arriving_.get());
    sent_.batchesMeanwhile = std::ssize(current.steps);
    const std::optional<RankFailure> failure = report.failure(spec_.optimizer.scaleLoss);
    if (!failure && sent_.background) {
        const auto batches = static_cast<double>(std::max<int64_t>(1, current.window.batches[rank_]));
        averager_.correct(pullAfter(static_cast<double>(sent_.batchesMeanwhile) / batches));
    } else if (!failure) {
        averager_.adopt();
    }
    report.record(replica_.log(), [this](int64_t step) { return replica_.rateAt(step); });
    if (failure) {
        throw RankFailure(*failure);
    }
}

bool WindowPolicy::closeRound(const WindowWork& current) {
    if (arriving_.valid() || received_) {
        replica_.pulse().enter(SpanKind::Wait);
        if (const Pulse::Meeting meeting(replica_.pulse()); arriving_.valid()) {
            receive(current);
        }
    }
    if (!received_) {
        return false;
    }
    // A result that came in mid-window is decided on only now, as it is on the ranks that got it later.
    const WindowOutcome outcome = received_->outcome();
    const bool stop = received_->wantsStop();
    received_.reset();
    const Verdict before = cadence_.verdict;
    cadence_ = nextCadence(settings_, cadence_, sent_.window, outcome);
    leadSeconds_ = sent_.background ? leadsAfter(cadence_.balance, outcome, current.window) : std::vector<double>();
    if (rank_ == 0 && cadence_.verdict != before) {
        recorder_.event("guard", JsonText()
                                     .add("verdict", verdictName(cadence_.verdict))
                                     .add("step", sent_.reached.step)
                                     .add("divergence", outcome.divergence)
                                     .add("anchor", cadence_.anchor));
    }
    return stop;
}

/// Buffers that count, as of batches, can't be averaged. All replicas take the largest.
void WindowPolicy::levelCounters() const {
    NamedTensors counters = replica_.workload().buffers();
    std::erase_if(counters, [](const auto& entry) { return entry.second.is_floating_point(); });
    copyTensors(counters, weightedMean(gatherTensors(counters, control_), shares()));
}

int64_t WindowPolicy::ownBatch() const {
    return localBatches(spec_.length.globalBatch, spec_.shares.size())[rank_];
}

NamedTensors WindowPolicy::sharedState() const {
    NamedTensors state = averager_.sharedState();
    state.merge(balanceTensors(cadence_.balance));
    state["anchor"] = at::scalar_tensor(cadence_.anchor, at::kLong);
    state["floor_suspended"] = at::scalar_tensor(cadence_.floorSuspended ? 1 : 0, at::kLong);
    return state;
}

void WindowPolicy::restore(const NamedTensors& shared) {
    copyTensors(averager_.sharedState(), shared);
    const auto saved = [&](const char* name, int64_t otherwise) {
        return shared.contains(name) ? shared.at(name).item<int64_t>() : otherwise;
    };
    cadence_ = resumedCadence(
        settings_, cadence_,
        {saved("anchor", cadence_.anchor), Verdict::Clear, saved("floor_suspended", 0) != 0, savedBalance(shared)});
}

NamedTensors WindowPolicy::ownState() const {
    NamedTensors state = averager_.ownState();
    state.merge(prefixed("optimizer/", replica_.optimizer().state()));
    return state;
}

} // namespace paceline
