#include "core/recording/plan_record.h"

#include "core/base/json_text.h"

#include <algorithm>

namespace paceline {
namespace {

PlannedStage summarizeStage(const ExecutionPlan& plan, size_t stage) {
    const std::vector<int>& stageOfNode = plan.placement.stageOf;
    const auto [begin, end] = std::ranges::equal_range(stageOfNode, static_cast<int>(stage));
    const auto firstNode = static_cast<size_t>(begin - stageOfNode.begin());
    const auto lastNode = static_cast<size_t>(end - stageOfNode.begin()) - 1;
    PlannedStage summary{.firstLayer = plan.model.nodes[firstNode].name, .lastLayer = plan.model.nodes[lastNode].name};
    for (const int member : plan.placement.stages[stage]) {
        summary.ranks.push_back(plan.spec.replicas.front()[static_cast<size_t>(member)]);
    }
    return summary;
}

} // namespace

PlannedEvent plannedEvent(const ExecutionPlan& plan, const PlanForecast& forecast, bool measured) {
    PlannedEvent summary{.microBatches = plan.spec.microBatches, .predictedIdleShare = forecast.idleShare};
    for (size_t stage = 0; stage < plan.placement.stages.size(); ++stage) {
        summary.stages.push_back(summarizeStage(plan, stage));
    }
    if (measured) {
        summary.predictedStepSeconds = forecast.stepSeconds;
    }
    return summary;
}

LayersProfiledEvent layersProfiledEvent(const ModelOutline& model, const ReplicaProfile& profiles) {
    LayersProfiledEvent event{.model = model};
    for (const DeviceProfile& profile : profiles) {
        event.members.push_back({.values = profile.toValues()});
    }
    return event;
}

std::string modelFingerprint(const ModelOutline& model) {
    std::string text;
    for (PlanNode node : model.nodes) {
        // The type of the output and the size of the saved activations may differ from device to device.
        node.dtype.clear();
        node.savedActivationBytes = 0;
        text += JsonText::of(node).str();
    }
    return text;
}

} // namespace paceline
