#include "core/training/parallel/placement.h"

#include "core/training/parallel/stage_balance.h"

#include <cmath>

namespace paceline {
namespace {

/// So that the times of all passes of the largest plan add up without overflow.
constexpr int64_t longestPass = 100'000'000'000;
constexpr size_t mostNamedLayers = 12;

/// Capped, so that no sum over the nodes overflows.
int64_t wholeCost(double amount) {
    return std::llround(std::min(amount, 1e14));
}

/// A tenth of a nanosecond still tells small layers apart, and hours fit.
int64_t ticks(double seconds) {
    return wholeCost(seconds * 1e10);
}

[[noreturn]] void refuseLayer(const ModelOutline& model, const LayerRule& rule) {
    std::vector<std::string> names;
    for (const PlanNode& node : model.nodes) {
        const std::string& name = node.keys.back();
        if (name.find_first_not_of("0123456789") != std::string::npos && std::ranges::count(names, name) == 0 &&
            names.size() < mostNamedLayers) {
            names.push_back(name);
        }
    }
    std::string list;
    std::ranges::for_each(names, [&](const std::string& name) { list.append(list.empty() ? "" : ", ").append(name); });
    Message reason =
        names.empty()
            ? message("no_such_layer", "There is no layer '%1'. Give a number from 0 to %2, or name the layer.")
            : message("no_such_layer", "There is no layer '%1'. Give a number from 0 to %2, or a name: %3.");
    throw PlanFailure(rule.key(), std::move(reason).arg(rule.layer).arg(model.nodes.back().keys.front()).arg(list));
}

class Placer {
public:
    Placer(const ModelOutline& model, const ParallelSpec& spec, const ReplicaProfile& modelGroup)
        : nodes_(model.nodes), spec_(spec), modelGroup_(modelGroup), rules_(rulesByNode(model, spec.rules)),
          pinned_(nodes_.size()), cutBytes_(nodes_.size()) {
        std::vector<size_t> lastReader(nodes_.size());
        for (size_t node = 0; node < nodes_.size(); ++node) {
            pinned_[node] = rules_[node] != nullptr ? rules_[node]->stage.value_or(-1) : -1;
            for (const int input : nodes_[node].inputs) {
                lastReader[static_cast<size_t>(std::max(0, input))] = node;
            }
        }
        for (size_t node = 0; node < nodes_.size(); ++node) {
            for (size_t cut = node + 1; cut <= lastReader[node]; ++cut) {
                cutBytes_[cut] += nodes_[node].outputBytes();
            }
        }
    }

    Placement place() {
        const std::vector<Members> given = spec_.stages.empty() ? stagesFromDevices() : spec_.stages;
        if (given.size() > nodes_.size()) {
            throw PlanFailure("pipeline_config.num_stages",
                              message("too_many_stages", "The model has %1 layers, too few for %2 stages. Use fewer "
                                                         "stages.")
                                  .arg(nodes_.size())
                                  .arg(given.size()));
        }
        checkPins(given);
        for (const std::vector<Members>& stages : ordersOf(given)) {
            if (const std::optional<std::vector<int>> firsts = balanceStages(costsOf(stages), cutBytes_)) {
                return placementOf(stages, *firsts);
            }
        }
        throw PlanFailure("layer_placement",
                          message("no_placement", "These places leave no way to cut the %1 layers into %2 contiguous "
                                                  "stages. Reorder stage_devices, or leave num_stages out to get a "
                                                  "stage wherever the device changes.")
                              .arg(nodes_.size())
                              .arg(given.size()));
    }

private:
    [[nodiscard]] bool namesDevices(size_t node) const {
        return rules_[node] != nullptr && !rules_[node]->devices.empty();
    }

    std::vector<Members> stagesFromDevices() {
        std::vector<Members> stages;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (namesDevices(node) && (stages.empty() || stages.back() != rules_[node]->devices)) {
                stages.push_back(rules_[node]->devices);
            }
            pinned_[node] = namesDevices(node) ? static_cast<int>(stages.size()) - 1 : pinned_[node];
        }
        return stages;
    }

    void checkPins(const std::vector<Members>& stages) const {
        int before = -1;
        for (int node = 0; std::cmp_less(node, nodes_.size()); ++node) {
            const LayerRule* rule = rules_[static_cast<size_t>(node)];
            const int stage = pinned_[static_cast<size_t>(node)];
            if (stage < 0) {
                continue;
            }
            const int earlier = before < 0 ? -1 : pinned_[static_cast<size_t>(before)];
            if (stage < earlier) {
                throw PlanFailure(rule->key(),
                                  message("stage_order", "Layer %1 is in stage %2, but layer %3 before it "
                                                         "is in stage %4. Stages follow the layers' order.")
                                      .arg(nodes_[static_cast<size_t>(node)].name)
                                      .arg(stage)
                                      .arg(nodes_[static_cast<size_t>(before)].name)
                                      .arg(earlier));
            }
            const bool squeezes = stage - earlier > node - before;
            if (squeezes || std::ssize(stages) - stage > std::ssize(nodes_) - node) {
                throw PlanFailure(rule->key(), message("stage_empty", "With layer %1 in stage %2, no layer is left for "
                                                                      "stage %3. Move it, or use fewer stages.")
                                                   .arg(nodes_[static_cast<size_t>(node)].name)
                                                   .arg(stage)
                                                   .arg(squeezes ? stage - 1 : std::ssize(stages) - 1));
            }
            if (rule->devices.size() == 1 &&
                !std::ranges::includes(stages[static_cast<size_t>(stage)], rule->devices)) {
                throw PlanFailure(
                    rule->key(),
                    message("stage_device",
                            "Stage %1 runs on rank %2, by stage_devices or another layer's entry. Name one "
                            "device for it.")
                        .arg(stage)
                        .arg(spec_.replicas.front()[size_t(stages[size_t(stage)].front())]));
            }
            before = node;
        }
    }

    /// Rank order comes first. Where that is open, then the order in which the layers name devices, before or after
    /// the others.
    [[nodiscard]] std::vector<std::vector<Members>> ordersOf(const std::vector<Members>& stages) const {
        std::vector<std::vector<Members>> orders = {stages};
        std::vector<Members> lanes(stages.begin(), stages.begin() + (spec_.orderIsFree ? spec_.lanes : 0));
        auto unnamed = lanes.begin();
        for (size_t node = 0; node < nodes_.size(); ++node) {
            const auto own = std::find_if(unnamed, lanes.end(), [&](const Members& lane) {
                return namesDevices(node) && std::ranges::includes(lane, rules_[node]->devices);
            });
            if (own != lanes.end()) {
                std::rotate(unnamed++, own, own + 1);
            }
        }
        for (size_t turn = 0; unnamed != lanes.begin() && turn < 2; ++turn) {
            std::vector<Members>& order = orders.emplace_back();
            std::generate_n(std::back_inserter(order), stages.size(),
                            [&] { return lanes[order.size() % lanes.size()]; });
            std::rotate(lanes.begin(), unnamed, lanes.end());
        }
        return orders;
    }

    /// The micro-batches whose activations a stage holds at once.
    [[nodiscard]] int64_t inFlight(size_t stage, size_t stages) const {
        const auto following = static_cast<int64_t>(stages - stage);
        return spec_.schedule == Schedule::GPipe ? spec_.microBatches : std::min(spec_.microBatches, following);
    }

    [[nodiscard]] int64_t partsOf(size_t node, const Members& holders) const {
        return nodes_[node].splitting >= Splitting::Linear ? std::ssize(holders) : 1;
    }

    /// On the slowest holder. The optimiser's time is spread over the backward passes.
    [[nodiscard]] int64_t timeOf(size_t node, const Members& holders, bool backward) const {
        const auto bytes = static_cast<double>(backward ? nodes_[node].trainedBytes() : 0);
        int64_t time = 0;
        for (const int member : holders) {
            const DeviceProfile& device = modelGroup_[static_cast<size_t>(member)];
            time = std::max(time, ticks((backward ? device.backwardSeconds : device.forwardSeconds)[node]) +
                                      ticks(device.updateSecondsPerByte * bytes) / (spec_.microBatches * spec_.pieces));
        }
        return time / partsOf(node, holders);
    }

    void addNode(StageCosts& costs, size_t node, const Members& holders, int64_t held) const {
        const PlanNode& own = nodes_[node];
        int64_t bytes = own.trainedBytes() * (spec_.optimizerCopies + spec_.workingCopies) +
                        wholeCost(static_cast<double>(own.keptBytes) * static_cast<double>(spec_.microSamples * held));
        std::ranges::for_each(own.tensors, [&](const PlanTensor& tensor) { bytes += tensor.bytes; });
        costs.time.push_back(timeOf(node, holders, false) + timeOf(node, holders, true));
        costs.bytes.push_back(bytes / partsOf(node, holders));
    }

    [[nodiscard]] std::vector<StageCosts> costsOf(const std::vector<Members>& stages) const {
        std::vector<int> stagesOn(modelGroup_.size());
        for (const Members& stage : stages) {
            std::ranges::for_each(stage, [&](int member) { ++stagesOn[static_cast<size_t>(member)]; });
        }
        std::vector<StageCosts> all(stages.size());
        for (size_t stage = 0; stage < stages.size(); ++stage) {
            StageCosts& costs = all[stage];
            const Members& members = stages[stage];
            const LinkProfile link =
                linkBetween(modelGroup_, stages[std::max<size_t>(1, stage) - 1].front(), members.front());
            for (size_t node = 0; node < nodes_.size(); ++node) {
                const Members& holders = namesDevices(node) ? rules_[node]->devices : members;
                const auto runsThere = [&](const Members& other) { return std::ranges::includes(other, holders); };
                addNode(costs, node, holders, inFlight(stage, stages.size()));
                costs.allowed.push_back(pinned_[node] >= 0
                                            ? std::cmp_equal(pinned_[node], stage)
                                            : runsThere(members) || std::ranges::none_of(stages, runsThere));
                costs.entryTime.push_back(ticks(link.secondsPerByte * static_cast<double>(cutBytes_[node]) *
                                                static_cast<double>(spec_.microSamples)));
            }
            for (const int member : members) {
                const auto own = static_cast<size_t>(member);
                const int64_t room = wholeCost(modelGroup_[own].memoryBytes) / stagesOn[own];
                costs.room = room > 0 && (costs.room == 0 || room < costs.room) ? room : costs.room;
            }
        }
        return all;
    }

    [[nodiscard]] Placement placementOf(const std::vector<Members>& stages, const std::vector<int>& firsts) const {
        Placement placement{stages, spec_.stages.empty() ? static_cast<int>(stages.size()) : spec_.lanes, {}, {}};
        for (size_t node = 0; node < nodes_.size(); ++node) {
            const auto stage = std::ranges::upper_bound(firsts, static_cast<int>(node)) - firsts.begin() - 1;
            placement.stageOf.push_back(static_cast<int>(stage));
            placement.holders.push_back(namesDevices(node) ? rules_[node]->devices
                                                           : stages[static_cast<size_t>(stage)]);
            placement.passTimes.resize(static_cast<size_t>(stage) + 1, {1, 1});
            for (const bool backward : {false, true}) {
                int64_t& time = placement.passTimes.back().at(backward ? 1 : 0);
                time = std::min(longestPass, time + timeOf(node, placement.holders.back(), backward));
            }
        }
        return placement;
    }

    const std::vector<PlanNode>& nodes_;
    const ParallelSpec& spec_;
    const ReplicaProfile& modelGroup_;
    std::vector<const LayerRule*> rules_;
    std::vector<int> pinned_; ///< Each node's stage, or -1.
    std::vector<int64_t> cutBytes_;
};

} // namespace

std::vector<const LayerRule*> rulesByNode(const ModelOutline& model, const std::vector<LayerRule>& rules) {
    std::map<std::string, std::vector<size_t>> byKey;
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        for (const std::string& key : model.nodes[node].keys) {
            if (std::vector<size_t>& nodes = byKey[key]; nodes.empty() || nodes.back() != node) {
                nodes.push_back(node);
            }
        }
    }
    std::vector<const LayerRule*> chosen(model.nodes.size());
    for (const LayerRule& rule : rules) {
        const std::vector<size_t>& nodes = byKey[rule.layer];
        if (nodes.empty()) {
            refuseLayer(model, rule);
        }
        for (const size_t node : nodes) {
            const LayerRule* other = chosen[node];
            const size_t otherReach = other != nullptr ? byKey[other->layer].size() : nodes.size() + 1;
            if (other != nullptr && otherReach == nodes.size() &&
                (other->stage != rule.stage || other->devices != rule.devices)) {
                throw PlanFailure(rule.key(), message("placed_twice", "'%1' and '%2' run together, but are given "
                                                                      "different places. Remove one.")
                                                  .arg(other->layer)
                                                  .arg(rule.layer));
            }
            chosen[node] = nodes.size() < otherReach ? &rule : other;
        }
    }
    return chosen;
}

Placement placeLayers(const ModelOutline& model, const ParallelSpec& spec, const ReplicaProfile& modelGroup) {
    return Placer(model, spec, modelGroup).place();
}

} // namespace paceline
