#include "core/training/parallel/layer_rules.h"

namespace paceline {
namespace {

/// Lists the first few layers that have a name, and not just a number.
std::string listNamedLayers(const ModelOutline& model) {
    constexpr size_t maxListed = 12;
    std::vector<std::string> names;
    std::string list;
    for (const PlanNode& node : model.nodes) {
        const std::string& name = node.keys.back();
        const bool isNumber = name.find_first_not_of("0123456789") == std::string::npos;
        if (!isNumber && std::ranges::count(names, name) == 0 && names.size() < maxListed) {
            names.push_back(name);
            list += list.empty() ? name : ", " + name;
        }
    }
    return list;
}

[[noreturn]] void throwNoSuchLayer(const ModelOutline& model, const LayerRule& rule) {
    const std::string names = listNamedLayers(model);
    const std::string& lastNumber = model.nodes.back().keys.front();
    Message reason =
        names.empty()
            ? message("no_such_layer", "There is no layer '%1'. Give a number from 0 to %2, or name the layer.")
            : message("no_such_layer", "There is no layer '%1'. Give a number from 0 to %2, or a name: %3.");
    throw PlanFailure(rule.key(), std::move(reason).arg(rule.layer).arg(lastNumber).arg(names));
}

std::map<std::string, std::vector<size_t>> indexNodesByKey(const ModelOutline& model) {
    std::map<std::string, std::vector<size_t>> nodesByKey;
    for (size_t node = 0; node < model.nodes.size(); ++node) {
        for (const std::string& key : model.nodes[node].keys) {
            std::vector<size_t>& nodes = nodesByKey[key];
            // A node may have the same key twice.
            if (nodes.empty() || nodes.back() != node) {
                nodes.push_back(node);
            }
        }
    }
    return nodesByKey;
}

} // namespace

std::vector<const LayerRule*> rulesByNode(const ModelOutline& model, const std::vector<LayerRule>& rules) {
    std::map<std::string, std::vector<size_t>> nodesByKey = indexNodesByKey(model);
    std::vector<const LayerRule*> chosen(model.nodes.size());
    for (const LayerRule& rule : rules) {
        const std::vector<size_t>& nodes = nodesByKey[rule.layer];
        if (nodes.empty()) {
            throwNoSuchLayer(model, rule);
        }
        for (const size_t node : nodes) {
            const LayerRule* earlier = chosen[node];
            if (earlier == nullptr || nodes.size() < nodesByKey[earlier->layer].size()) {
                chosen[node] = &rule;
                continue;
            }
            const bool isEquallySpecific = nodes.size() == nodesByKey[earlier->layer].size();
            const bool placesDiffer = earlier->stage != rule.stage || earlier->devices != rule.devices;
            if (isEquallySpecific && placesDiffer) {
                throw PlanFailure(rule.key(), message("placed_twice", "'%1' and '%2' run together, but are given "
                                                                      "different places. Remove one.")
                                                  .arg(earlier->layer)
                                                  .arg(rule.layer));
            }
        }
    }
    return chosen;
}

} // namespace paceline
