#include "core/engine/checkpoints.h"

#include "core/artifact/checkpoint_format.h"
#include "core/base/json_text.h"
#include "core/engine/device.h"
#include "core/engine/replicas.h"
#include "core/engine/schema.h"
#include "core/engine/shards.h"
#include "core/engine/tensor_file.h"

#include <charconv>
#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

/// More than any device's generator has.
constexpr int64_t randomStateRoom = 8192;

std::string replicaPrefix(size_t rank) {
    return "replica/" + std::to_string(rank) + "/";
}

std::string randomName(at::DeviceType type) {
    return "random/" + c10::DeviceTypeName(type, true);
}

/// Generators differ in size between CPUs and GPUs, but what the ranks gather must not.
NamedTensors paddedRandomState(at::Device device) {
    const Tensor state = randomState(device);
    return {{"padded", at::constant_pad_nd(state, {0, randomStateRoom - state.numel()})},
            {"bytes", at::scalar_tensor(state.numel(), at::kLong)},
            {"device", at::scalar_tensor(static_cast<int>(device.type()), at::kLong)}};
}

/// Ranks of a host save one at a time, so what is half written when the turn comes was left by one that was killed.
Descriptor takeTurnToSave(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    Descriptor lock = Descriptor::open(folder, O_RDONLY);
    if (::flock(lock.number(), LOCK_EX) == 0) {
        removeUnfinishedCheckpoints(folder);
    }
    return lock;
}

} // namespace

NamedTensors Checkpoints::ownTensors() const {
    NamedTensors own = policy_.ownState();
    own.merge(prefixed("buffer/", replica_.workload().buffers()));
    return own;
}

std::string Checkpoints::save(const StepLog::Progress& progress, bool replace) const {
    const Position& position = progress.position;
    std::string name = checkpointName(position.step);
    const Team& team = replica_.team();
    Workload& model = replica_.workload();
    NamedTensors own = assembled(team, ownTensors(), services_);
    NamedTensors common;
    if (control_.rank() == 0) {
        common = prefixed(std::string(modelPrefix), model.state());
        common.merge(prefixed("optimizer/", replica_.optimizer().state()));
        common.merge(prefixed("averaging/", policy_.sharedState()));
        common = assembled(team, common, services_);
    }
    std::string ownExtras = model.saveExtras(control_.rank() == 0 || spec_.averaging.policy != "sync");
    if (team.isDivided()) {
        const std::vector<std::string> members = gatherBytes(ownExtras, team.control(), Recipients::FirstRank);
        if (!team.isFirst()) {
            return name;
        }
        ownExtras = model.divisible().joinExtras(members);
    }
    own["samples"] = at::scalar_tensor(progress.ownSamples, at::kLong);
    const std::vector<NamedTensors> replicas = gatherTensors(own, control_, Recipients::FirstRank);
    const std::vector<NamedTensors> randoms =
        gatherTensors(paddedRandomState(at::Device(spec_.device)), control_, Recipients::FirstRank);
    std::vector<std::string> extras = gatherBytes(ownExtras, control_, Recipients::FirstRank);
    if (control_.rank() != 0) {
        return name;
    }
    // merge() keeps what is there, so the replicas' mean stands in place of rank 0's own.
    const NamedTensors mean = weightedMean(replicas, policy_.shares());
    TensorFile file;
    file.tensors.merge(prefixed(std::string(modelPrefix), below("buffer/", mean)));
    file.tensors.merge(prefixed("optimizer/", below("optimizer/", mean)));
    file.tensors.merge(common);
    for (size_t rank = 0; rank < replicas.size(); ++rank) {
        const NamedTensors& random = randoms[rank];
        const auto type = static_cast<at::DeviceType>(random.at("device").item<int64_t>());
        file.tensors.merge(prefixed(replicaPrefix(rank), replicas[rank]));
        file.tensors[replicaPrefix(rank) + randomName(type)] =
            random.at("padded").narrow(0, 0, random.at("bytes").item<int64_t>());
        if (!extras[rank].empty()) {
            file.tensors[replicaPrefix(rank) + "python"] =
                at::from_blob(extras[rank].data(), {std::ssize(extras[rank])}, at::kByte);
        }
    }
    file.metadata = {
        {"paceline_checkpoint", std::to_string(checkpointFormat)},
        {"model_schema_hash", schemaHash(model.wholeState())},
        {"step", std::to_string(position.step)},
        {"epoch", std::to_string(position.epoch)},
        {"cursor", std::to_string(position.cursor)},
        {"samples", std::to_string(position.samples)},
        {"train_seconds", exactText(progress.trainSeconds)},
        {"replicas", std::to_string(replicas.size())},
        {"dataset_samples", std::to_string(model.size(Split::Train))},
    };
    file.metadata.merge(model.dataFacts());
    const Descriptor turn = takeTurnToSave(spec_.checkpoints.folder);
    control_.check(); // A generation that has been given up publishes nothing.
    if (!replace && std::filesystem::exists(spec_.checkpoints.folder / name)) {
        return {};
    }
    writeTensorFile(spec_.checkpoints.folder / name, file);
    pruneCheckpoints(spec_.checkpoints.folder, spec_.checkpoints.keep);
    return name;
}

StepLog::Progress Checkpoints::restore(const std::filesystem::path& path) const {
    Workload& model = replica_.workload();
    TensorFile file = readTensorFile(path);
    const auto read = [&]<typename T>(const char* key, T value) {
        const std::string& text = file.metadata[key];
        std::from_chars(text.data(), text.data() + text.size(), value);
        return value;
    };
    if (file.metadata["model_schema_hash"] != schemaHash(model.wholeState())) {
        throw Failure(message("schema_mismatch", "%1 holds another model. These tensors differ (checkpoint -> model): "
                                                 "%2. Restore the model, or start a new run.")
                          .arg(path.string())
                          .arg(schemaDifference(schemaText(below(std::string(modelPrefix), file.tensors)),
                                                schemaText(model.wholeState()))));
    }
    if (read("dataset_samples", int64_t{}) != model.size(Split::Train)) {
        throw Failure(message("other_data", "The run began with %1 training samples, but there are now %2. Put the "
                                            "data back, or start a new run.")
                          .arg(file.metadata["dataset_samples"])
                          .arg(model.size(Split::Train)));
    }
    file.tensors = ownParts(replica_.team(), std::move(file.tensors));
    copyTensors(model.state(), file.tensors, std::string(modelPrefix));
    copyTensors(replica_.optimizer().state(), file.tensors, "optimizer/");
    policy_.restore(below("averaging/", file.tensors));
    StepLog::Progress progress{
        {read("step", int64_t{}), read("epoch", int64_t{}), read("cursor", int64_t{}), read("samples", int64_t{})},
        read("train_seconds", double{})};
    const at::Device device(spec_.device);
    // Where this rank has no saved generator, it must not repeat the masks of the run's first steps.
    seedRandom(device, spec_.seed + static_cast<uint64_t>((progress.position.step << 16) + spec_.rank + 1));
    const int place = read("replicas", int{}) == control_.size() ? control_.rank() : -1;
    if (place >= 0) {
        const std::string own = replicaPrefix(static_cast<size_t>(place));
        copyTensors(ownTensors(), file.tensors, own);
        progress.ownSamples = file.tensors.at(own + "samples").item<int64_t>();
        if (const auto state = file.tensors.find(own + randomName(device.type())); state != file.tensors.end()) {
            setRandomState(device, state->second);
        }
    }
    std::vector<std::string> extras;
    std::vector<double> samples;
    for (std::string own; file.tensors.contains((own = replicaPrefix(extras.size())) + "python");) {
        const Tensor& bytes = file.tensors.at(own + "python");
        extras.emplace_back(static_cast<const char*>(bytes.const_data_ptr()), bytes.nbytes());
        samples.push_back(file.tensors.at(own + "samples").item<double>());
    }
    model.restoreExtras(extras, samples, progress.position.step, place);
    return progress;
}

} // namespace paceline
