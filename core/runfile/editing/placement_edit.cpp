#include "core/runfile/editing/placement_edit.h"

#include "core/runfile/yaml/yaml_edit.h"

#include <map>

namespace paceline {
namespace {

/// An editable copy of a plan's placement: the node at which each stage begins, and the nodes that are held by other
/// members than their stage's. A node's holders are the members that have its weights, or a shard of them.
class PlacementEditor {
public:
    explicit PlacementEditor(const PlannedRun& run)
        : run_(run), plan_(run.plan), stageMembers_(plan_.placement.stages),
          nodeCount_(static_cast<int>(plan_.model.nodes.size())) {
        for (int node = 0; node < nodeCount_; ++node) {
            const auto stage = static_cast<size_t>(plan_.placement.stageOf[static_cast<size_t>(node)]);
            firstNodes_.resize(stage + 1, node); // This grows only at the first node of a stage.
            const Members& holders = plan_.placement.holders[static_cast<size_t>(node)];
            if (holders != stageMembers_[stage]) {
                ownHolders_[node] = holders;
            }
        }
    }

    /// Makes `stage` begin at `node`, and pushes the other boundaries aside so that each stage keeps at least one node.
    void moveBoundary(int stage, int node) {
        const auto stageCount = static_cast<int>(firstNodes_.size());
        node = std::clamp(node, stage, nodeCount_ - (stageCount - stage));
        for (int other = 1; other < stageCount; ++other) {
            int& firstNode = firstNodes_[static_cast<size_t>(other)];
            const int closestAllowed = node + other - stage;
            if (other < stage) {
                firstNode = std::min(firstNode, closestAllowed);
            } else if (other > stage) {
                firstNode = std::max(firstNode, closestAllowed);
            } else {
                firstNode = node;
            }
        }
    }

    void moveLayer(int node, int member) {
        const int stage = stageOf(node);
        ownHolders_.erase(node);
        std::optional<int> targetStage;
        if (hasFixedStages() && !stageHasMember(stage, member)) {
            targetStage = nearestStageOfMember(node, member);
        }
        if (!targetStage) {
            if (stageMembers_[static_cast<size_t>(stage)] != Members{member}) {
                ownHolders_[node] = {member};
            }
        } else if (*targetStage > stage) {
            moveBoundary(*targetStage, node);
        } else {
            moveBoundary(*targetStage + 1, node + 1);
        }
    }

    /// Returns the run file's text with a `layer_placement` that gives this placement.
    [[nodiscard]] QString writtenInto(QString text) const {
        // The old rules are replaced, but they may be what set the number of stages and their devices.
        const std::vector<LayerRule>& oldRules = plan_.spec.rules;
        if (hasFixedStages() && !oldRules.empty()) {
            text = withValue(text, {"model_parallel", "pipeline_config", "num_stages"},
                             numberNode(std::ssize(stageMembers_)));
        }
        const auto namesDevices = [](const LayerRule& rule) { return !rule.devices.empty(); };
        if (hasFixedStages() && std::ranges::any_of(oldRules, namesDevices)) {
            Members firstMembers;
            for (const Members& members : stageMembers_) {
                firstMembers.push_back(members.front());
            }
            text = withValue(text, {"model_parallel", "pipeline_config", "stage_devices"},
                             YamlNode::list(deviceNames(firstMembers)));
        }
        return withValue(text, {"model_parallel", "layer_placement"}, placementRules());
    }

private:
    /// Whether the settings give the stages. Otherwise they follow from the devices that the rules name.
    [[nodiscard]] bool hasFixedStages() const { return !plan_.spec.stages.empty(); }

    [[nodiscard]] int stageOf(int node) const {
        return static_cast<int>(std::ranges::upper_bound(firstNodes_, node) - firstNodes_.begin()) - 1;
    }

    [[nodiscard]] int lastNodeOf(int stage) const {
        const size_t nextStage = static_cast<size_t>(stage) + 1;
        return (nextStage < firstNodes_.size() ? firstNodes_[nextStage] : nodeCount_) - 1;
    }

    [[nodiscard]] const Members& holdersOf(int node) const {
        return ownHolders_.contains(node) ? ownHolders_.at(node) : stageMembers_[static_cast<size_t>(stageOf(node))];
    }

    [[nodiscard]] bool stageHasMember(int stage, int member) const {
        return stage >= 0 && std::cmp_less(stage, stageMembers_.size()) &&
               std::ranges::binary_search(stageMembers_[static_cast<size_t>(stage)], member);
    }

    /// If two of the member's stages are equally far away, it picks the side on which the node's own stage ends sooner.
    [[nodiscard]] std::optional<int> nearestStageOfMember(int node, int member) const {
        const int stage = stageOf(node);
        const bool isNearerToEnd = node - firstNodes_[static_cast<size_t>(stage)] > lastNodeOf(stage) - node;
        const int direction = isNearerToEnd ? 1 : -1;
        for (int distance = 1; std::cmp_less(distance, stageMembers_.size()); ++distance) {
            for (const int candidate : {stage + direction * distance, stage - direction * distance}) {
                if (stageHasMember(candidate, member)) {
                    return candidate;
                }
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool isBesideStageBoundary(int node) const {
        const int stage = stageOf(node);
        const bool followsBoundary = stage > 0 && stageOf(node - 1) != stage;
        const bool precedesBoundary = node + 1 < nodeCount_ && stageOf(node + 1) != stage;
        return followsBoundary || precedesBoundary;
    }

    /// Whether the node is the first or the last of a range of nodes that have the same holders.
    [[nodiscard]] bool isBesideChangeOfHolders(int node) const {
        return node == 0 || node + 1 == nodeCount_ || holdersOf(node - 1) != holdersOf(node) ||
               holdersOf(node + 1) != holdersOf(node);
    }

    /// Only the nodes on both sides of each boundary need a rule, since those in between have no other place to go.
    [[nodiscard]] YamlNode placementRules() const {
        YamlNode rules;
        rules.kind = YamlNode::Kind::Map;
        for (int node = 0; node < nodeCount_; ++node) {
            const QString key = ruleKeyOf(node);
            if (hasFixedStages() && isBesideStageBoundary(node)) {
                rules.set({key, "stage"}, numberNode(stageOf(node)));
            }
            if (ownHolders_.contains(node) || (!hasFixedStages() && isBesideChangeOfHolders(node))) {
                const QStringList devices = deviceNames(holdersOf(node));
                if (devices.size() > 1) {
                    rules.set({key, "split"}, YamlNode::list(devices));
                } else {
                    rules.set({key, "device"}, YamlNode::scalar(devices.first()));
                }
            }
        }
        return rules;
    }

    /// A rule refers to the node by its name if it can.
    [[nodiscard]] QString ruleKeyOf(int node) const {
        const PlanNode& planNode = plan_.model.nodes[static_cast<size_t>(node)];
        const bool nameIsKey = std::ranges::count(planNode.keys, planNode.name) > 0;
        return QString::fromStdString(nameIsKey ? planNode.name : planNode.keys.back());
    }

    [[nodiscard]] QStringList deviceNames(const Members& members) const {
        QStringList names;
        for (const int member : members) {
            names << deviceKey(run_.ranks, run_.rankOf(member));
        }
        return names;
    }

    static YamlNode numberNode(qint64 value) { return YamlNode::scalar(QString::number(value)); }

    const PlannedRun& run_;
    const ExecutionPlan& plan_;
    const std::vector<Members>& stageMembers_;
    int nodeCount_;
    std::vector<int> firstNodes_;       ///< The first node of each stage.
    std::map<int, Members> ownHolders_; ///< The nodes whose holders are not their stage's members.
};

} // namespace

QString withStageStartingAt(const QString& text, const PlannedRun& run, int stage, int node) {
    PlacementEditor editor(run);
    editor.moveBoundary(stage, node);
    return editor.writtenInto(text);
}

QString withLayerOnMember(const QString& text, const PlannedRun& run, int node, int member) {
    PlacementEditor editor(run);
    editor.moveLayer(node, member);
    return editor.writtenInto(text);
}

} // namespace paceline
