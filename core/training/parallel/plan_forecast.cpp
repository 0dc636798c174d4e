#include "core/training/parallel/plan_forecast.h"

#include "core/training/parallel/plan_walk.h"

#include <cmath>
#include <unordered_map>

namespace paceline {
namespace {

/// Gives each member a simulated clock, and advances it as the engine's executor would. A transfer runs in the
/// background once both ends have posted it, and only the op that needs its tensor waits for it. A collective blocks
/// its members.
class PlanTimer : public PlanVisitor {
public:
    /// The simulated state of one member.
    struct MemberState {
        double clock = 0;
        double busySeconds = 0;
        double linkFreeAt = 0; ///< A member's sends go out one after the other.
        double activationBytes = 0;
        double peakActivationBytes = 0;
        std::unordered_map<int64_t, double> arrivalTimes; ///< For the tensors on their way to it, by tensorKey().
    };

    /// `bars` receives the timeline, unless it is null.
    PlanTimer(const ExecutionPlan& plan, const ReplicaProfile& profiles, std::vector<PlanBar>* bars)
        : plan_(plan), profiles_(profiles), bars_(bars),
          microBatchSamples_(static_cast<double>(plan.spec.microBatchSamples)), members_(profiles.size()) {
        for (const Unit& unit : plan.units) {
            activationBytesByUnit_.push_back(activationBytesOf(unit));
        }
        for (const Members& group : plan.groups) {
            linkByGroup_.push_back(linkBetween(profiles, group.front(), group.back()));
        }
    }

    [[nodiscard]] const std::vector<MemberState>& members() const { return members_; }

    void onLocalOp(int member, const Op& op) override {
        MemberState& state = waitForInputs(member, op);
        if (op.kind != OpKind::Compute) {
            return;
        }
        const DeviceProfile& device = profiles_[static_cast<size_t>(member)];
        const std::vector<double>& secondsByNode = op.backward ? device.backwardSeconds : device.forwardSeconds;
        double seconds = 0;
        for (const LayerOp& layerOp : plan_.unitOf(op).layerOps) {
            seconds += layerOp.work * secondsByNode[static_cast<size_t>(layerOp.node)];
        }
        addBar(member, op, state.clock, state.clock + seconds);
        state.clock += seconds;
        state.busySeconds += seconds;
        // The forward pass saves a unit's activations, and the backward pass frees them.
        const double savedBytes = activationBytesByUnit_[static_cast<size_t>(op.unit)];
        state.activationBytes += op.backward ? -savedBytes : savedBytes;
        state.peakActivationBytes = std::max(state.peakActivationBytes, state.activationBytes);
    }

    void onTransfer(int sender, const Op& send, const Op& receive) override {
        const int receiver = send.peer;
        MemberState& from = waitForInputs(sender, send);
        MemberState& to = members_[static_cast<size_t>(receiver)];
        const double seconds = linkBetween(profiles_, sender, receiver).secondsFor(payloadBytes(send));
        const double start = std::max({from.clock, to.clock, from.linkFreeAt});
        const double end = start + seconds;
        from.linkFreeAt = end;
        double& arrivalTime = to.arrivalTimes[tensorKey(plan_.writes(receive).front(), receive)];
        arrivalTime = std::max(arrivalTime, end);
        addBar(sender, send, start, end);
        // Within one host, the two ranks' own cores do the copying.
        if (profiles_[static_cast<size_t>(std::min(sender, receiver))].copiesToNext) {
            from.clock += seconds / 2;
            to.clock += seconds / 2;
        }
    }

    void onCollective(const Op& op) override {
        const Members& group = plan_.group(op.peer);
        double start = 0;
        for (const int member : group) {
            const MemberState& state = waitForInputs(member, op);
            start = std::max(start, state.clock);
        }
        // The cost is that of the ring algorithms. An all-gather passes each member's tensor around the ring once. An
        // all-reduce cuts the tensor into one segment for each member, and passes those around twice.
        const auto ringSize = static_cast<double>(group.size());
        const LinkProfile& link = linkByGroup_[static_cast<size_t>(op.peer)];
        const double bytes = payloadBytes(op);
        const double secondsPerHop =
            op.kind == OpKind::AllGather ? link.secondsFor(bytes) : 2 * link.secondsFor(bytes / ringSize);
        const double end = start + (ringSize - 1) * secondsPerHop;
        for (const int member : group) {
            members_[static_cast<size_t>(member)].clock = end;
            addBar(member, op, start, end);
        }
    }

private:
    /// Identifies a value, or its gradient, in the micro-batch of `op`.
    static int64_t tensorKey(int value, const Op& op) {
        return (int64_t{value} * maxMicroBatches + op.microBatch) * 2 + (op.backward ? 1 : 0);
    }

    [[nodiscard]] double payloadBytes(const Op& op) const { return plan_.payloadOf(op).bytes() * microBatchSamples_; }

    [[nodiscard]] double activationBytesOf(const Unit& unit) const {
        double bytes = 0;
        for (const LayerOp& layerOp : unit.layerOps) {
            const PlanNode& node = plan_.model.nodes[static_cast<size_t>(layerOp.node)];
            if (node.hasGradient) {
                bytes += static_cast<double>(node.savedActivationBytes) * layerOp.work * microBatchSamples_;
            }
        }
        return bytes;
    }

    /// Advances a member's clock until all that `op` reads has arrived, and returns the member's state.
    MemberState& waitForInputs(int member, const Op& op) {
        MemberState& state = members_[static_cast<size_t>(member)];
        if (state.arrivalTimes.empty()) {
            return state;
        }
        for (const int value : plan_.reads(op)) {
            const auto arrival = state.arrivalTimes.find(tensorKey(value, op));
            if (arrival != state.arrivalTimes.end()) {
                state.clock = std::max(state.clock, arrival->second);
                state.arrivalTimes.erase(arrival);
            }
        }
        return state;
    }

    void addBar(int member, const Op& op, double start, double end) {
        if (bars_ != nullptr) {
            bars_->push_back({.member = member, .op = op, .start = start, .end = end});
        }
    }

    const ExecutionPlan& plan_;
    const ReplicaProfile& profiles_;
    std::vector<PlanBar>* bars_;
    double microBatchSamples_;
    std::vector<MemberState> members_;
    std::vector<double> activationBytesByUnit_; ///< For one micro-batch.
    std::vector<LinkProfile> linkByGroup_;
};

/// Adds each member's shards of the model's tensors to its forecast. Returns each member's bytes of trained weights.
std::vector<double> addWeightShards(const ExecutionPlan& plan, std::vector<MemberForecast>& members) {
    std::vector<double> trainedBytes(members.size());
    for (const ShardSpec& shardSpec : plan.shardSpecs) {
        const Members& holders = plan.group(shardSpec.group);
        const int64_t shardCount = shardSpec.dim < 0 ? 1 : std::ssize(holders);
        const int64_t shardBytes = shardSpec.tensor.bytes / shardCount;
        for (const int holder : holders) {
            const auto member = static_cast<size_t>(holder);
            members[member].weightBytes += static_cast<double>(shardBytes);
            if (shardSpec.tensor.trained) {
                members[member].parameters += shardSpec.tensor.values / shardCount;
                trainedBytes[member] += static_cast<double>(shardBytes);
            }
        }
    }
    return trainedBytes;
}

/// Converts to gigabytes with one decimal, or with three if that is under one gigabyte.
double roundedGigabytes(double bytes) {
    const double scale = bytes < 1e9 ? 1000 : 10;
    return std::round(bytes / 1e9 * scale) / scale;
}

} // namespace

PlanForecast::PlanForecast(const ExecutionPlan& plan, const ReplicaProfile& profiles, size_t maxBars)
    : members(profiles.size()) {
    size_t opCount = 0;
    for (const std::vector<Op>& memberOps : plan.ops) {
        opCount += memberOps.size();
    }
    PlanTimer timer(plan, profiles, opCount <= maxBars ? &bars : nullptr);
    walkPlan(plan, timer);
    passSeconds = std::ranges::max_element(timer.members(), {}, &PlanTimer::MemberState::clock)->clock;

    const std::vector<double> trainedBytes = addWeightShards(plan, members);
    double averagingSeconds = 0;
    double optimizerSeconds = 0;
    for (size_t member = 0; member < profiles.size(); ++member) {
        MemberForecast& forecast = members[member];
        const DeviceProfile& device = profiles[member];
        const PlanTimer::MemberState& simulated = timer.members()[member];
        forecast.optimizerBytes = trainedBytes[member] * plan.spec.optimizerCopies;
        forecast.workingBytes = trainedBytes[member] * plan.spec.workingCopies;
        forecast.activationBytes = simulated.peakActivationBytes;
        forecast.availableBytes = device.memoryBytes;
        forecast.idleShare = passSeconds > 0 ? std::max(0.0, 1 - simulated.busySeconds / passSeconds) : 0;
        idleShare += forecast.idleShare / static_cast<double>(profiles.size());
        if (plan.spec.averagesEachStep) {
            averagingSeconds = std::max(averagingSeconds, device.averaging.secondsFor(trainedBytes[member]));
        }
        optimizerSeconds = std::max(optimizerSeconds, device.updateSecondsPerByte * trainedBytes[member]);
    }
    // Before the optimiser runs, the replica's members all-reduce the loss's weight and the gradient's norm. Each of
    // those two small all-reduces goes around the ring twice.
    const int lastMember = static_cast<int>(profiles.size()) - 1;
    const double closingSeconds = 4 * lastMember * linkBetween(profiles, 0, lastMember).seconds;
    stepSeconds = static_cast<double>(plan.spec.chunksPerStep) * passSeconds + averagingSeconds + closingSeconds +
                  optimizerSeconds;
}

std::vector<Message> PlanForecast::warnings(const ExecutionPlan& plan) const {
    std::vector<Message> warnings;
    for (size_t member = 0; member < members.size(); ++member) {
        const MemberForecast& forecast = members[member];
        if (!forecast.isTight()) {
            continue;
        }
        const bool isMostlyActivations = 2 * forecast.activationBytes > forecast.bytes();
        Message warning =
            isMostlyActivations
                ? message("memory_tight", "Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for "
                                          "activations, and has %3 GB. Use smaller batches or micro-batches.")
                : message("memory_tight",
                          "Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for "
                          "weights and optimiser, and has %3 GB. Use more stages, or a larger tp_size.");
        warnings.push_back(std::move(warning)
                               .arg(plan.spec.replicas.front()[member])
                               .arg(roundedGigabytes(forecast.bytes()))
                               .arg(roundedGigabytes(forecast.availableBytes)));
    }
    return warnings;
}

} // namespace paceline
