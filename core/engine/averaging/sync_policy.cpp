#include "core/engine/averaging/sync_policy.h"

#include "core/engine/averaging/weight_agreement.h"

namespace paceline {

SyncPolicy::SyncPolicy(const RankSpec& spec, Replica& replica, const Group& gradients, const Group& control)
    : spec_(spec), replica_(replica), gradients_(gradients), control_(control),
      bySpeed_(spec.averaging.cadence.rebalancing == Rebalancing::Always), balance_(firstBalance(spec.shares)),
      // On a GPU the host runs ahead through the optimiser's step, and the figures stay a round behind so that it can.
      reporter_(replica.log(), spec.averaging.nccl ? 1 : 0, replica.modelGroup().gatherer(control),
                [this](const std::vector<double>& seconds, const std::vector<double>& samples) {
                    balance_ = bySpeed_ ? rebalanced(measured(balance_, seconds, samples)) : balance_;
                }),
      buffers_(replica.workload()) {
    replica.regroup(gradients);
}

bool SyncPolicy::trainUntil(int64_t step, const std::function<bool()>& wantsStop) {
    const RunLength& length = replica_.length();
    bool stopping = false;
    start_ = replica_.log().progress().position;
    for (Position position = start_; position.step < step && !stopping;) {
        if (fedRatios_ != balance_.ratios) {
            feedFrom(position);
        }
        buffers_.take(replica_.optimizer().givenUp());
        isInStep_ = true;
        TimedStep done = replica_.train(orderAfter(position));
        isInStep_ = false;
        position = length.after(position);
        reporter_.add(std::move(done), position);
        // Over NCCL it is in here, reading the device's times, that the host waits for the other ranks.
        const Heartbeat::CollectiveScope collective(replica_.heartbeat());
        stopping = reporter_.exchange(position.step == step || knowsOfBadStep(), wantsStop());
    }
    reporter_.exchange(true, true);
    return stopping;
}

Replica::Order SyncPolicy::orderAfter(const Position& position) const {
    const int64_t samples = replica_.length().batchAt(position);
    Replica::Order order{position.step + 1, samples, reporter_.wantsDivergence()};
    // A rank without samples doesn't call loss(), and so misses whatever that does to the model.
    if (samples < smallestPart() * control_.size() && replica_.workload().isDynamic()) {
        replica_.workload().markChanges();
        order.beforeUpdate = [this, parts = batchParts(samples, fedRatios_, smallestPart())] {
            replica_.takeGradientOf(static_cast<int>(std::ranges::max_element(parts) - parts.begin()), control_);
            WeightAgreement(spec_, replica_, control_).catchUpIdleRanks(parts);
        };
    }
    return order;
}

/// All ranks answer alike. Where asking would make the host wait for its GPU, the round's report tells instead.
bool SyncPolicy::knowsOfBadStep() const {
    const bool hostRunsAhead = spec_.averaging.nccl && !replica_.workload().hasOptimizer();
    return !hostRunsAhead && replica_.optimizer().hasGivenUp();
}

void SyncPolicy::feedFrom(Position position) {
    fedRatios_ = balance_.ratios;
    replica_.workload().follow([position, length = replica_.length(), ratios = fedRatios_, rank = control_.rank(),
                                fewest = smallestPart()]() mutable {
        const Position from = std::exchange(position, length.after(position));
        const std::vector<int64_t> parts = batchParts(length.batchAt(from), ratios, fewest);
        return Slices{{from.epoch, std::accumulate(parts.begin(), parts.begin() + rank, from.cursor),
                       parts[static_cast<size_t>(rank)]}};
    });
}

std::vector<TimedStep> SyncPolicy::halt() {
    fedRatios_.clear();
    replica_.leaveGroup();
    if (std::exchange(isInStep_, false) || replica_.optimizer().hasGivenUp()) {
        buffers_.restore();
    }
    return reporter_.abandon();
}

std::optional<Position> SyncPolicy::standAlone() {
    if (replica_.optimizer().isHalfDone()) {
        return std::nullopt;
    }
    const std::optional<int64_t> firstSkipped = replica_.log().firstStepGivenUp();
    if (!firstSkipped) {
        return replica_.log().progress().position;
    }
    Position good = start_;
    while (good.step + 1 < *firstSkipped) {
        good = replica_.length().after(good);
    }
    return good;
}

void SyncPolicy::reseat(const std::vector<int>& before) {
    balance_ = bySpeed_ ? reseated(balance_, before) : firstBalance(spec_.shares);
    replica_.regroup(gradients_);
}

/// Some ranks may have called loss() for the step that broke off, and others not.
void SyncPolicy::reunite(int donor, bool /*behind*/) {
    replica_.workload().markChanges();
    WeightAgreement(spec_, replica_, control_).catchUp(donor, true);
}

int64_t SyncPolicy::ownBatch() const {
    const auto groupRank = static_cast<size_t>(replica_.log().options().groupRank);
    return batchParts(spec_.length.globalBatch, balance_.ratios, smallestPart())[groupRank];
}

NamedTensors SyncPolicy::sharedState() const {
    return bySpeed_ ? balanceTensors(balance_) : NamedTensors();
}

void SyncPolicy::restore(const NamedTensors& shared) {
    if (const Balance saved = savedBalance(shared); bySpeed_ && saved.ratios.size() == balance_.ratios.size()) {
        balance_ = saved;
    }
}

} // namespace paceline
