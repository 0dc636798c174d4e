#include "core/training/parallel/placement.h"

#include "core/training/parallel/stage_balance.h"

#include <cmath>
#include <utility>

namespace paceline {
namespace {

/// Rounds a cost to an integer. The cap keeps any sum over the nodes from overflowing.
int64_t integerCost(double amount) {
    constexpr double maxCost = 1e14;
    return std::llround(std::min(amount, maxCost));
}

/// A tick is a tenth of a nanosecond. That still tells small layers apart, and hours fit under the cap.
int64_t costInTicks(double seconds) {
    constexpr double ticksPerSecond = 1e10;
    return integerCost(seconds * ticksPerSecond);
}

/// Returns for each node the bytes of one sample that would cross a cut just before it, skip connections included.
std::vector<int64_t> bytesAcrossCuts(const std::vector<PlanNode>& nodes) {
    std::vector<size_t> lastConsumer(nodes.size());
    for (size_t node = 0; node < nodes.size(); ++node) {
        for (const int input : nodes[node].inputs) {
            if (input >= 0) {
                lastConsumer[static_cast<size_t>(input)] = node;
            }
        }
    }
    std::vector<int64_t> bytes(nodes.size());
    for (size_t node = 0; node < nodes.size(); ++node) {
        for (size_t cut = node + 1; cut <= lastConsumer[node]; ++cut) {
            bytes[cut] += nodes[node].outputBytes();
        }
    }
    return bytes;
}

/// Holds what the steps of placeLayers() share. A node is "pinned" if a rule decides its stage.
class LayerPlacer {
public:
    LayerPlacer(const ModelOutline& model, const ParallelSpec& spec, const ReplicaProfile& profiles)
        : nodes_(model.nodes), spec_(spec), profiles_(profiles), rules_(rulesByNode(model, spec.rules)),
          pinnedStage_(nodes_.size(), unpinned), cutBytes_(bytesAcrossCuts(nodes_)) {
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (rules_[node] != nullptr) {
                pinnedStage_[node] = rules_[node]->stage.value_or(unpinned);
            }
        }
    }

    Placement place() {
        std::vector<Members> stages = spec_.stages;
        if (stages.empty()) {
            stages = deriveStagesFromRules();
        }
        if (stages.size() > nodes_.size()) {
            throw PlanFailure("pipeline_config.num_stages",
                              message("too_many_stages", "The model has %1 layers, too few for %2 stages. Use fewer "
                                                         "stages.")
                                  .arg(nodes_.size())
                                  .arg(stages.size()));
        }
        checkPins(stages);
        for (const std::vector<Members>& candidate : candidateOrders(stages)) {
            if (const std::optional<std::vector<int>> firstNodes = balanceStages(stageCosts(candidate), cutBytes_)) {
                return buildPlacement(candidate, *firstNodes);
            }
        }
        throw PlanFailure("layer_placement",
                          message("no_placement", "These places leave no way to cut the %1 layers into %2 contiguous "
                                                  "stages. Reorder stage_devices, or leave num_stages out to get a "
                                                  "stage wherever the device changes.")
                              .arg(nodes_.size())
                              .arg(stages.size()));
    }

private:
    static constexpr int unpinned = -1;

    [[nodiscard]] bool ruleNamesDevices(size_t node) const {
        return rules_[node] != nullptr && !rules_[node]->devices.empty();
    }

    /// Returns the members that hold a node, if it is in a stage with `stageMembers`.
    [[nodiscard]] Members holdersIn(const Members& stageMembers, size_t node) const {
        return ruleNamesDevices(node) ? rules_[node]->devices : stageMembers;
    }

    /// Starts a new stage wherever the rules' devices change, and pins those rules' nodes to their stages.
    std::vector<Members> deriveStagesFromRules() {
        std::vector<Members> stages;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (!ruleNamesDevices(node)) {
                continue;
            }
            if (stages.empty() || stages.back() != rules_[node]->devices) {
                stages.push_back(rules_[node]->devices);
            }
            pinnedStage_[node] = static_cast<int>(stages.size()) - 1;
        }
        return stages;
    }

    void checkPins(const std::vector<Members>& stages) const {
        int previousNode = -1;
        for (size_t node = 0; node < nodes_.size(); ++node) {
            if (pinnedStage_[node] >= 0) {
                checkPinOrder(node, previousNode, std::ssize(stages));
                checkPinDevice(node, stages);
                previousNode = static_cast<int>(node);
            }
        }
    }

    /// Throws if a pinned node comes too early or too late for its stage. `previousNode` is the pinned node before it,
    /// or -1.
    void checkPinOrder(size_t node, int previousNode, int64_t stageCount) const {
        const int stage = pinnedStage_[node];
        const int previousStage = previousNode < 0 ? -1 : pinnedStage_[static_cast<size_t>(previousNode)];
        if (stage < previousStage) {
            throw PlanFailure(rules_[node]->key(),
                              message("stage_order", "Layer %1 is in stage %2, but layer %3 before it "
                                                     "is in stage %4. Stages follow the layers' order.")
                                  .arg(nodes_[node].name)
                                  .arg(stage)
                                  .arg(nodes_[static_cast<size_t>(previousNode)].name)
                                  .arg(previousStage));
        }
        const bool tooFewNodesBefore = stage - previousStage > static_cast<int>(node) - previousNode;
        const bool tooFewNodesAfter = stageCount - stage > static_cast<int64_t>(nodes_.size() - node);
        if (tooFewNodesBefore || tooFewNodesAfter) {
            const int64_t emptyStage = tooFewNodesBefore ? stage - 1 : stageCount - 1;
            throw PlanFailure(rules_[node]->key(),
                              message("stage_empty", "With layer %1 in stage %2, no layer is left for "
                                                     "stage %3. Move it, or use fewer stages.")
                                  .arg(nodes_[node].name)
                                  .arg(stage)
                                  .arg(emptyStage));
        }
    }

    /// Throws if a pinned node's rule names a single device that its stage doesn't run on.
    void checkPinDevice(size_t node, const std::vector<Members>& stages) const {
        const LayerRule& rule = *rules_[node];
        const Members& members = stages[static_cast<size_t>(pinnedStage_[node])];
        if (rule.devices.size() == 1 && !std::ranges::includes(members, rule.devices)) {
            throw PlanFailure(rule.key(),
                              message("stage_device",
                                      "Stage %1 runs on rank %2, by stage_devices or another layer's entry. Name one "
                                      "device for it.")
                                  .arg(pinnedStage_[node])
                                  .arg(spec_.replicas.front()[static_cast<size_t>(members.front())]));
        }
    }

    /// Returns the assignments of members to stages that are worth trying, the best first. Rank order comes first. If
    /// the settings leave the order free, the lanes that rules name may also be put in the order of their layers,
    /// either before all other lanes or after them.
    [[nodiscard]] std::vector<std::vector<Members>> candidateOrders(const std::vector<Members>& stages) const {
        std::vector<std::vector<Members>> orders = {stages};
        if (!spec_.orderIsFree) {
            return orders;
        }
        std::vector<Members> namedLanes;
        std::vector<Members> otherLanes(stages.begin(), stages.begin() + spec_.lanes);
        for (size_t node = 0; node < nodes_.size(); ++node) {
            const auto lane = std::ranges::find_if(otherLanes, [&](const Members& members) {
                return ruleNamesDevices(node) && std::ranges::includes(members, rules_[node]->devices);
            });
            if (lane != otherLanes.end()) {
                namedLanes.push_back(*lane);
                otherLanes.erase(lane);
            }
        }
        if (!namedLanes.empty()) {
            orders.push_back(dealStages(namedLanes, otherLanes, stages.size()));
            orders.push_back(dealStages(otherLanes, namedLanes, stages.size()));
        }
        return orders;
    }

    /// Deals the stages out in turn to `lanes` and then `laterLanes`, and returns the members of each stage.
    static std::vector<Members> dealStages(std::vector<Members> lanes, const std::vector<Members>& laterLanes,
                                           size_t stageCount) {
        lanes.insert(lanes.end(), laterLanes.begin(), laterLanes.end());
        std::vector<Members> stages(stageCount);
        for (size_t stage = 0; stage < stageCount; ++stage) {
            stages[stage] = lanes[stage % lanes.size()];
        }
        return stages;
    }

    /// Returns how many micro-batches' activations a stage holds at once. GPipe holds all of them. 1F1B holds one for
    /// each stage from this one to the last.
    [[nodiscard]] int64_t microBatchesInFlight(size_t stage, size_t stageCount) const {
        if (spec_.schedule == Schedule::GPipe) {
            return spec_.microBatches;
        }
        return std::min(spec_.microBatches, static_cast<int64_t>(stageCount - stage));
    }

    /// Returns into how many shards tensor parallelism would split a node's time and memory.
    [[nodiscard]] int64_t shardCount(size_t node, const Members& holders) const {
        const Splitting splitting = nodes_[node].splitting;
        return splitting == Splitting::Linear || splitting == Splitting::Block ? std::ssize(holders) : 1;
    }

    /// Returns the time of a node's pass on its slowest holder. The optimiser's time is spread evenly over the backward
    /// passes of a step.
    [[nodiscard]] int64_t passTicks(size_t node, const Members& holders, bool backward) const {
        const auto updatedBytes = static_cast<double>(backward ? nodes_[node].trainedBytes() : 0);
        const int64_t passesPerStep = spec_.microBatches * spec_.chunksPerStep;
        int64_t slowest = 0;
        for (const int member : holders) {
            const DeviceProfile& device = profiles_[static_cast<size_t>(member)];
            const double seconds = backward ? device.backwardSeconds[node] : device.forwardSeconds[node];
            const int64_t updateTicks = costInTicks(device.updateSecondsPerByte * updatedBytes) / passesPerStep;
            slowest = std::max(slowest, costInTicks(seconds) + updateTicks);
        }
        return slowest / shardCount(node, holders);
    }

    /// Returns the memory that a node takes on each holder: weights, optimiser state, gradients and activations.
    [[nodiscard]] int64_t nodeBytes(size_t node, const Members& holders, int64_t microBatchesHeld) const {
        const PlanNode& layer = nodes_[node];
        const auto samplesHeld = static_cast<double>(spec_.microBatchSamples * microBatchesHeld);
        const double copies = spec_.optimizerCopies + spec_.workingCopies;
        auto bytes = static_cast<int64_t>(static_cast<double>(layer.trainedBytes()) * copies);
        bytes += integerCost(static_cast<double>(layer.savedActivationBytes) * samplesHeld);
        for (const PlanTensor& tensor : layer.tensors) {
            bytes += tensor.bytes;
        }
        return bytes / shardCount(node, holders);
    }

    /// A pinned node may only be in its own stage. A node whose rule names devices must be in a stage that has them
    /// all, unless there is no such stage.
    [[nodiscard]] bool isAllowedIn(size_t node, size_t stage, const std::vector<Members>& stages) const {
        if (pinnedStage_[node] >= 0) {
            return std::cmp_equal(pinnedStage_[node], stage);
        }
        const Members holders = holdersIn(stages[stage], node);
        const auto hasAllHolders = [&](const Members& members) { return std::ranges::includes(members, holders); };
        return hasAllHolders(stages[stage]) || std::ranges::none_of(stages, hasAllHolders);
    }

    /// Returns the least memory that any of a stage's members has for it, or 0 if none is known. A member's memory is
    /// shared equally between its stages.
    [[nodiscard]] int64_t memoryForStage(const Members& members, const std::vector<int>& stageCountByMember) const {
        int64_t least = 0;
        for (const int member : members) {
            const auto index = static_cast<size_t>(member);
            const int64_t bytes = integerCost(profiles_[index].memoryBytes) / stageCountByMember[index];
            const bool isLeastSoFar = least == 0 || bytes < least;
            if (bytes > 0 && isLeastSoFar) {
                least = bytes;
            }
        }
        return least;
    }

    [[nodiscard]] std::vector<StageCosts> stageCosts(const std::vector<Members>& stages) const {
        std::vector<int> stageCountByMember(profiles_.size());
        for (const Members& members : stages) {
            for (const int member : members) {
                ++stageCountByMember[static_cast<size_t>(member)];
            }
        }
        std::vector<StageCosts> costsByStage(stages.size());
        for (size_t stage = 0; stage < stages.size(); ++stage) {
            StageCosts& costs = costsByStage[stage];
            const Members& members = stages[stage];
            const LinkProfile incomingLink =
                stage == 0 ? LinkProfile() : linkBetween(profiles_, stages[stage - 1].front(), members.front());
            for (size_t node = 0; node < nodes_.size(); ++node) {
                const Members holders = holdersIn(members, node);
                costs.time.push_back(passTicks(node, holders, false) + passTicks(node, holders, true));
                costs.bytes.push_back(nodeBytes(node, holders, microBatchesInFlight(stage, stages.size())));
                costs.allowed.push_back(isAllowedIn(node, stage, stages));
                costs.entryTime.push_back(
                    costInTicks(incomingLink.secondsPerByte * static_cast<double>(cutBytes_[node]) *
                                static_cast<double>(spec_.microBatchSamples)));
            }
            costs.availableBytes = memoryForStage(members, stageCountByMember);
        }
        return costsByStage;
    }

    [[nodiscard]] Placement buildPlacement(const std::vector<Members>& stages,
                                           const std::vector<int>& firstNodes) const {
        // With this cap, the times of all passes of the largest plan add up without overflow.
        constexpr int64_t maxPassTicks = 100'000'000'000;
        Placement placement{.stages = stages,
                            .lanes = spec_.stages.empty() ? static_cast<int>(stages.size()) : spec_.lanes,
                            .passTimes = std::vector<PassTimes>(stages.size())};
        for (size_t node = 0; node < nodes_.size(); ++node) {
            const auto nextStageStart = std::ranges::upper_bound(firstNodes, static_cast<int>(node));
            const auto stage = static_cast<size_t>(nextStageStart - firstNodes.begin() - 1);
            const Members holders = holdersIn(stages[stage], node);
            placement.stageOf.push_back(static_cast<int>(stage));
            placement.holders.push_back(holders);
            PassTimes& times = placement.passTimes[stage];
            times.forward = std::min(maxPassTicks, times.forward + passTicks(node, holders, false));
            times.backward = std::min(maxPassTicks, times.backward + passTicks(node, holders, true));
        }
        return placement;
    }

    const std::vector<PlanNode>& nodes_;
    const ParallelSpec& spec_;
    const ReplicaProfile& profiles_;
    std::vector<const LayerRule*> rules_; ///< By node, and null for a node without a rule.
    std::vector<int> pinnedStage_;        ///< By node.
    std::vector<int64_t> cutBytes_;       ///< By node, from bytesAcrossCuts().
};

} // namespace

Placement placeLayers(const ModelOutline& model, const ParallelSpec& spec, const ReplicaProfile& profiles) {
    return LayerPlacer(model, spec, profiles).place();
}

} // namespace paceline
