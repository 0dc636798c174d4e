#include "core/export/plan_json.h"

#include "core/recording/plan_record.h"

#include <cmath>

namespace paceline {
namespace {

constexpr std::array<const char*, 6> opNames = {"", "", "send", "receive", "all_reduce", "all_gather"};

class PlanWriter {
public:
    PlanWriter(const PlannedRun& run, std::ostream& out) : run_(run), plan_(run.plan), out_(out) {
        for (size_t replica = 0; replica < plan_.spec.replicas.size(); ++replica) {
            int member = 0;
            std::ranges::for_each(plan_.spec.replicas[replica], [&](int rank) { places_[rank] = {replica, member++}; });
        }
    }

    void write() {
        const PlanForecast& forecast = run_.forecast;
        const double seconds = run_.measured ? forecast.stepSeconds : NAN;
        std::vector<JsonText> warnings;
        for (const Message& warning : forecast.warnings(plan_)) {
            warnings.push_back(JsonText().add("code", warning.code).add("message", warning.english()));
        }
        const std::string head =
            planSummary(plan_, forecast, run_.measured)
                .add("measured", run_.measured)
                .add("predicted_samples_per_second", static_cast<double>(run_.globalBatch) / seconds)
                .add("global_batch", run_.globalBatch)
                .add("micro_batch_size", plan_.spec.microSamples)
                .add("runs_per_step", plan_.spec.pieces)
                .add("warnings", warnings)
                .add("device_mapping", deviceMapping())
                .str();
        out_ << std::string_view(head).substr(0, head.size() - 1) << ",\n\"execution_order\":";
        writeList(
            plan_.levels(),
            [this](const std::vector<int>& level) {
                writeList(level, [this](int node) { out_ << JsonText::quoted(nameOf(node)); }, ",");
            },
            ",");
        out_ << ",\n\"partitions\":";
        writeList(places_, [this](const auto& place) { out_ << partition(place.first).str(); }, ",\n");
        out_ << ",\n\"comm_schedule\":";
        writeList(places_, [this](const auto& place) { writeSchedule(place.first); }, ",\n");
        out_ << "}\n";
    }

private:
    template <typename Items, typename Write>
    void writeList(const Items& items, const Write& writeItem, const char* between) {
        out_ << '[';
        for (auto item = items.begin(); item != items.end(); ++item) {
            out_ << (item == items.begin() ? "" : between);
            writeItem(*item);
        }
        out_ << ']';
    }

    [[nodiscard]] const std::string& nameOf(int node) const {
        return plan_.model.nodes[static_cast<size_t>(node)].name;
    }
    [[nodiscard]] int rankAt(size_t replica, int member) const {
        return plan_.spec.replicas[replica][static_cast<size_t>(member)];
    }
    [[nodiscard]] std::vector<int> ranksOf(size_t replica, Members members) const {
        std::ranges::for_each(members, [&](int& member) { member = rankAt(replica, member); });
        return members;
    }
    [[nodiscard]] std::vector<int> holdingTheSame(int member) const {
        std::vector<int> ranks;
        std::ranges::for_each(plan_.spec.replicas,
                              [&](const auto& modelGroup) { ranks.push_back(modelGroup[size_t(member)]); });
        return ranks;
    }

    [[nodiscard]] JsonText deviceMapping() const {
        std::vector<JsonText> nodes;
        for (size_t index = 0; index < plan_.model.nodes.size(); ++index) {
            const PlanNode& node = plan_.model.nodes[index];
            const std::string split = splitName(plan_, index);
            nodes.push_back(JsonText()
                                .add("name", node.name)
                                .add("type", node.type)
                                .add("stage", plan_.placement.stageOf[index])
                                .add("ranks", ranksOf(0, plan_.placement.holders[index]))
                                .add("split", split.empty() ? "none" : split)
                                .add("shape", node.shape)
                                .add("parameters", node.trainedValues()));
        }
        std::vector<JsonText> ranks;
        ranks.reserve(places_.size());
        for (const auto& [rank, place] : places_) {
            ranks.push_back(JsonText()
                                .add("rank", rank)
                                .add("host", run_.ranks[rank].host.toStdString())
                                .add("device", run_.ranks[rank].device.toStdString())
                                .add("replica", place.first));
        }
        std::vector<JsonText> groups;
        const auto addGroup = [&](const char* kind, const std::vector<int>& members) {
            if (members.size() > 1) {
                groups.push_back(JsonText().add("kind", kind).add("ranks", members));
            }
        };
        for (size_t replica = 0; replica < plan_.spec.replicas.size(); ++replica) {
            addGroup("replica", plan_.spec.replicas[replica]);
            std::ranges::for_each(plan_.groups,
                                  [&](const Members& group) { addGroup("tensor", ranksOf(replica, group)); });
        }
        for (int member = 0; member < plan_.spec.ranksPerReplica(); ++member) {
            addGroup("data", holdingTheSame(member));
        }
        return JsonText().add("nodes", nodes).add("ranks", ranks).add("groups", groups);
    }

    [[nodiscard]] JsonText tensorOf(const Op& op) const {
        const PlanValue& value = plan_.carried(op);
        Shape shape = value.shape;
        shape.insert(shape.begin(), plan_.spec.microSamples);
        return JsonText()
            .add("tensor", nameOf(value.node))
            .add("gradient", op.backward)
            .add("shape", shape)
            .add("dtype", value.dtype);
    }

    [[nodiscard]] JsonText partition(int rank) const {
        const auto [replica, member] = places_.at(rank);
        std::vector<std::string> nodes;
        for (size_t node = 0; node < plan_.model.nodes.size(); ++node) {
            if (std::ranges::binary_search(plan_.placement.holders[node], member)) {
                nodes.push_back(plan_.model.nodes[node].name);
            }
        }
        std::vector<JsonText> inputs;
        std::vector<JsonText> outputs;
        for (const Op& op : plan_.ops[static_cast<size_t>(member)]) {
            if (op.micro == 0 && !op.backward && (op.kind == OpKind::Send || op.kind == OpKind::Receive)) {
                (op.kind == OpKind::Send ? outputs : inputs)
                    .push_back(tensorOf(op).add("peer", rankAt(replica, op.peer)));
            }
        }
        const MemberForecast& own = run_.forecast.members[static_cast<size_t>(member)];
        return JsonText()
            .add("rank", rank)
            .add("nodes", nodes)
            .add("inputs", inputs)
            .add("outputs", outputs)
            .add("parameters", own.parameters)
            .add("predicted_idle_share", own.idleShare)
            .add("memory_bytes", JsonText()
                                     .add("weights", std::llround(own.weightBytes))
                                     .add("optimizer", std::llround(own.optimizerBytes))
                                     .add("gradients_and_averaging", std::llround(own.workingBytes))
                                     .add("activations", std::llround(own.activationBytes))
                                     .add("total", std::llround(own.bytes()))
                                     .add("available", own.roomBytes > 0 ? std::round(own.roomBytes) : NAN));
    }

    /// The sums that follow the passes, in the order of Replica::finishGradients().
    [[nodiscard]] std::vector<JsonText> closingOf(size_t replica, int member) const {
        std::vector<JsonText> sums;
        const auto add = [&](const std::string& tensor, int64_t values, const char* dtype,
                             const std::vector<int>& group) {
            if (group.size() > 1) {
                sums.push_back(JsonText()
                                   .add("op", "all_reduce")
                                   .add("tensor", tensor)
                                   .add("shape", Shape{values})
                                   .add("dtype", dtype)
                                   .add("group", group));
            }
        };
        const std::vector<int>& modelGroup = plan_.spec.replicas[replica];
        add("loss_weight", 3, "F32", modelGroup);
        if (plan_.spec.averagesEachStep) {
            add("gradients", run_.forecast.members[static_cast<size_t>(member)].parameters, "F32",
                holdingTheSame(member));
        }
        for (const ShardSpec& shardSpec : plan_.shardSpecs) {
            if (shardSpec.tied && plan_.placeIn(shardSpec.group, member) >= 0) {
                add(shardSpec.tensor.name, shardSpec.tensor.values, "F32",
                    ranksOf(replica, plan_.group(shardSpec.group)));
            }
        }
        add("gradient_norm", 1, "F64", modelGroup);
        return sums;
    }

    void writeSchedule(int rank) {
        const auto [replica, member] = places_.at(rank);
        std::map<std::tuple<int, bool, OpKind, int>, std::string> known;
        std::string text = "{\"rank\":" + std::to_string(rank) + ",\"ops\":[";
        for (const Op& op : plan_.ops[static_cast<size_t>(member)]) {
            if (op.kind < OpKind::Send) {
                continue;
            }
            std::string& fields = known[{op.unit, op.backward, op.kind, op.peer}];
            if (fields.empty()) {
                JsonText entry = tensorOf(op).add("op", opNames.at(static_cast<size_t>(op.kind)));
                fields = (op.kind < OpKind::AllReduce ? entry.add("peer", rankAt(replica, op.peer))
                                                      : entry.add("group", ranksOf(replica, plan_.group(op.peer))))
                             .str();
                fields.back() = ',';
            }
            text.append(fields).append("\"micro_batch\":").append(std::to_string(op.micro)).append("},");
        }
        std::ranges::for_each(closingOf(replica, member),
                              [&](const JsonText& sum) { text.append(sum.str()).append(","); });
        out_ << std::string_view(text).substr(0, text.size() - (text.back() == ',' ? 1 : 0)) << "]}";
    }

    const PlannedRun& run_;
    const ExecutionPlan& plan_;
    std::ostream& out_;
    std::map<int, std::pair<size_t, int>> places_; ///< Each rank's replica and member.
};

} // namespace

void writePlanJson(const PlannedRun& run, std::ostream& out) {
    PlanWriter(run, out).write();
}

std::string splitName(const ExecutionPlan& plan, size_t node) {
    constexpr std::array<const char*, 4> names = {"copied", "column", "row", "heads"};
    return plan.placement.holders[node].size() > 1 ? names.at(static_cast<size_t>(plan.splits[node])) : "";
}

} // namespace paceline
