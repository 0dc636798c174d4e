#include "core/export/plan_json.h"

#include "core/base/json_text.h"
#include "core/recording/plan_record.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace paceline {
namespace {

/// The name of an op that communicates. A plan has no reduce-scatter, broadcast or barrier, as no split needs one.
const char* communicationOpName(OpKind kind) {
    switch (kind) {
    case OpKind::Send:
        return "send";
    case OpKind::Receive:
        return "receive";
    case OpKind::AllReduce:
        return "all_reduce";
    case OpKind::AllGather:
        return "all_gather";
    case OpKind::Compute:
    case OpKind::Local:
        break;
    }
    return "";
}

bool isPointToPointOp(const Op& op) {
    return op.kind == OpKind::Send || op.kind == OpKind::Receive;
}

/// The text of an object without its closing brace, so that more members can follow.
std::string unclosedObjectText(const JsonText& object) {
    std::string text = object.str();
    text.pop_back();
    return text;
}

/// Writes a plan as JSON. The plan speaks of members, which are positions within a replica, but the JSON speaks of
/// ranks.
class PlanJsonWriter {
public:
    PlanJsonWriter(const PlannedRun& run, std::ostream& out) : run_(run), plan_(run.plan), out_(out) {
        for (size_t replica = 0; replica < plan_.spec.replicas.size(); ++replica) {
            for (int member = 0; member < std::ssize(plan_.spec.replicas[replica]); ++member) {
                positions_[rankAt(replica, member)] = {.replica = replica, .member = member};
            }
        }
    }

    void write() {
        const auto writeNodeName = [this](int node) { out_ << JsonText::quoted(nodeName(node)); };
        const auto writeLevel = [&](const std::vector<int>& nodes) { writeList(nodes, writeNodeName, ","); };
        const auto writePartition = [this](int rank) { out_ << partition(rank).str(); };
        const auto writeSchedule = [this](int rank) { out_ << communicationSchedule(rank); };

        out_ << unclosedObjectText(overview());
        out_ << ",\n\"execution_order\":";
        writeList(plan_.levels(), writeLevel, ",");
        out_ << ",\n\"partitions\":";
        writeList(std::views::keys(positions_), writePartition, ",\n");
        out_ << ",\n\"comm_schedule\":";
        writeList(std::views::keys(positions_), writeSchedule, ",\n");
        out_ << "}\n";
    }

private:
    /// Where a rank stands in the plan.
    struct Position {
        size_t replica = 0;
        int member = 0;
    };

    template <typename Items, typename WriteItem>
    void writeList(const Items& items, const WriteItem& writeItem, const char* separator) {
        out_ << '[';
        const char* beforeItem = "";
        for (const auto& item : items) {
            out_ << beforeItem;
            writeItem(item);
            beforeItem = separator;
        }
        out_ << ']';
    }

    [[nodiscard]] const std::string& nodeName(int node) const {
        return plan_.model.nodes[static_cast<size_t>(node)].name;
    }

    [[nodiscard]] int rankAt(size_t replica, int member) const {
        return plan_.spec.replicas[replica][static_cast<size_t>(member)];
    }

    [[nodiscard]] std::vector<int> ranksAt(size_t replica, const Members& members) const {
        std::vector<int> ranks;
        ranks.reserve(members.size());
        for (const int member : members) {
            ranks.push_back(rankAt(replica, member));
        }
        return ranks;
    }

    /// The ranks that hold the same part of the model, one in each replica.
    [[nodiscard]] std::vector<int> dataParallelGroup(int member) const {
        std::vector<int> ranks;
        ranks.reserve(plan_.spec.replicas.size());
        for (size_t replica = 0; replica < plan_.spec.replicas.size(); ++replica) {
            ranks.push_back(rankAt(replica, member));
        }
        return ranks;
    }

    /// All members of the output but its three long lists. JsonText writes a NaN as null.
    [[nodiscard]] JsonText overview() const {
        const PlannedEvent summary = plannedEvent(plan_, run_.forecast, run_.measured);
        const double stepSeconds = summary.predictedStepSeconds.value_or(NAN);
        std::vector<JsonText> warnings;
        for (const Message& warning : run_.forecast.warnings(plan_)) {
            warnings.push_back(JsonText().add("code", warning.code).add("message", warning.english()));
        }
        const JsonText deviceMapping =
            JsonText().add("nodes", nodeEntries()).add("ranks", rankEntries()).add("groups", groupEntries());
        return JsonText()
            .add("stages", summary.stages)
            .add("micro_batches", summary.microBatches)
            .add("predicted_step_seconds", stepSeconds)
            .add("predicted_idle_share", summary.predictedIdleShare)
            .add("measured", run_.measured)
            .add("predicted_samples_per_second", static_cast<double>(run_.globalBatch) / stepSeconds)
            .add("global_batch", run_.globalBatch)
            .add("micro_batch_size", plan_.spec.microBatchSamples)
            .add("runs_per_step", plan_.spec.chunksPerStep)
            .add("warnings", warnings)
            .add("device_mapping", deviceMapping);
    }

    /// Each layer, with the ranks that hold it in the first replica.
    [[nodiscard]] std::vector<JsonText> nodeEntries() const {
        std::vector<JsonText> entries;
        for (size_t index = 0; index < plan_.model.nodes.size(); ++index) {
            const PlanNode& node = plan_.model.nodes[index];
            const std::string split = splitName(plan_, index);
            entries.push_back(JsonText()
                                  .add("name", node.name)
                                  .add("type", node.type)
                                  .add("stage", plan_.placement.stageOf[index])
                                  .add("ranks", ranksAt(0, plan_.placement.holders[index]))
                                  .add("split", split.empty() ? "none" : split)
                                  .add("shape", node.shape)
                                  .add("parameters", node.trainedValues()));
        }
        return entries;
    }

    [[nodiscard]] std::vector<JsonText> rankEntries() const {
        std::vector<JsonText> entries;
        entries.reserve(positions_.size());
        for (const auto& [rank, position] : positions_) {
            entries.push_back(JsonText()
                                  .add("rank", rank)
                                  .add("host", run_.ranks[rank].host.toStdString())
                                  .add("device", run_.ranks[rank].device.toStdString())
                                  .add("replica", position.replica));
        }
        return entries;
    }

    /// The process groups. A group of one rank needs no communication, and is left out.
    [[nodiscard]] std::vector<JsonText> groupEntries() const {
        std::vector<JsonText> entries;
        const auto addGroup = [&](const char* kind, const std::vector<int>& ranks) {
            if (ranks.size() > 1) {
                entries.push_back(JsonText().add("kind", kind).add("ranks", ranks));
            }
        };
        for (size_t replica = 0; replica < plan_.spec.replicas.size(); ++replica) {
            addGroup("replica", plan_.spec.replicas[replica]);
            for (const Members& group : plan_.groups) {
                addGroup("tensor", ranksAt(replica, group));
            }
        }
        for (int member = 0; member < plan_.spec.ranksPerReplica(); ++member) {
            addGroup("data", dataParallelGroup(member));
        }
        return entries;
    }

    /// Describes the tensor that an op communicates, for a full micro-batch.
    [[nodiscard]] JsonText payloadEntry(const Op& op) const {
        const PlanValue& value = plan_.payloadOf(op);
        Shape shape = value.shape;
        shape.insert(shape.begin(), plan_.spec.microBatchSamples);
        return JsonText()
            .add("tensor", nodeName(value.node))
            .add("gradient", op.backward)
            .add("shape", shape)
            .add("dtype", value.dtype);
    }

    /// The tensors that a rank sends, or receives, in the forward pass of one micro-batch.
    [[nodiscard]] std::vector<JsonText> forwardTransfers(const Position& position, OpKind direction) const {
        std::vector<JsonText> entries;
        for (const Op& op : plan_.ops[static_cast<size_t>(position.member)]) {
            if (op.kind == direction && op.microBatch == 0 && !op.backward) {
                entries.push_back(payloadEntry(op).add("peer", rankAt(position.replica, op.peer)));
            }
        }
        return entries;
    }

    static JsonText memoryEntry(const MemberForecast& forecast) {
        return JsonText()
            .add("weights", std::llround(forecast.weightBytes))
            .add("optimizer", std::llround(forecast.optimizerBytes))
            .add("gradients_and_averaging", std::llround(forecast.workingBytes))
            .add("activations", std::llround(forecast.activationBytes))
            .add("total", std::llround(forecast.bytes()))
            .add("available", forecast.availableBytes > 0 ? std::round(forecast.availableBytes) : NAN);
    }

    /// A rank's part of the model: its layers, the tensors that enter and leave it, and its forecast.
    [[nodiscard]] JsonText partition(int rank) const {
        const Position& position = positions_.at(rank);
        std::vector<std::string> nodes;
        for (size_t node = 0; node < plan_.model.nodes.size(); ++node) {
            if (std::ranges::binary_search(plan_.placement.holders[node], position.member)) {
                nodes.push_back(plan_.model.nodes[node].name);
            }
        }
        const MemberForecast& forecast = run_.forecast.members[static_cast<size_t>(position.member)];
        return JsonText()
            .add("rank", rank)
            .add("nodes", nodes)
            .add("inputs", forwardTransfers(position, OpKind::Receive))
            .add("outputs", forwardTransfers(position, OpKind::Send))
            .add("parameters", forecast.parameters)
            .add("predicted_idle_share", forecast.idleShare)
            .add("memory_bytes", memoryEntry(forecast));
    }

    /// The all-reduces that end a step. They aren't in the plan's lists of ops: they follow all passes, in the same
    /// order on every rank, so they can't deadlock. They must match those of Replica::train().
    [[nodiscard]] std::vector<JsonText> closingAllReduces(const Position& position) const {
        constexpr int64_t lossWeightValues = 3;
        std::vector<JsonText> entries;
        const auto addAllReduce = [&](const std::string& tensor, int64_t values, const char* dtype,
                                      const std::vector<int>& group) {
            if (group.size() > 1) {
                entries.push_back(JsonText()
                                      .add("op", "all_reduce")
                                      .add("tensor", tensor)
                                      .add("shape", Shape{values})
                                      .add("dtype", dtype)
                                      .add("group", group));
            }
        };
        const std::vector<int>& modelParallelGroup = plan_.spec.replicas[position.replica];
        addAllReduce("loss_weight", lossWeightValues, "F32", modelParallelGroup);
        if (plan_.spec.averagesEachStep) {
            const int64_t parameters = run_.forecast.members[static_cast<size_t>(position.member)].parameters;
            addAllReduce("gradients", parameters, "F32", dataParallelGroup(position.member));
        }
        for (const ShardSpec& shard : plan_.shardSpecs) {
            if (shard.tied && plan_.indexInGroup(shard.group, position.member) >= 0) {
                addAllReduce(shard.tensor.name, shard.tensor.values, "F32",
                             ranksAt(position.replica, plan_.group(shard.group)));
            }
        }
        addAllReduce("gradient_norm", 1, "F64", modelParallelGroup);
        return entries;
    }

    /// Describes an op that communicates, except for its micro-batch.
    [[nodiscard]] JsonText communicationEntry(const Op& op, size_t replica) const {
        JsonText entry = payloadEntry(op).add("op", communicationOpName(op.kind));
        if (isPointToPointOp(op)) {
            entry.add("peer", rankAt(replica, op.peer));
        } else {
            entry.add("group", ranksAt(replica, plan_.group(op.peer)));
        }
        return entry;
    }

    /// The JSON text that lists all of a rank's communication in one step, in order.
    [[nodiscard]] std::string communicationSchedule(int rank) const {
        const Position& position = positions_.at(rank);
        // Every micro-batch repeats the same ops. What the repetitions have in common is encoded only once.
        std::map<std::tuple<int, bool, OpKind, int>, std::string> encodedOps;
        std::string text = "{\"rank\":" + std::to_string(rank) + ",\"ops\":[";
        for (const Op& op : plan_.ops[static_cast<size_t>(position.member)]) {
            if (op.kind == OpKind::Compute || op.kind == OpKind::Local) {
                continue;
            }
            std::string& encoded = encodedOps[{op.unit, op.backward, op.kind, op.peer}];
            if (encoded.empty()) {
                encoded = unclosedObjectText(communicationEntry(op, position.replica));
            }
            text.append(encoded).append(",\"micro_batch\":").append(std::to_string(op.microBatch)).append("},");
        }
        for (const JsonText& allReduce : closingAllReduces(position)) {
            text.append(allReduce.str()).append(",");
        }
        if (text.back() == ',') {
            text.pop_back();
        }
        text += "]}";
        return text;
    }

    const PlannedRun& run_;
    const ExecutionPlan& plan_;
    std::ostream& out_;
    std::map<int, Position> positions_; ///< By rank.
};

} // namespace

void writePlanJson(const PlannedRun& run, std::ostream& out) {
    PlanJsonWriter(run, out).write();
}

std::string splitName(const ExecutionPlan& plan, size_t node) {
    constexpr std::array nameByNodeSplit = {"copied", "column", "row", "heads"};
    const bool hasSeveralHolders = plan.placement.holders[node].size() > 1;
    return hasSeveralHolders ? nameByNodeSplit.at(static_cast<size_t>(plan.splits[node])) : "";
}

} // namespace paceline
