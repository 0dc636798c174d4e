#include "core/engine/pipeline/shards.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/collectives/gradient_buckets.h"
#include "core/engine/serialization/step_counts.h"

#include <set>

namespace paceline {
namespace {

using Holdings = std::map<std::string, const Holding*, std::less<>>;

Holdings holdingsByName(const ExecutionPlan& plan) {
    Holdings byName;
    std::ranges::for_each(plan.holdings, [&](const Holding& holding) { byName[holding.tensor.name] = &holding; });
    return byName;
}

std::string_view lastName(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

/// Null unless the tensor is cut.
const Holding* cutOf(const Holdings& holdings, std::string_view name) {
    const auto found = holdings.find(lastName(name));
    return found != holdings.end() && found->second->dim >= 0 ? found->second : nullptr;
}

/// What compression owes follows a member's own buffers, and the stand-in parameter has no name.
bool isMembersOwn(std::string_view name) {
    return lastName(name) == "gradient_residual" || lastName(name) == "change_residual" || lastName(name).empty();
}

/// Joins the members' step counts, which are `own[name]`.
Tensor joinedStepCounts(const Team& team, const NamedTensors& own, const std::string& name) {
    const std::vector<Holding>& holdings = team.plan().holdings;
    const std::vector<double> counts = valuesOf(own.at(name));
    std::vector<float> spread(holdings.size(), -1);
    auto next = counts.begin();
    for (size_t place = 0; place < holdings.size(); ++place) {
        if (hasStepCount(own, name, holdings[place].tensor.name)) {
            spread[place] = static_cast<float>(*next++);
        }
    }
    const Tensor joined = at::stack(team.control().gather(at::tensor(spread))).amax(0);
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

Tensor partOf(const Tensor& whole, const Holding& holding, int64_t place, int64_t parts) {
    const int64_t dim = holding.dim;
    return dim < 0 ? whole
                   : whole.unflatten(dim, {holding.blocks, parts, -1}).select(dim + 1, place).flatten(dim, dim + 1);
}

TensorStream assembled(const Team& team, NamedTensors own, const RankServices& services) {
    if (!team.isDivided()) {
        return streamOf(own);
    }
    std::erase_if(own, [](const auto& entry) { return isMembersOwn(entry.first); });
    for (auto& [name, tensor] : own) {
        if (isStepCounts(name)) {
            tensor = joinedStepCounts(team, own, name);
        }
    }
    // A tensor that several members have a copy of comes from the first of them.
    const Holdings holdings = holdingsByName(team.plan());
    const std::set<std::string> earlier = namesOnEarlierMembers(own, team.control());
    std::erase_if(own, [&](const auto& entry) {
        return earlier.contains(entry.first) && cutOf(holdings, entry.first) == nullptr;
    });
    return mergeStreams(gatherStreams(streamOf(own), team.control(), services), [&](const std::string& name) {
        const Holding* cut = cutOf(holdings, name);
        return Sharding{cut->dim, cut->blocks};
    });
}

NamedTensors ownParts(const Team& team, NamedTensors whole) {
    if (!team.isDivided()) {
        return whole;
    }
    const ExecutionPlan& plan = team.plan();
    const Holdings holdings = holdingsByName(plan);
    std::erase_if(whole, [](const auto& entry) { return isMembersOwn(entry.first); });
    for (auto& [name, tensor] : whole) {
        if (const Holding* cut = cutOf(holdings, name);
            cut != nullptr && plan.placeIn(cut->group, team.member()) >= 0) {
            tensor = partOf(tensor, *cut, plan.placeIn(cut->group, team.member()), std::ssize(plan.group(cut->group)));
        }
    }
    return whole;
}

std::vector<std::pair<size_t, const Holding*>> heldParameters(const Team& team,
                                                              const std::vector<Parameter>& parameters) {
    std::vector<std::pair<size_t, const Holding*>> held;
    if (!team.isDivided()) {
        return held;
    }
    for (const Holding& holding : team.plan().holdings) {
        if (held.size() < parameters.size() && parameters[held.size()].name == holding.tensor.name) {
            held.emplace_back(held.size(), &holding);
        }
    }
    return held;
}

Tensor squaresOfOwnPart(const Team& team, const TrackedParameters& tracked, const std::vector<Tensor>& rows) {
    std::vector<Tensor> squares = {at::zeros({}, tracked.sumOptions())};
    for (const auto& [index, holding] : heldParameters(team, tracked.all())) {
        if (tracked.contains(index) && (holding->dim >= 0 || team.group(holding->group).rank() == 0)) {
            squares.push_back(squaredNorm(rows[index]));
        }
    }
    return at::stack(squares).sum();
}

} // namespace paceline
