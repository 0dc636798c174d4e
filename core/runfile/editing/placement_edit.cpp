#include "core/runfile/editing/placement_edit.h"

#include "core/runfile/yaml/yaml_edit.h"

namespace paceline {
namespace {

class PlacementEdit {
public:
    explicit PlacementEdit(const PlannedRun& run)
        : run_(run), plan_(run.plan), stages_(plan_.placement.stages),
          nodes_(static_cast<int>(plan_.model.nodes.size())) {
        for (int node = 0; node < nodes_; ++node) {
            const auto stage = static_cast<size_t>(plan_.placement.stageOf[static_cast<size_t>(node)]);
            firsts_.resize(stage + 1, node);
            if (const Members& holders = plan_.placement.holders[static_cast<size_t>(node)];
                holders != stages_[stage]) {
                apart_[node] = holders;
            }
        }
    }

    void moveBoundary(int stage, int node) {
        const auto count = static_cast<int>(firsts_.size());
        node = std::clamp(node, stage, nodes_ - (count - stage));
        for (int other = 1; other < count; ++other) {
            int& first = firsts_[static_cast<size_t>(other)];
            const int nearest = node + other - stage;
            first = other < stage ? std::min(first, nearest) : other > stage ? std::max(first, nearest) : node;
        }
    }

    void moveLayer(int node, int member) {
        const int from = stageOf(node);
        const auto holds = [&](int stage) {
            return stage >= 0 && std::cmp_less(stage, stages_.size()) &&
                   std::ranges::binary_search(stages_[static_cast<size_t>(stage)], member);
        };
        apart_.erase(node);
        // Of two stages equally far away, the one whose boundary is nearer.
        const int ahead = node - firsts_[static_cast<size_t>(from)] > lastOf(from) - node ? 1 : -1;
        for (int distance = 1; !plan_.spec.stages.empty() && !holds(from) && std::cmp_less(distance, stages_.size());
             ++distance) {
            for (const int to : {from + ahead * distance, from - ahead * distance}) {
                if (holds(to)) {
                    to > from ? moveBoundary(to, node) : moveBoundary(to + 1, node + 1);
                    return;
                }
            }
        }
        if (stages_[static_cast<size_t>(from)] != Members{member}) {
            apart_[node] = {member};
        }
    }

    [[nodiscard]] QString writtenInto(QString text) const {
        const bool byStage = !plan_.spec.stages.empty();
        YamlNode rules;
        rules.kind = YamlNode::Kind::Map;
        for (int node = 0; node < nodes_; ++node) {
            const int stage = stageOf(node);
            const QString key = QString::fromStdString(keyOf(node));
            if (byStage &&
                ((stage > 0 && stageOf(node - 1) != stage) || (node + 1 < nodes_ && stageOf(node + 1) != stage))) {
                rules.set({key, "stage"}, number(stage));
            }
            const bool atEdge = node == 0 || node + 1 == nodes_ || holdersOf(node - 1) != holdersOf(node) ||
                                holdersOf(node + 1) != holdersOf(node);
            if (apart_.contains(node) || (!byStage && atEdge)) {
                const Members& holders = holdersOf(node);
                rules.set({key, holders.size() > 1 ? "split" : "device"},
                          holders.size() > 1 ? list(holders) : device(holders[0]));
            }
        }
        // The rules that are replaced may be what set the stages' number and their devices.
        if (byStage && !plan_.spec.rules.empty()) {
            text = withValue(text, {"model_parallel", "pipeline_config", "num_stages"}, number(std::ssize(stages_)));
        }
        if (byStage &&
            std::ranges::any_of(plan_.spec.rules, [](const LayerRule& rule) { return !rule.devices.empty(); })) {
            Members heads;
            std::ranges::for_each(stages_, [&](const Members& stage) { heads.push_back(stage.front()); });
            text = withValue(text, {"model_parallel", "pipeline_config", "stage_devices"}, list(heads));
        }
        return withValue(text, {"model_parallel", "layer_placement"}, rules);
    }

private:
    [[nodiscard]] int stageOf(int node) const {
        return static_cast<int>(std::ranges::upper_bound(firsts_, node) - firsts_.begin()) - 1;
    }
    [[nodiscard]] int lastOf(int stage) const {
        return (std::cmp_less(stage + 1, firsts_.size()) ? firsts_[static_cast<size_t>(stage) + 1] : nodes_) - 1;
    }
    [[nodiscard]] const Members& holdersOf(int node) const {
        return apart_.contains(node) ? apart_.at(node) : stages_[static_cast<size_t>(stageOf(node))];
    }
    [[nodiscard]] std::string keyOf(int node) const {
        const PlanNode& own = plan_.model.nodes[static_cast<size_t>(node)];
        return std::ranges::count(own.keys, own.name) > 0 ? own.name : own.keys.back();
    }

    static YamlNode number(qint64 value) { return YamlNode::scalar(QString::number(value)); }
    [[nodiscard]] YamlNode device(int member) const {
        return YamlNode::scalar(deviceKey(run_.ranks, run_.rankOf(member)));
    }
    [[nodiscard]] YamlNode list(const Members& members) const {
        YamlNode devices;
        devices.kind = YamlNode::Kind::List;
        std::ranges::for_each(members, [&](int member) { devices.children.push_back(device(member)); });
        return devices;
    }

    const PlannedRun& run_;
    const ExecutionPlan& plan_;
    const std::vector<Members>& stages_;
    int nodes_;
    std::vector<int> firsts_;      ///< Each stage's first node.
    std::map<int, Members> apart_; ///< Nodes whose holders are not their stage's.
};

} // namespace

QString withStageAt(const QString& text, const PlannedRun& run, int stage, int node) {
    PlacementEdit edit(run);
    edit.moveBoundary(stage, node);
    return edit.writtenInto(text);
}

QString withLayerOn(const QString& text, const PlannedRun& run, int node, int member) {
    PlacementEdit edit(run);
    edit.moveLayer(node, member);
    return edit.writtenInto(text);
}

} // namespace paceline
