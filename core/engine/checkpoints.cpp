#include "core/engine/checkpoints.h"

#include "core/artifact/checkpoint_format.h"
#include "core/base/json_text.h"
#include "core/engine/device.h"
#include "core/engine/replicas.h"
#include "core/engine/tensor_file.h"

#include <charconv>

namespace paceline {
namespace {

void addTensors(NamedTensors& to, const std::string& prefix, const NamedTensors& from) {
    for (const auto& [name, tensor] : from) {
        to[prefix + name] = tensor;
    }
}

std::string replicaPrefix(size_t rank) {
    return "replica/" + std::to_string(rank) + "/";
}

std::string randomName(at::Device device) {
    return "random/" + c10::DeviceTypeName(device.type(), true);
}

} // namespace

std::string Checkpoints::save(const Progress& progress) const {
    const at::Device device(spec_.device);
    const std::vector<NamedTensors> buffers = gatherTensors(model_.buffers(), control_);
    const std::vector<NamedTensors> extras = gatherTensors(
        {{randomName(device), randomState(device)}, {"samples", at::scalar_tensor(progress.ownSamples, at::kLong)}},
        control_);
    const Position& position = progress.position;
    std::string name = checkpointName(position.step);
    if (spec_.rank != 0) {
        return name;
    }
    TensorFile file;
    addTensors(file.tensors, std::string(modelPrefix), model_.state());
    addTensors(file.tensors, std::string(modelPrefix), averageBuffers(buffers, spec_.shares));
    addTensors(file.tensors, "optimizer/", optimizer_.state());
    for (size_t rank = 0; rank < buffers.size(); ++rank) {
        addTensors(file.tensors, replicaPrefix(rank) + "buffer/", buffers[rank]);
        addTensors(file.tensors, replicaPrefix(rank), extras[rank]);
    }
    file.metadata = {
        {"paceline_checkpoint", std::to_string(checkpointFormat)},
        {"model_schema_hash", schemaHash(model_.state())},
        {"step", std::to_string(position.step)},
        {"epoch", std::to_string(position.epoch)},
        {"cursor", std::to_string(position.cursor)},
        {"samples", std::to_string(position.samples)},
        {"train_seconds", exactText(progress.trainSeconds)},
        {"replicas", std::to_string(buffers.size())},
        {"dataset_samples", std::to_string(data_.size(Split::Train))},
        {"input_mean", exactText(data_.mean())},
        {"input_std", exactText(data_.deviation())},
    };
    std::filesystem::create_directories(spec_.checkpoints.folder);
    writeTensorFile(spec_.checkpoints.folder / name, file);
    pruneCheckpoints(spec_.checkpoints.folder, spec_.checkpoints.keep);
    return name;
}

Progress Checkpoints::restore(const std::filesystem::path& path) const {
    TensorFile file = readTensorFile(path);
    const auto read = [&]<typename T>(const char* key, T value) {
        const std::string& text = file.metadata[key];
        std::from_chars(text.data(), text.data() + text.size(), value);
        return value;
    };
    if (file.metadata["model_schema_hash"] != schemaHash(model_.state())) {
        throw Failure(message("other_model", "%1 holds a model of other shapes than this run's. Start a new run.")
                          .arg(path.string()));
    }
    if (read("dataset_samples", int64_t{}) != data_.size(Split::Train)) {
        throw Failure(message("other_data", "The run began with %1 training samples, but there are now %2. Put the "
                                            "data back, or start a new run.")
                          .arg(file.metadata["dataset_samples"])
                          .arg(data_.size(Split::Train)));
    }
    copyTensors(model_.state(), file.tensors, std::string(modelPrefix));
    copyTensors(optimizer_.state(), file.tensors, "optimizer/");
    Progress progress{
        {read("step", int64_t{}), read("epoch", int64_t{}), read("cursor", int64_t{}), read("samples", int64_t{})},
        read("train_seconds", double{})};
    const at::Device device(spec_.device);
    // Where this rank has no saved generator, it must not repeat the masks of the run's first steps.
    seedRandom(device, spec_.seed + static_cast<uint64_t>((progress.position.step << 16) + spec_.rank + 1));
    if (read("replicas", int{}) == control_.size()) {
        const std::string own = replicaPrefix(static_cast<size_t>(spec_.rank));
        copyTensors(model_.buffers(), file.tensors, own + "buffer/");
        progress.ownSamples = file.tensors.at(own + "samples").item<int64_t>();
        if (const auto state = file.tensors.find(own + randomName(device)); state != file.tensors.end()) {
            setRandomState(device, state->second);
        }
    }
    return progress;
}

} // namespace paceline
