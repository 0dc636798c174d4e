#include "core/training/parallel/plan_forecast.h"

#include "core/training/parallel/plan_walk.h"

#include <cmath>
#include <unordered_map>

namespace paceline {
namespace {

/// Times the lists as the executor runs them: a transfer goes on in the background from when both ends have asked
/// for it, and is waited for by what reads it.
class Timer : public PlanVisitor {
public:
    struct Member {
        double clock = 0;
        double busy = 0;
        double linkFree = 0;
        double keptBytes = 0;
        double mostKeptBytes = 0;
        std::unordered_map<int64_t, double> arrivals;
    };

    Timer(const ExecutionPlan& plan, const ReplicaProfile& modelGroup, std::vector<PlanBar>* bars)
        : members(modelGroup.size()), plan_(plan), modelGroup_(modelGroup), bars_(bars),
          samples_(static_cast<double>(plan.spec.microSamples)) {
        for (const Unit& unit : plan.units) {
            double& kept = keptBytes_.emplace_back();
            for (const LayerOp& piece : unit.pieces) {
                const PlanNode& node = plan.model.nodes[static_cast<size_t>(piece.node)];
                kept += node.hasGradient ? static_cast<double>(node.keptBytes) * piece.work * samples_ : 0;
            }
        }
        for (const Members& group : plan.groups) {
            groupLinks_.push_back(linkBetween(modelGroup, group.front(), group.back()));
        }
    }

    void alone(int member, const Op& op) override {
        Member& own = await(member, op);
        if (op.kind != OpKind::Compute) {
            return;
        }
        const DeviceProfile& device = modelGroup_[static_cast<size_t>(member)];
        double seconds = 0;
        for (const LayerOp& piece : plan_.unitOf(op).pieces) {
            seconds += piece.work * (op.backward ? device.backwardSeconds : device.forwardSeconds)[size_t(piece.node)];
        }
        draw(member, op, own.clock, own.clock + seconds);
        own.clock += seconds;
        own.busy += seconds;
        own.keptBytes += (op.backward ? -1 : 1) * keptBytes_[static_cast<size_t>(op.unit)];
        own.mostKeptBytes = std::max(own.mostKeptBytes, own.keptBytes);
    }

    void transfer(int sender, const Op& send, const Op& receive) override {
        Member& from = await(sender, send);
        Member& to = members[static_cast<size_t>(send.peer)];
        const double seconds =
            linkBetween(modelGroup_, sender, send.peer).secondsFor(plan_.carried(send).bytes() * samples_);
        const double start = std::max({from.clock, to.clock, from.linkFree});
        from.linkFree = start + seconds;
        double& arrival = to.arrivals[keyOf(plan_.writes(receive).front(), receive)];
        arrival = std::max(arrival, from.linkFree);
        draw(sender, send, start, from.linkFree);
        if (modelGroup_[static_cast<size_t>(std::min(sender, send.peer))].copiesToNext) {
            from.clock += seconds / 2;
            to.clock += seconds / 2;
        }
    }

    void collective(const Op& op) override {
        const Members& group = plan_.group(op.peer);
        double start = 0;
        std::ranges::for_each(group, [&](int member) { start = std::max(start, await(member, op).clock); });
        // Around a ring, once to gather and twice to sum.
        const auto count = static_cast<double>(group.size());
        const double bytes = plan_.carried(op).bytes() * samples_;
        const LinkProfile& link = groupLinks_[static_cast<size_t>(op.peer)];
        const double end = start + (count - 1) * (op.kind == OpKind::AllGather ? link.secondsFor(bytes)
                                                                               : 2 * link.secondsFor(bytes / count));
        for (const int member : group) {
            members[static_cast<size_t>(member)].clock = end;
            draw(member, op, start, end);
        }
    }

    std::vector<Member> members;

private:
    static int64_t keyOf(int value, const Op& op) {
        return (int64_t{value} * mostMicroBatches + op.micro) * 2 + (op.backward ? 1 : 0);
    }

    Member& await(int member, const Op& op) {
        Member& own = members[static_cast<size_t>(member)];
        for (auto value = plan_.reads(op).begin(); value != plan_.reads(op).end() && !own.arrivals.empty(); ++value) {
            if (const auto arrival = own.arrivals.extract(keyOf(*value, op))) {
                own.clock = std::max(own.clock, arrival.mapped());
            }
        }
        return own;
    }

    void draw(int member, const Op& op, double start, double end) {
        if (bars_ != nullptr) {
            bars_->push_back({member, op, start, end});
        }
    }

    const ExecutionPlan& plan_;
    const ReplicaProfile& modelGroup_;
    std::vector<PlanBar>* bars_;
    double samples_;
    std::vector<double> keptBytes_; ///< By unit.
    std::vector<LinkProfile> groupLinks_;
};

double gigabytes(double bytes) {
    const double steps = bytes < 1e9 ? 1000 : 10;
    return std::round(bytes / 1e9 * steps) / steps;
}

} // namespace

PlanForecast::PlanForecast(const ExecutionPlan& plan, const ReplicaProfile& modelGroup, size_t mostBars)
    : members(modelGroup.size()) {
    size_t ops = 0;
    std::ranges::for_each(plan.ops, [&](const std::vector<Op>& own) { ops += own.size(); });
    Timer timer(plan, modelGroup, ops <= mostBars ? &bars : nullptr);
    walkPlan(plan, timer);
    passSeconds = std::ranges::max_element(timer.members, {}, &Timer::Member::clock)->clock;

    std::vector<double> trainedBytes(modelGroup.size());
    for (const ShardSpec& shardSpec : plan.shardSpecs) {
        const int64_t parts = shardSpec.dim < 0 ? 1 : std::ssize(plan.group(shardSpec.group));
        const int64_t bytes = shardSpec.tensor.bytes / parts;
        for (const int member : plan.group(shardSpec.group)) {
            const auto own = static_cast<size_t>(member);
            members[own].weightBytes += static_cast<double>(bytes);
            members[own].parameters += shardSpec.tensor.trained ? shardSpec.tensor.values / parts : 0;
            trainedBytes[own] += shardSpec.tensor.trained ? static_cast<double>(bytes) : 0;
        }
    }
    double averaging = 0;
    double update = 0;
    for (size_t member = 0; member < modelGroup.size(); ++member) {
        MemberForecast& own = members[member];
        const DeviceProfile& device = modelGroup[member];
        own.optimizerBytes = trainedBytes[member] * plan.spec.optimizerCopies;
        own.workingBytes = trainedBytes[member] * plan.spec.workingCopies;
        own.activationBytes = timer.members[member].mostKeptBytes;
        own.roomBytes = device.memoryBytes;
        own.idleShare = passSeconds > 0 ? std::max(0.0, 1 - timer.members[member].busy / passSeconds) : 0;
        idleShare += own.idleShare / static_cast<double>(modelGroup.size());
        averaging = std::max(averaging, device.averaging.secondsFor(trainedBytes[member]));
        update = std::max(update, device.updateSecondsPerByte * trainedBytes[member]);
    }
    // The team sums the loss's weight and the gradient's norm before any of it takes its step.
    const int last = static_cast<int>(modelGroup.size()) - 1;
    stepSeconds = static_cast<double>(plan.spec.pieces) * passSeconds + (plan.spec.averagesEachStep ? averaging : 0) +
                  4 * last * linkBetween(modelGroup, 0, last).seconds + update;
}

std::vector<Message> PlanForecast::warnings(const ExecutionPlan& plan) const {
    std::vector<Message> warnings;
    for (size_t member = 0; member < members.size(); ++member) {
        const MemberForecast& own = members[member];
        if (!own.isTight()) {
            continue;
        }
        Message warning =
            2 * own.activationBytes > own.bytes()
                ? message("memory_tight", "Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for "
                                          "activations, and has %3 GB. Use smaller batches or micro-batches.")
                : message("memory_tight",
                          "Rank %1 is likely to run out of memory: it needs about %2 GB, mostly for "
                          "weights and optimiser, and has %3 GB. Use more stages, or a larger tp_size.");
        warnings.push_back(std::move(warning)
                               .arg(plan.spec.replicas.front()[member])
                               .arg(gigabytes(own.bytes()))
                               .arg(gigabytes(own.roomBytes)));
    }
    return warnings;
}

} // namespace paceline
