#include "core/engine/pipeline/shards.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/collectives/gradient_buckets.h"
#include "core/engine/serialization/step_counts.h"

#include <set>

namespace paceline {
namespace {

using ShardSpecs = std::map<std::string, const ShardSpec*, std::less<>>;

ShardSpecs shardSpecsByName(const ExecutionPlan& plan) {
    ShardSpecs byName;
    std::ranges::for_each(plan.shardSpecs,
                          [&](const ShardSpec& shardSpec) { byName[shardSpec.tensor.name] = &shardSpec; });
    return byName;
}

std::string_view lastName(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

/// Null unless the tensor is cut.
const ShardSpec* cutOf(const ShardSpecs& shardSpecs, std::string_view name) {
    const auto found = shardSpecs.find(lastName(name));
    return found != shardSpecs.end() && found->second->dim >= 0 ? found->second : nullptr;
}

/// What compression owes follows a member's own buffers, and the stand-in parameter has no name.
bool isMembersOwn(std::string_view name) {
    return lastName(name) == "gradient_residual" || lastName(name) == "change_residual" || lastName(name).empty();
}

/// Joins the members' step counts, which are `own[name]`.
Tensor joinedStepCounts(const ModelParallelGroup& modelGroup, const NamedTensors& own, const std::string& name) {
    const std::vector<ShardSpec>& shardSpecs = modelGroup.plan().shardSpecs;
    const std::vector<double> counts = valuesOf(own.at(name));
    std::vector<float> spread(shardSpecs.size(), -1);
    auto next = counts.begin();
    for (size_t place = 0; place < shardSpecs.size(); ++place) {
        if (hasStepCount(own, name, shardSpecs[place].tensor.name)) {
            spread[place] = static_cast<float>(*next++);
        }
    }
    const Tensor joined = at::stack(modelGroup.control().gather(at::tensor(spread))).amax(0);
    return joined.masked_select(joined >= 0);
}

/// The names of the tensors that the members before this one have.
std::set<std::string> namesOnEarlierMembers(const NamedTensors& own, const Group& members) {
    std::string names;
    for (const auto& [name, tensor] : own) {
        names += name + '\0';
    }
    std::vector<std::string> all = gatherBytes(names, members);
    all.resize(static_cast<size_t>(members.rank()));
    std::set<std::string> earlier;
    for (const std::string& listed : all) {
        std::istringstream text(listed);
        for (std::string name; std::getline(text, name, '\0');) {
            earlier.insert(name);
        }
    }
    return earlier;
}

} // namespace

Tensor partOf(const Tensor& whole, const ShardSpec& shardSpec, int64_t place, int64_t parts) {
    const int64_t dim = shardSpec.dim;
    return dim < 0 ? whole
                   : whole.unflatten(dim, {shardSpec.blocks, parts, -1}).select(dim + 1, place).flatten(dim, dim + 1);
}

TensorStream assembled(const ModelParallelGroup& modelGroup, NamedTensors own, const RankServices& services) {
    if (!modelGroup.isModelParallel()) {
        return streamOf(own);
    }
    std::erase_if(own, [](const auto& entry) { return isMembersOwn(entry.first); });
    for (auto& [name, tensor] : own) {
        if (isStepCounts(name)) {
            tensor = joinedStepCounts(modelGroup, own, name);
        }
    }
    // A tensor that several members have a copy of comes from the first of them.
    const ShardSpecs shardSpecs = shardSpecsByName(modelGroup.plan());
    const std::set<std::string> earlier = namesOnEarlierMembers(own, modelGroup.control());
    std::erase_if(own, [&](const auto& entry) {
        return earlier.contains(entry.first) && cutOf(shardSpecs, entry.first) == nullptr;
    });
    return mergeStreams(gatherStreams(streamOf(own), modelGroup.control(), services), [&](const std::string& name) {
        const ShardSpec* cut = cutOf(shardSpecs, name);
        return Sharding{cut->dim, cut->blocks};
    });
}

NamedTensors ownParts(const ModelParallelGroup& modelGroup, NamedTensors whole) {
    if (!modelGroup.isModelParallel()) {
        return whole;
    }
    const ExecutionPlan& plan = modelGroup.plan();
    const ShardSpecs shardSpecs = shardSpecsByName(plan);
    std::erase_if(whole, [](const auto& entry) { return isMembersOwn(entry.first); });
    for (auto& [name, tensor] : whole) {
        if (const ShardSpec* cut = cutOf(shardSpecs, name);
            cut != nullptr && plan.placeIn(cut->group, modelGroup.member()) >= 0) {
            tensor =
                partOf(tensor, *cut, plan.placeIn(cut->group, modelGroup.member()), std::ssize(plan.group(cut->group)));
        }
    }
    return whole;
}

std::vector<std::pair<size_t, const ShardSpec*>> heldParameters(const ModelParallelGroup& modelGroup,
                                                                const std::vector<Parameter>& parameters) {
    std::vector<std::pair<size_t, const ShardSpec*>> held;
    if (!modelGroup.isModelParallel()) {
        return held;
    }
    for (const ShardSpec& shardSpec : modelGroup.plan().shardSpecs) {
        if (held.size() < parameters.size() && parameters[held.size()].name == shardSpec.tensor.name) {
            held.emplace_back(held.size(), &shardSpec);
        }
    }
    return held;
}

Tensor squaresOfOwnPart(const ModelParallelGroup& modelGroup, const TrackedParameters& tracked,
                        const std::vector<Tensor>& rows) {
    std::vector<Tensor> squares = {at::zeros({}, tracked.sumOptions())};
    for (const auto& [index, shardSpec] : heldParameters(modelGroup, tracked.all())) {
        if (tracked.contains(index) && (shardSpec->dim >= 0 || modelGroup.group(shardSpec->group).rank() == 0)) {
            squares.push_back(squaredNorm(rows[index]));
        }
    }
    return at::stack(squares).sum();
}

} // namespace paceline
