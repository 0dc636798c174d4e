#include "core/engine/shards.h"

#include "core/engine/gradient_buckets.h"
#include "core/engine/replicas.h"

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

/// Adam's counts, one for each parameter in the model's order.
bool isStepCounts(std::string_view name) {
    return name.ends_with("optimizer/step");
}

/// True at this member's parameters.
Tensor ownAmongTrained(const Team& team) {
    std::vector<int> own;
    for (const Holding& holding : team.plan().holdings) {
        if (holding.tensor.trained) {
            own.push_back(team.plan().placeIn(holding.group, team.member()) >= 0 ? 1 : 0);
        }
    }
    return at::tensor(own).to(at::kBool);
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
            const Tensor mask = ownAmongTrained(team);
            const Tensor spread = at::zeros(mask.sizes()).masked_scatter_(mask, tensor.cpu());
            tensor = at::stack(team.control().gather(spread)).amax(0);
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
        } else if (isStepCounts(name)) {
            const Tensor own = tensor.masked_select(ownAmongTrained(team));
            tensor = own.numel() > 0 ? own : tensor.amax();
        }
    }
    return whole;
}

Tensor settleGradients(const Team& team, const std::vector<Parameter>& parameters, const std::vector<Tensor>& rows) {
    std::vector<Tensor> squares = {at::zeros({}, rows.front().options())};
    size_t next = 0;
    for (const Holding& holding : team.plan().holdings) {
        if (next == parameters.size() || parameters[next].name != holding.tensor.name) {
            continue;
        }
        const Tensor& row = rows[next++];
        if (holding.tied) {
            row.copy_(team.group(holding.group).summed(row));
        }
        if (holding.dim >= 0 || team.group(holding.group).rank() == 0) {
            squares.push_back(squaredNorm(row));
        }
    }
    return at::stack(squares).sum();
}

bool levelCopies(const Team& team, const std::vector<Parameter>& parameters) {
    if (!team.isDivided()) {
        return false;
    }
    const Holdings holdings = holdingsByName(team.plan());
    bool any = false;
    for (const auto& [name, tensor] : parameters) {
        const auto found = holdings.find(name);
        if (found != holdings.end() && found->second->dim < 0 && team.group(found->second->group).size() > 1) {
            const Group& group = team.group(found->second->group);
            const Tensor weights = tensor.detach();
            weights.copy_(group.summed(group.rank() == 0 ? weights : at::zeros_like(weights)));
            any = true;
        }
    }
    return any;
}

} // namespace paceline
