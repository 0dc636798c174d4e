#include "core/engine/pipeline/shards.h"

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/serialization/step_counts.h"

#include <set>
#include <sstream>

namespace paceline {
namespace {

using ShardSpecsByName = std::map<std::string, const ShardSpec*, std::less<>>;

ShardSpecsByName indexShardSpecs(const ExecutionPlan& plan) {
    ShardSpecsByName byName;
    for (const ShardSpec& shardSpec : plan.shardSpecs) {
        byName[shardSpec.tensor.name] = &shardSpec;
    }
    return byName;
}

std::string_view nameAfterLastSlash(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

/// Returns null unless the tensor is cut into shards.
const ShardSpec* specIfSharded(const ShardSpecsByName& shardSpecs, std::string_view name) {
    const auto found = shardSpecs.find(nameAfterLastSlash(name));
    return found != shardSpecs.end() && found->second->dim >= 0 ? found->second : nullptr;
}

/// Removes the tensors that have no counterpart in the whole model. The residuals of compression are laid out like one
/// member's flat buffers, and the state of emptyParameter() has an empty name.
void eraseMemberLocalTensors(NamedTensors& tensors) {
    std::erase_if(tensors, [](const auto& entry) {
        const std::string_view name = nameAfterLastSlash(entry.first);
        return name == "gradient_residual" || name == "change_residual" || name.empty();
    });
}

/// Joins the members' vectors of Adam step counts, which are `tensors[name]`, into one vector in the model's order.
Tensor allGatherStepCounts(const ModelParallelGroup& modelGroup, const NamedTensors& tensors, const std::string& name) {
    constexpr float noCount = -1;
    const std::vector<ShardSpec>& shardSpecs = modelGroup.plan().shardSpecs;
    const std::vector<double> localCounts = toDoubles(tensors.at(name));
    std::vector<float> countsInModelOrder(shardSpecs.size(), noCount);
    size_t nextLocal = 0;
    for (size_t index = 0; index < shardSpecs.size(); ++index) {
        if (hasStepCount(tensors, name, shardSpecs[index].tensor.name)) {
            countsInModelOrder[index] = static_cast<float>(localCounts[nextLocal]);
            ++nextLocal;
        }
    }
    const Tensor merged = at::stack(modelGroup.controlGroup().allGather(at::tensor(countsInModelOrder))).amax(0);
    return merged.masked_select(merged >= 0);
}

/// Returns the names of the tensors that the members before this one have. All members must call it.
std::set<std::string> namesOnEarlierMembers(const NamedTensors& tensors, const Group& members) {
    constexpr char terminator = '\0';
    std::string localNames;
    for (const auto& [name, tensor] : tensors) {
        localNames += name + terminator;
    }
    const std::vector<std::string> namesByMember = allGatherBytes(localNames, members);
    std::set<std::string> earlierNames;
    for (int member = 0; member < members.rank(); ++member) {
        std::istringstream names(namesByMember[static_cast<size_t>(member)]);
        std::string name;
        while (std::getline(names, name, terminator)) {
            earlierNames.insert(name);
        }
    }
    return earlierNames;
}

} // namespace

Tensor shardOf(const Tensor& whole, const ShardSpec& shardSpec, int64_t index, int64_t shardCount) {
    const int64_t dim = shardSpec.dim;
    if (dim < 0) {
        return whole;
    }
    // A shard has a part of each block. Attention's packed projection, for example, has one block each for Q, K and V.
    return whole.unflatten(dim, {shardSpec.blocks, shardCount, -1}).select(dim + 1, index).flatten(dim, dim + 1);
}

TensorStream gatherWholeTensors(const ModelParallelGroup& modelGroup, NamedTensors tensors,
                                const RankServices& services) {
    if (!modelGroup.isModelParallel()) {
        return streamTensors(tensors);
    }
    eraseMemberLocalTensors(tensors);
    for (auto& [name, tensor] : tensors) {
        if (isStepCounts(name)) {
            tensor = allGatherStepCounts(modelGroup, tensors, name);
        }
    }
    // A tensor of which several members have a copy is taken from the first of them.
    const ShardSpecsByName shardSpecs = indexShardSpecs(modelGroup.plan());
    const std::set<std::string> earlierNames = namesOnEarlierMembers(tensors, modelGroup.controlGroup());
    std::erase_if(tensors, [&](const auto& entry) {
        return earlierNames.contains(entry.first) && specIfSharded(shardSpecs, entry.first) == nullptr;
    });
    const auto shardingOf = [&](const std::string& name) {
        const ShardSpec* shardSpec = specIfSharded(shardSpecs, name);
        return Sharding{.dim = shardSpec->dim, .blocks = shardSpec->blocks};
    };
    return mergeStreams(gatherStreams(streamTensors(tensors), modelGroup.controlGroup(), services), shardingOf);
}

NamedTensors shardForThisMember(const ModelParallelGroup& modelGroup, NamedTensors tensors) {
    if (!modelGroup.isModelParallel()) {
        return tensors;
    }
    const ExecutionPlan& plan = modelGroup.plan();
    const ShardSpecsByName shardSpecs = indexShardSpecs(plan);
    eraseMemberLocalTensors(tensors);
    for (auto& [name, tensor] : tensors) {
        const ShardSpec* shardSpec = specIfSharded(shardSpecs, name);
        if (shardSpec == nullptr) {
            continue;
        }
        if (const int index = plan.indexInGroup(shardSpec->group, modelGroup.member()); index >= 0) {
            tensor = shardOf(tensor, *shardSpec, index, std::ssize(plan.group(shardSpec->group)));
        }
    }
    return tensors;
}

std::vector<HeldParameter> heldParameters(const ModelParallelGroup& modelGroup,
                                          const std::vector<Parameter>& parameters) {
    std::vector<HeldParameter> held;
    if (!modelGroup.isModelParallel()) {
        return held;
    }
    // The member's parameters are in the same order as the plan's shard specs, which cover the whole model.
    for (const ShardSpec& shardSpec : modelGroup.plan().shardSpecs) {
        const size_t next = held.size();
        if (next < parameters.size() && parameters[next].name == shardSpec.tensor.name) {
            held.push_back({.index = next, .shardSpec = &shardSpec});
        }
    }
    return held;
}

Tensor memberSquaredNorm(const ModelParallelGroup& modelGroup, const TrackedParameters& tracked,
                         const std::vector<Tensor>& gradients) {
    std::vector<Tensor> squares = {at::zeros({}, tracked.reductionOptions())};
    for (const auto& [index, shardSpec] : heldParameters(modelGroup, tracked.all())) {
        const bool isSharded = shardSpec->dim >= 0;
        const bool isFirstHolder = modelGroup.planGroup(shardSpec->group).rank() == 0;
        if (tracked.contains(index) && (isSharded || isFirstHolder)) {
            squares.push_back(squaredNorm(gradients[index]));
        }
    }
    return at::stack(squares).sum();
}

} // namespace paceline
