#include "core/engine/shards.h"

#include "core/engine/gradient_buckets.h"
#include "core/engine/replicas.h"
#include "core/engine/tensor_file.h"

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

struct Listed {
    std::string dtype;
    Shape shape;
    Members providers;
};

std::map<std::string, Listed> listAll(const NamedTensors& own, const Group& control) {
    std::ostringstream text;
    for (const auto& [name, tensor] : own) {
        text << std::quoted(name) << ' ' << dtypeName(tensor.scalar_type()) << ' ' << tensor.dim() << ' '
             << c10::Join(" ", tensor.sizes()) << '\n';
    }
    std::map<std::string, Listed> all;
    int member = 0;
    for (const std::string& lines : gatherBytes(text.str(), control)) {
        std::istringstream words(lines);
        for (std::string name; words >> std::quoted(name);) {
            Listed& entry = all[name];
            size_t dimensions = 0;
            words >> entry.dtype >> dimensions;
            entry.shape.resize(dimensions);
            std::ranges::for_each(entry.shape, [&](int64_t& size) { words >> size; });
            entry.providers.push_back(member);
        }
        ++member;
    }
    return all;
}

Tensor wholeOf(std::vector<Tensor> parts, const Holding& holding) {
    for (Tensor& part : parts) {
        part = part.unflatten(holding.dim, {holding.blocks, -1});
    }
    return at::cat(parts, holding.dim + 1).flatten(holding.dim, holding.dim + 1);
}

} // namespace

Tensor partOf(const Tensor& whole, const Holding& holding, int64_t place, int64_t parts) {
    const int64_t dim = holding.dim;
    return dim < 0 ? whole
                   : whole.unflatten(dim, {holding.blocks, parts, -1}).select(dim + 1, place).flatten(dim, dim + 1);
}

NamedTensors assembled(const Team& team, const NamedTensors& own, const RankServices& services) {
    if (!team.isDivided()) {
        return own;
    }
    NamedTensors given = own;
    std::erase_if(given, [](const auto& entry) { return isMembersOwn(entry.first); });
    for (auto& [name, tensor] : given) {
        if (isStepCounts(name)) {
            const Tensor mask = ownAmongTrained(team);
            tensor = at::zeros(mask.sizes()).masked_scatter_(mask, tensor.cpu());
        }
    }
    const Holdings holdings = holdingsByName(team.plan());
    Courier courier(team.control(), services);
    NamedTensors whole;
    for (auto& [name, entry] : listAll(given, team.control())) {
        const Holding* cut = cutOf(holdings, name);
        entry.providers.resize(cut != nullptr || isStepCounts(name) ? entry.providers.size() : 1);
        std::vector<Tensor> parts;
        for (const int provider : entry.providers) {
            const at::TensorOptions options(dtypeNamed(entry.dtype));
            if (team.isFirst()) {
                parts.push_back(provider == 0 ? given[name].cpu()
                                : elementCount(entry.shape) == 0
                                    ? at::empty(entry.shape, options)
                                    : courier.await(courier.receive(entry.shape, options, provider)));
            } else if (provider == team.member() && elementCount(entry.shape) > 0) {
                courier.await(courier.send(given[name], 0));
            }
        }
        if (team.isFirst()) {
            whole[name] = cut != nullptr     ? wholeOf(parts, *cut)
                          : parts.size() > 1 ? at::stack(parts).amax(0)
                                             : parts[0];
        }
    }
    return whole;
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
