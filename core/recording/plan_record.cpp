#include "core/recording/plan_record.h"

#include <cmath>

namespace paceline {
namespace {

JsonText structureOf(const PlanNode& node) {
    std::vector<JsonText> tensors;
    tensors.reserve(node.tensors.size());
    for (const auto& [name, values, bytes, trained] : node.tensors) {
        tensors.push_back(
            JsonText().add("name", name).add("values", values).add("bytes", bytes).add("trained", trained));
    }
    return JsonText()
        .add("name", node.name)
        .add("type", node.type)
        .add("keys", node.keys)
        .add("inputs", node.inputs)
        .add("shape", node.shape)
        .add("has_gradient", node.hasGradient)
        .add("tensors", tensors)
        .add("splitting", static_cast<int>(node.splitting))
        .add("in_features", node.inFeatures)
        .add("heads", node.heads)
        .add("hidden", node.hidden)
        .add("norm_first", node.normFirst);
}

} // namespace

JsonText planSummary(const ExecutionPlan& plan, const PlanForecast& forecast, bool measured) {
    const Placement& placement = plan.placement;
    std::vector<JsonText> stages;
    for (const Members& members : placement.stages) {
        std::vector<int> ranks;
        std::ranges::for_each(members, [&](int member) { ranks.push_back(plan.spec.replicas[0][size_t(member)]); });
        const auto own = std::ranges::equal_range(placement.stageOf, static_cast<int>(stages.size()));
        const auto nameAt = [&](auto place) {
            return plan.model.nodes[size_t(place - placement.stageOf.begin())].name;
        };
        stages.push_back(JsonText()
                             .add("first_layer", nameAt(own.begin()))
                             .add("last_layer", nameAt(own.end() - 1))
                             .add("ranks", ranks));
    }
    return JsonText()
        .add("stages", stages)
        .add("micro_batches", plan.spec.microBatches)
        .add("predicted_step_seconds", measured ? forecast.stepSeconds : NAN)
        .add("predicted_idle_share", forecast.idleShare);
}

JsonText surveyRecord(const ModelOutline& model, const ReplicaProfile& modelGroup) {
    std::vector<JsonText> nodes;
    nodes.reserve(model.nodes.size());
    for (const PlanNode& node : model.nodes) {
        nodes.push_back(structureOf(node).add("dtype", node.dtype).add("kept_bytes", node.keptBytes));
    }
    std::vector<JsonText> members;
    members.reserve(modelGroup.size());
    for (const DeviceProfile& device : modelGroup) {
        members.push_back(JsonText().add("figures", device.figures()));
    }
    return JsonText().add("input_shape", model.inputShape).add("nodes", nodes).add("members", members);
}

std::string outlineText(const ModelOutline& model) {
    std::string text;
    std::ranges::for_each(model.nodes, [&](const PlanNode& node) { text += structureOf(node).str(); });
    return text;
}

} // namespace paceline
