#include "core/engine/pipeline/model_parallel_group.h"

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/pipeline/layer_profiling.h"

#include <cmath>
#include <numeric>

namespace paceline {
namespace {

/// Takes the weighted mean of each metric over a validation's micro-batches, without waiting for the device in
/// between.
class ValidationAccumulator : public ExecutionObserver {
public:
    explicit ValidationAccumulator(Heartbeat& heartbeat) : heartbeat_(heartbeat) {}

    void onPhaseBegin(SpanKind /*phase*/) override { heartbeat_.enter(SpanKind::Evaluation); }

    LossGradient onLoss(const ForwardResult& result, int64_t samples, bool counts) override {
        if (!counts) {
            return {};
        }
        const Tensor batchWeight = result.weight.defined() ? result.weight : at::scalar_tensor(samples, at::kDouble);
        for (const auto& [name, value] : result.metrics) {
            const Tensor weight = batchWeight.to(value.device(), at::kDouble);
            // A metric without weight is a mean over nothing, and may be NaN.
            const Tensor term = at::stack({at::where(weight > 0, value * weight, 0), weight});
            Tensor& sum = sums_[name];
            if (sum.defined()) {
                sum = sum + term;
            } else {
                sum = term;
            }
        }
        return {};
    }

    [[nodiscard]] std::vector<MetricReading> means() const {
        std::vector<MetricReading> readings;
        for (const auto& [name, sum] : sums_) {
            const std::vector<double> values = toDoubles(sum);
            const double weightedSum = values[0];
            const double weight = values[1];
            readings.push_back({.name = name, .value = weightedSum / weight, .weight = weight});
        }
        return readings;
    }

private:
    Heartbeat& heartbeat_;
    NamedTensors sums_; ///< Each metric's weighted sum and total weight.
};

/// Returns the number that is furthest from zero in each column. A NaN wins over any number.
std::vector<double> largestMagnitudes(const ValuesByRank& rows) {
    std::vector<double> largest = rows.front();
    for (const std::vector<double>& row : rows) {
        for (size_t column = 0; column < largest.size(); ++column) {
            if (std::isnan(row[column]) || std::abs(row[column]) > std::abs(largest[column])) {
                largest[column] = row[column];
            }
        }
    }
    return largest;
}

} // namespace

ModelParallelGroup::ModelParallelGroup(const RankSpec& spec, Workload& workload, const RankServices& services)
    : spec_(spec), workload_(workload), services_(services), replicaRanks_{spec.rank} {
    for (const std::vector<int>& replica : spec.parallel.replicas) {
        if (const auto found = std::ranges::find(replica, spec.rank); found != replica.end()) {
            replicaRanks_ = replica;
            member_ = static_cast<int>(found - replica.begin());
        }
    }
}

Generation ModelParallelGroup::enterGeneration(Generation world) {
    if (!isModelParallel()) {
        return world;
    }
    worldGroup_ = Group(std::move(world.controlGroup), at::kCPU, world.number, services_);
    Members allMembers(replicaRanks_.size());
    std::iota(allMembers.begin(), allMembers.end(), 0);
    controlGroup_ = makeMemberGroup(world, "control", allMembers, GroupUse::HostTensors);
    spareGroup_.abandon();
    spareGroup_ = makeMemberGroup(world, "spare", allMembers, GroupUse::HostTensors);
    tensorGroup_ = makeMemberGroup(world, "tensors", allMembers, GroupUse::DeviceTransfers);
    Generation dataParallel = makeDataParallelGeneration(world);
    transferQueue_ = std::make_unique<PointToPointQueue>(tensorGroup_, services_);

    dataParallelGroup_ = Group(dataParallel.tensorGroup, spec_.averagingDevice(), world.number, services_);
    const LayerProfiler profiler{
        .spec = spec_,
        .model = workload_.partitionable(),
        .services = services_,
        .world = worldGroup_,
        .worldRanks = world.ranks,
        .replicaRanks = replicaRanks_,
        .member = member_,
        .transferQueue = *transferQueue_,
        .dataParallelGroup = dataParallelGroup_,
    };
    profiler.agreeOnPlan(measurements_, plan_);

    makePlanGroups(world, allMembers);
    executor_ = std::make_unique<Executor>(spec_, *plan_, member_, workload_.partitionable(), *transferQueue_,
                                           planGroups_, replicaRanks_);
    return dataParallel;
}

/// NCCL wants its tensors on the rank's GPU, and Gloo wants them on the CPU.
at::Device ModelParallelGroup::tensorBackendDevice() const {
    return spec_.averaging.nccl ? at::Device(spec_.device) : at::Device(at::kCPU);
}

/// Returns null for a single rank, which needs no process group. Throws GroupBroken.
GroupPointer ModelParallelGroup::makeProcessGroup(const Generation& world, const std::string& name,
                                                  const std::vector<int>& ranks, GroupUse use) const {
    if (ranks.size() <= 1) {
        return {};
    }
    const Heartbeat::CollectiveScope waiting(services_.heartbeat, /*counted=*/false);
    GroupPointer processGroup = world.makeGroup(name, ranks, use);
    if (!processGroup) {
        throw GroupBroken({});
    }
    return processGroup;
}

/// Makes a group of some of this replica's members.
Group ModelParallelGroup::makeMemberGroup(const Generation& world, const std::string& name, const Members& members,
                                          GroupUse use) const {
    std::vector<int> ranks;
    for (const int member : members) {
        ranks.push_back(replicaRanks_[static_cast<size_t>(member)]);
    }
    const std::string uniqueName = c10::str(name, "-of-", replicaRanks_.front());
    return {makeProcessGroup(world, uniqueName, ranks, use),
            use == GroupUse::HostTensors ? at::Device(at::kCPU) : tensorBackendDevice(), world.number, services_};
}

/// A replica takes its place in the order, and its share of the batch, from its first rank in `world`.
Generation ModelParallelGroup::makeDataParallelGeneration(const Generation& world) const {
    Generation generation{.number = world.number};
    for (size_t groupRank = 0; groupRank < world.ranks.size(); ++groupRank) {
        for (const std::vector<int>& replica : spec_.parallel.replicas) {
            if (replica.front() == world.ranks[groupRank]) {
                generation.ranks.push_back(replica[static_cast<size_t>(member_)]);
                generation.shares.push_back(world.shares[groupRank]);
            }
        }
    }
    // An all-reduce over Gloo takes host tensors, wherever the model is.
    const GroupUse averagingUse = spec_.averagesOverNccl() ? GroupUse::DeviceCollectives : GroupUse::HostTensors;
    generation.controlGroup =
        makeProcessGroup(world, c10::str("control-part-", member_), generation.ranks, GroupUse::HostTensors);
    generation.tensorGroup =
        makeProcessGroup(world, c10::str("tensors-part-", member_), generation.ranks, averagingUse);
    return generation;
}

void ModelParallelGroup::makePlanGroups(const Generation& world, const Members& allMembers) {
    planGroups_.assign(plan_->groups.size(), {});
    for (size_t number = 0; number < planGroups_.size(); ++number) {
        const Members& members = plan_->groups[number];
        if (members == allMembers) {
            planGroups_[number] = tensorGroup_;
        } else if (std::ranges::binary_search(members, member_)) {
            planGroups_[number] =
                makeMemberGroup(world, c10::str("group-", number), members, GroupUse::DeviceCollectives);
        }
    }
}

void ModelParallelGroup::leaveGeneration() {
    executor_.reset();
    transferQueue_.reset();
    for (Group& group : planGroups_) {
        group.abandon();
    }
    worldGroup_.abandon();
    controlGroup_.abandon();
    tensorGroup_.abandon();
    dataParallelGroup_.abandon();
}

bool ModelParallelGroup::reconnectForLastCheckpoint(const std::string& stateSummary) {
    if (spareGroup_.size() != std::ssize(replicaRanks_)) {
        return false; // The generation broke before the spare group had formed.
    }
    // A member that is alive arrives soon, while saving may take much longer.
    const bool allAgree = !firstRankToDiffer(stateSummary, spareGroup_.withTimeout(spec_.deadAfterSeconds));
    controlGroup_ = spareGroup_.withTimeout(spec_.hangAfterSeconds);
    return allAgree && !stateSummary.empty();
}

AllGatherFunction ModelParallelGroup::makeAllGather(const Group& dataParallelGroup) const {
    return [this, &dataParallelGroup](const std::vector<double>& row) {
        if (controlGroup_.size() == 1) {
            return dataParallelGroup.allGather(row);
        }
        return dataParallelGroup.allGather(largestMagnitudes(controlGroup_.allGather(row)));
    };
}

bool ModelParallelGroup::isTrueOnAllMembers(bool condition) const {
    if (tensorGroup_.size() == 1) {
        return condition;
    }
    const Tensor isFalse =
        at::full({1}, condition ? 0 : 1, at::TensorOptions(at::kFloat).device(tensorBackendDevice()));
    return tensorGroup_.allReduce(isFalse).item<float>() == 0;
}

std::vector<MetricReading> ModelParallelGroup::evaluate(int64_t first, const std::vector<int64_t>& batchSizes,
                                                        const std::function<bool()>& shouldContinue) const {
    ValidationAccumulator accumulator(services_.heartbeat);
    workload_.partitionable().setEvaluating(true);
    try {
        for (const int64_t samples : batchSizes) {
            const Pass batch{
                .purpose = Pass::Purpose::Validation, .first = first, .samples = samples, .key = spec_.seed};
            executor_->execute(batch, accumulator);
            first += samples;
            // All members must stop after the same batch, or one would wait for a transfer that never comes.
            if (!isTrueOnAllMembers(shouldContinue())) {
                break;
            }
        }
    } catch (const std::exception&) {
        workload_.partitionable().setEvaluating(false);
        throw;
    }
    workload_.partitionable().setEvaluating(false);
    return accumulator.means();
}

} // namespace paceline
