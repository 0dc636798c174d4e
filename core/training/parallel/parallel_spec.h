#pragma once

// The settings under model_parallel, and how they divide a run's ranks. It needs no model.

#include "core/base/fields.h"
#include "core/base/message.h"

#include <cstdint>
#include <optional>

namespace paceline {

/// The ranks of one replica are its team, and a member is a place in it. These are ascending.
using Members = std::vector<int>;

enum class Schedule : uint8_t { OneForwardOneBackward, GPipe, Interleaved };
constexpr auto spellings(Schedule /*tag*/) {
    return std::array{"1f1b", "gpipe", "interleaved"};
}

enum class SplitDim : uint8_t { Auto, Column, Row };
constexpr auto spellings(SplitDim /*tag*/) {
    return std::array{"auto", "column", "row"};
}

/// A Failure that a setting is to blame for.
class PlanFailure : public Failure {
public:
    /// `setting` is below model_parallel.
    PlanFailure(const std::string& setting, Message reason)
        : Failure(std::move(reason)), key(setting.empty() ? "model_parallel" : "model_parallel." + setting) {}

    /// The reason after the key, for where the run file isn't at hand.
    [[nodiscard]] Message located() const { return Message{reason().code, "%1: %2", {key}}.arg(reason()); }

    std::string key;
};

/// An entry of layer_placement.
struct LayerRule {
    std::string layer;
    std::optional<int> stage = {};
    std::vector<int> devices = {}; ///< One for `device`, several for `split`.

    [[nodiscard]] std::string key() const { return "layer_placement." + layer; }

    static void fields(auto& self, auto& field) {
        field("layer", self.layer);
        field("stage", self.stage);
        field("devices", self.devices);
    }
};

/// As the run file has it, with ranks for the devices that it names.
struct ParallelRequest {
    std::optional<int> stages = {};
    Schedule schedule = Schedule::OneForwardOneBackward;
    std::optional<int64_t> microBatches = {};
    std::optional<int64_t> microBatchSize = {};
    std::vector<int> stageDevices = {};
    std::optional<int> tensorRanks = {};
    std::vector<int> tensorDevices = {};
    SplitDim splitDim = SplitDim::Auto;
    std::vector<LayerRule> rules = {};
    bool placesAll = false; ///< layer_placement is just `auto`.
};

/// A request fitted to the ranks and the batch. Devices are members.
struct ParallelSpec {
    std::vector<std::vector<int>> replicas; ///< Each one's ranks, by member.
    std::vector<Members> stages;            ///< Empty if they follow from the rules' devices.
    bool orderIsFree = false;               ///< No setting ties a stage to a device.
    int lanes = 1;                          ///< Stage s takes turns with s + lanes, s + 2 lanes and so on.
    Schedule schedule = Schedule::OneForwardOneBackward;
    SplitDim splitDim = SplitDim::Auto;
    std::vector<LayerRule> rules;

    int64_t pieces = 1; ///< How often a step runs the plan.
    int64_t microBatches = 1;
    int64_t microSamples = 1;                 ///< In the largest micro-batch, while the replicas have equal shares.
    int64_t fewestSamples = 1;                ///< In a micro-batch of a ragged piece, if the piece has that many.
    std::optional<int64_t> largestPiece = {}; ///< The samples that one run of the plan may take.

    /// Memory for each byte of trained weights, beside the weights: the optimiser's, and gradients and averages.
    int optimizerCopies = 0;
    int workingCopies = 1;
    bool averagesEachStep = true;

    /// A ragged piece may have fewer than the plan.
    [[nodiscard]] std::vector<int64_t> microBatchesOf(int64_t piece) const;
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
        field("pieces", self.pieces);
        field("micro_batches", self.microBatches);
        field("micro_samples", self.microSamples);
        field("fewest_samples", self.fewestSamples);
        field("largest_piece", self.largestPiece);
        field("optimizer_copies", self.optimizerCopies);
        field("working_copies", self.workingCopies);
        field("averages_each_step", self.averagesEachStep);
    }
};

/// Divides the ranks into replicas, and a replica into stages. The devices that are named make up the first replica,
/// and the others follow in rank order. Throws a PlanFailure.
ParallelSpec arrangeRanks(ParallelRequest request, int ranks);

/// Cuts a replica's batch into at least `pieces` pieces of at most `largest` samples, and those into micro-batches.
/// Throws a PlanFailure.
void cutBatch(ParallelSpec& spec, const ParallelRequest& request, int64_t batch, int64_t pieces,
              std::optional<int64_t> largest);

} // namespace paceline
