// The part of Trainer that starts an attempt. It checks that the ranks have the same data and model, and loads the
// checkpoint or the weights to start from.

#include "core/engine/checkpoint/schema.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/loop/trainer.h"
#include "core/engine/pipeline/shards.h"
#include "core/engine/serialization/weights_reader.h"

namespace paceline {
namespace {

int64_t totalTensorBytes(const NamedTensors& tensors) {
    int64_t bytes = 0;
    for (const auto& [name, tensor] : tensors) {
        bytes += static_cast<int64_t>(tensor.nbytes());
    }
    return bytes;
}

} // namespace

void Trainer::startFirstGeneration() {
    checkData();
    checkSchema(workload_.wholeState(), spec_, controlGroup_);
    loadInitialState();
    if (everValidates() && !isValidationDue()) {
        validator().tryOneBatch();
        // No rank may count as having begun, or start its clock, while another's batch may still fail.
        waitForAllRanks();
    }
    if (spec_.patience && !everValidates() && isLeader()) {
        recorder_.event(
            WarningEvent{.message = message("needs_validation",
                                            "There is no validation data, so training.patience has no effect.")});
    }
    recordWorkloadNotes();
    history_.holdsModel = true;
    recordReady();
}

void Trainer::checkData() {
    const std::string leaderSamples = broadcastFromLeader(workload_.describeSamples());
    const int leaderRank = spec_.isModelParallel() ? spec_.parallel.replicas.front().front() : 0;
    workload_.checkSamples(leaderSamples, leaderRank);

    const std::string summary = dataSummary(workload_);
    if (modelGroup_.isModelParallel() && firstRankToDiffer(summary, modelGroup_.controlGroup())) {
        throw Failure(message("data_differs", "The ranks of its replica have different data. Correct the hosts' "
                                              "data_root, or leave it out to have the data copied."));
    }
    if (const std::optional<int> differingRank = firstRankToDiffer(summary, controlGroup_)) {
        throw RankFailure(*differingRank,
                          message("data_differs", "This rank's data differs from rank 0's. Correct the host's "
                                                  "data_root, or leave it out to have the data copied."));
    }
}

void Trainer::loadInitialState() {
    const StartSpec& start = spec_.start;
    bool mustValidate = !start.isValidated;
    if (start.checkpoint) {
        const Checkpoints::Point saved = checkpoints().restore(*start.checkpoint);
        replica_.startAt(saved.progress);
        // A Python workload's validation may change its model or its state. If the checkpoint was saved before that,
        // the validation runs again for those changes, although its metrics have been recorded.
        if (saved.precedesValidation && workload_.runsUserCode()) {
            mustValidate = true;
        }
    } else {
        loadInitialWeights();
    }
    const bool resumesFromArtifact = !start.checkpoint && start.step > 0;
    if (resumesFromArtifact) {
        resumeAtArtifactPosition();
    }
    policy_->onWeightsReplaced();

    // Counting the step before as the last that was saved or validated makes that work due at this step.
    const int64_t step = position().step;
    history_.savedStep = resumesFromArtifact ? step - 1 : step;
    history_.evaluatedStep = mustValidate && step != 0 ? step - 1 : step;
    history_.best = start.best;
    history_.validationsSinceBest = start.validationsSinceBest;
    previouslyRecordedValidation_ = start.isValidated ? step : -1;
    reconciledStep_ = step;
}

void Trainer::loadInitialWeights() {
    const NamedTensors state = workload_.state();
    if (spec_.start.weights) {
        const std::filesystem::path& file = *spec_.start.weights;
        NamedTensors weights = readWeights(file);
        addFrozenTensors(weights, "", readWeightsMetadata(file), file, workload_);
        weights = matchWeights(std::move(weights), workload_.wholeState(), file);
        copyTensors(state, shardForThisMember(modelGroup_, std::move(weights)));
    }
    // Replicas that were seeded alike are usually equal already, and then nothing is sent.
    if (firstRankToDiffer(checksumOf(state), controlGroup_)) {
        for (const auto& [name, tensor] : stateWithoutCommonFrozen(workload_, replica_.tracked(), controlGroup_)) {
            tensor.copy_(controlGroup_.broadcast(0, tensor));
        }
    }
}

/// If the artifact doesn't record its position in the data, this works it out from the step.
void Trainer::resumeAtArtifactPosition() {
    const StartSpec& start = spec_.start;
    Position reached = start.position.value_or(Position());
    while (reached.step < start.step) {
        reached = replica_.length().after(reached);
    }
    replica_.startAt({.position = reached, .trainSeconds = start.trainSeconds});
    checkpoints().seedForResume(start.step);
}

/// It counts the whole model's values, also where this rank holds only some of them.
int64_t Trainer::trainableValueCount() const {
    if (!modelGroup_.isModelParallel()) {
        return replica_.gradients().flat().numel();
    }
    int64_t count = 0;
    for (const ShardSpec& shardSpec : modelGroup_.plan().shardSpecs) {
        if (shardSpec.tensor.trained) {
            count += shardSpec.tensor.values;
        }
    }
    return count;
}

void Trainer::recordReady() {
    const StepLog::Progress& start = replica_.log().progress();
    const int64_t heldBytes = totalTensorBytes(workload_.state()) + totalTensorBytes(replica_.optimizer().state());
    RunLength expected = replica_.length();
    expected.datasetSamples = workload_.size(Split::Train);
    recorder_.event(ReadyEvent{.step = start.position.step,
                               .samples = start.position.samples,
                               .trainSeconds = start.trainSeconds,
                               .epoch = start.position.epoch,
                               .ownSamples = start.ownSamples,
                               .totalSteps = replica_.plannedSteps(),
                               .stepsPerEpoch = expected.stepsPerEpoch(),
                               .epochSamples = expected.epochSamples(),
                               .parameters = trainableValueCount(),
                               .heldBytes = heldBytes,
                               .buckets = static_cast<int64_t>(replica_.gradients().bucketCount()),
                               .threads = at::get_num_threads(),
                               .modelSchemaHash = schemaHash(workload_.wholeState())});
}

} // namespace paceline
