// The part of Checkpoints that restores. It runs no collectives: each rank maps the file, and copies what it needs.

#include "core/engine/checkpoint/checkpoint_layout.h"
#include "core/engine/checkpoint/checkpoints.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/common/device.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/pipeline/shards.h"
#include "core/engine/serialization/step_counts.h"

#include <charconv>

namespace paceline {
namespace {

/// Returns 0 if the key is missing, as it may be in the checkpoints of an earlier release.
template <typename Number = int64_t>
Number checkpointNumber(const TensorMetadata& metadata, const char* key) {
    Number value = 0;
    if (const auto found = metadata.find(key); found != metadata.end()) {
        const std::string& text = found->second;
        std::from_chars(text.data(), text.data() + text.size(), value);
    }
    return value;
}

Checkpoints::Point readCheckpointPoint(const TensorMetadata& metadata) {
    Checkpoints::Point point;
    point.progress.position = {.step = checkpointNumber(metadata, checkpoint_keys::step),
                               .epoch = checkpointNumber(metadata, checkpoint_keys::epoch),
                               .cursor = checkpointNumber(metadata, checkpoint_keys::cursor),
                               .samples = checkpointNumber(metadata, checkpoint_keys::samples)};
    point.progress.trainSeconds = checkpointNumber<double>(metadata, checkpoint_keys::trainSeconds);
    point.precedesValidation = checkpointNumber(metadata, checkpoint_keys::precedesValidation) != 0;
    return point;
}

/// The names of the whole model's parameters, in the model's order, also where this rank holds only some of them.
std::vector<std::string> wholeModelOrder(const Replica& replica) {
    std::vector<std::string> names;
    if (replica.modelGroup().isModelParallel()) {
        for (const ShardSpec& shardSpec : replica.modelGroup().plan().shardSpecs) {
            names.push_back(shardSpec.tensor.name);
        }
    } else {
        for (const Parameter& parameter : replica.tracked().all()) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

} // namespace

Checkpoints::Point Checkpoints::restore(const std::filesystem::path& path) const {
    TensorFile file = readTensorFile(path);
    addFrozenTensors(file.tensors, checkpoint_names::model, file.metadata, path, replica_.workload());
    checkModelAndData(path, file);

    NamedTensors saved = shardForThisMember(replica_.modelGroup(), std::move(file.tensors));
    copyTensors(replica_.workload().state(), saved, checkpoint_names::model);
    restoreTrackedParameters(saved);
    adoptFrozenFile(file.metadata);
    copyTensors(replica_.optimizer().state(), saved, checkpoint_names::optimizer);
    policy_.restoreSharedState(underPrefix(checkpoint_names::averaging, saved));

    Point point = readCheckpointPoint(file.metadata);
    const int64_t step = point.progress.position.step;
    seedForResume(step);
    // With another number of replicas, no rank continues a saved one. All keep the means that were restored above.
    const bool hasSameReplicas = checkpointNumber(file.metadata, checkpoint_keys::replicas) == controlGroup_.size();
    if (hasSameReplicas) {
        point.progress.ownSamples = restoreLocalState(saved);
    }
    restoreExtraState(saved, step, hasSameReplicas ? controlGroup_.rank() : -1);
    return point;
}

void Checkpoints::adoptFrozenFile(const TensorMetadata& metadata) const {
    const std::optional<std::string> file = frozenFileNamedIn(metadata);
    if (file && spec_.checkpoints.frozenWeights == FrozenWeights::Store) {
        frozen_ = {.checksums = parseChecksumLines(metadata.at(frozenTensorsKey)), .file = *file};
    }
}

void Checkpoints::seedForResume(int64_t step) const {
    constexpr int rankBits = 16;
    seedRandom(at::Device(spec_.device), spec_.seed + static_cast<uint64_t>((step << rankBits) + spec_.rank + 1));
}

void Checkpoints::checkModelAndData(const std::filesystem::path& path, TensorFile& file) const {
    const Workload& workload = replica_.workload();
    if (file.metadata[checkpoint_keys::schemaHash] != schemaHash(workload.wholeState())) {
        const std::string savedSchema = schemaText(underPrefix(checkpoint_names::model, file.tensors));
        throw Failure(message("schema_mismatch", "%1 holds another model. These tensors differ (checkpoint -> model): "
                                                 "%2. Restore the model, resume with --keep-code, or start a new run.")
                          .arg(path.string())
                          .arg(schemaDifference(savedSchema, schemaText(workload.wholeState()))));
    }
    const int64_t samples = workload.size(Split::Train);
    if (checkpointNumber(file.metadata, checkpoint_keys::datasetSamples) != samples &&
        !spec_.start.acceptsChangedData) {
        throw Failure(message("data_changed", "The run trained on %1 samples, but there are now %2. Put the data back, "
                                              "or resume with --accept-changed-data.")
                          .arg(file.metadata[checkpoint_keys::datasetSamples])
                          .arg(samples));
    }
}

void Checkpoints::restoreTrackedParameters(NamedTensors& saved) const {
    const std::vector<Parameter>& parameters = replica_.tracked().all();
    std::vector<size_t> unfrozen;
    for (size_t index = 0; index < parameters.size(); ++index) {
        if (saved.contains(checkpoint_names::unfrozen(parameters[index]))) {
            unfrozen.push_back(index);
        }
    }
    replica_.track(unfrozen);
    policy_.onTrackedParametersChanged();
    alignStepCounts(saved, wholeModelOrder(replica_), replica_.tracked());

    // Compression's residual covers the tracked parameters, so it is of no use once the code has frozen other ones.
    const std::string prefix = checkpoint_names::replica(static_cast<size_t>(controlGroup_.rank()));
    for (const auto& [name, tensor] : withPrefix(prefix, localTensors())) {
        if (name.ends_with("_residual") && saved.contains(name) && saved.at(name).sizes() != tensor.sizes()) {
            saved.erase(name);
        }
    }
}

int64_t Checkpoints::restoreLocalState(const NamedTensors& saved) const {
    const std::string prefix = checkpoint_names::replica(static_cast<size_t>(controlGroup_.rank()));
    copyTensors(localTensors(), saved, prefix);
    const auto trainedSamples = saved.at(prefix + checkpoint_names::trainedSamples).item<int64_t>();
    // The generator's state is missing if the replica ran on another type of device.
    const at::Device device(spec_.device);
    const auto generatorState = saved.find(prefix + checkpoint_names::generatorState(device.type()));
    if (generatorState != saved.end()) {
        setRandomState(device, generatorState->second);
    }
    return trainedSamples;
}

void Checkpoints::restoreExtraState(const NamedTensors& saved, int64_t step, int ownIndex) const {
    std::vector<ExtraState> states;
    std::vector<double> trainedSamples;
    while (true) {
        const std::string prefix = checkpoint_names::replica(states.size());
        const auto pickle = saved.find(prefix + checkpoint_names::pickle);
        if (pickle == saved.end()) {
            break;
        }
        const Tensor& bytes = pickle->second;
        states.push_back({.pickle = std::string(static_cast<const char*>(bytes.const_data_ptr()), bytes.nbytes()),
                          .tensors = underPrefix(prefix + checkpoint_names::pickleTensors, saved)});
        trainedSamples.push_back(saved.at(prefix + checkpoint_names::trainedSamples).item<double>());
    }
    replica_.workload().restoreExtraState(states, trainedSamples, step, ownIndex);
}

} // namespace paceline
