#pragma once

// The settings under `model_parallel`, and how they organise a run's ranks and batches. None of this needs the model.
//
// The ranks form one or more data-parallel replicas. Within a replica, pipeline parallelism cuts the model into stages,
// and tensor parallelism runs each stage on `tp_size` ranks. Two words recur:
//
// - A member is a rank's index within its replica. Every replica has the same layout in terms of members.
// - A lane is a position in the pipeline, which Megatron-LM calls a pipeline-parallel rank. Each stage has a lane of
//   its own, except under the interleaved schedule, where a lane runs several stages.

#include "core/base/fields.h"
#include "core/base/message.h"

#include <cstdint>
#include <optional>

namespace paceline {

/// Some members of a replica, in ascending order.
using Members = std::vector<int>;

/// The pipeline schedule. task_order.h explains each. JSON stores it as a number, so the order must not change.
enum class Schedule : uint8_t { OneForwardOneBackward, GPipe, Interleaved };
constexpr auto spellings(Schedule /*tag*/) {
    return std::array{"1f1b", "gpipe", "interleaved"};
}

/// How tensor parallelism splits linear layers. layer_splits.h explains each way. JSON stores it as a number, so the
/// order must not change.
enum class SplitDim : uint8_t { Auto, Column, Row };
constexpr auto spellings(SplitDim /*tag*/) {
    return std::array{"auto", "column", "row"};
}

/// A Failure that is caused by one of the `model_parallel` settings.
class PlanFailure : public Failure {
public:
    /// `setting` is a path below `model_parallel`, or empty for the whole section.
    PlanFailure(const std::string& setting, Message reason)
        : Failure(std::move(reason)), key(setting.empty() ? "model_parallel" : "model_parallel." + setting) {}

    /// Returns the reason with the key in front, for a caller that cannot point at the line in the run file.
    [[nodiscard]] Message located() const { return Message{reason().code, "%1: %2", {key}}.arg(reason()); }

    std::string key; ///< The setting's full path.
};

/// One entry of `layer_placement`. It ties a layer to a stage, to devices, or to both.
struct LayerRule {
    std::string layer = {}; ///< The layer's name or number.
    std::optional<int> stage = {};
    std::vector<int> devices = {}; ///< The entry's `device` gives one, and its `split` gives several.

    /// Returns the entry's path below `model_parallel`.
    [[nodiscard]] std::string key() const { return "layer_placement." + layer; }

    static void fields(auto& self, auto& field) {
        field("layer", self.layer);
        field("stage", self.stage);
        field("devices", self.devices);
    }
};

/// The `model_parallel` settings as the run file has them, except that each device is given as its rank.
struct ParallelRequest {
    std::optional<int> stages = {};
    Schedule schedule = Schedule::OneForwardOneBackward;
    std::optional<int64_t> microBatches = {};
    std::optional<int64_t> microBatchSize = {};
    std::vector<int> stageDevices = {};
    std::optional<int> tensorParallelSize = {};
    std::vector<int> tensorDevices = {};
    SplitDim splitDim = SplitDim::Auto;
    std::vector<LayerRule> rules = {};
    bool autoPlacement = false; ///< True if `layer_placement` is just `auto`.
};

/// A ParallelRequest once it has been fitted to the run's ranks and batch size. Its devices are given as members.
struct ParallelSpec {
    std::vector<std::vector<int>> replicas = {}; ///< For each replica, the rank of each member.
    /// The members of each stage. It is empty if only the rules name devices: then the stages depend on the model.
    std::vector<Members> stages = {};
    bool orderIsFree = false; ///< True if no setting ties a stage to a device, so the planner may reorder the lanes.
    int lanes = 1;            ///< Stage s runs in lane s % lanes.
    Schedule schedule = Schedule::OneForwardOneBackward;
    SplitDim splitDim = SplitDim::Auto;
    std::vector<LayerRule> rules = {};

    // A replica's batch is split into accumulation chunks, and each chunk into micro-batches. The execution plan takes
    // one chunk through the pipeline.
    int64_t chunksPerStep = 1;
    int64_t microBatches = 1;      ///< The number in a full chunk.
    int64_t microBatchSamples = 1; ///< The size of the largest micro-batch, as long as the replicas have equal shares.
    int64_t minMicroBatchSamples = 1; ///< A small chunk has fewer micro-batches, rather than smaller ones than this.
    std::optional<int64_t> maxChunkSamples = {};

    // These two estimate memory, as multiples of the size of the trained weights.
    int optimizerCopies = 0;      ///< For the optimiser's state.
    double workingCopies = 1;     ///< For the gradients, and for what averaging keeps.
    bool averagesEachStep = true; ///< False under Local SGD.

    /// Splits a chunk into micro-batches, and returns their sizes. A small chunk may have fewer than `microBatches`.
    [[nodiscard]] std::vector<int64_t> microBatchSizes(int64_t chunkSamples) const;
    [[nodiscard]] int ranksPerReplica() const {
        return replicas.empty() ? 1 : static_cast<int>(replicas.front().size());
    }

    static void fields(auto& self, auto& field) {
        field("replicas", self.replicas);
        field("stages", self.stages);
        field("order_is_free", self.orderIsFree);
        field("lanes", self.lanes);
        field("schedule", self.schedule, Stored::AsNumber);
        field("split_dim", self.splitDim, Stored::AsNumber);
        field("rules", self.rules);
        field("pieces", self.chunksPerStep);
        field("micro_batches", self.microBatches);
        field("micro_samples", self.microBatchSamples);
        field("fewest_samples", self.minMicroBatchSamples);
        field("largest_piece", self.maxChunkSamples);
        field("optimizer_copies", self.optimizerCopies);
        field("working_copies", self.workingCopies);
        field("averages_each_step", self.averagesEachStep);
    }
};

/// Groups `rankCount` ranks into replicas, and a replica's ranks into stages. The devices that the request names belong
/// to the first replica, and the other ranks follow in order. Throws a PlanFailure if the numbers don't fit.
ParallelSpec arrangeRanks(ParallelRequest request, int rankCount);

/// Fills in the chunks and micro-batches of a spec from arrangeRanks(). A replica's `batchSize` is split into at least
/// `wantedChunks` chunks of at most `maxChunkSamples`. Throws a PlanFailure if the request doesn't suit those chunks.
void planMicroBatches(ParallelSpec& spec, const ParallelRequest& request, int64_t batchSize, int64_t wantedChunks,
                      std::optional<int64_t> maxChunkSamples);

} // namespace paceline
