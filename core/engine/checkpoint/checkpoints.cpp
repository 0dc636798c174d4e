#include "core/engine/checkpoint/checkpoints.h"

#include "core/base/json_text.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/collectives/gather.h"
#include "core/engine/common/device.h"
#include "core/engine/pipeline/shards.h"
#include "core/engine/serialization/step_counts.h"

#include <charconv>
#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

/// A checkpoint has a tensor of this name for a parameter that was built frozen, and has been trained since.
std::string unfrozenName(const Parameter& parameter) {
    return "unfrozen/" + parameter.name;
}

std::string replicaPrefix(size_t rank) {
    return "replica/" + std::to_string(rank) + "/";
}

std::string randomName(at::DeviceType type) {
    return "random/" + c10::DeviceTypeName(type, true);
}

/// A replica's buffers and its own optimiser state are also saved as a mean over the replicas. This gives that mean's
/// name for one of a replica's tensors, or nothing if it has none.
std::optional<std::string> nameOfMean(const std::string& own) {
    constexpr std::string_view buffer = "buffer/";
    if (own.starts_with(buffer)) {
        return std::string(modelPrefix) + own.substr(buffer.size());
    }
    return own.starts_with("optimizer/") ? std::optional(own) : std::nullopt;
}

std::vector<MeanTensor> meansOver(const std::vector<TensorInfo>& tensors, const std::vector<double>& shares) {
    std::map<std::string, const TensorInfo*> byName;
    for (const TensorInfo& tensor : tensors) {
        byName[tensor.name] = &tensor;
    }
    const std::string first = replicaPrefix(0);
    std::vector<MeanTensor> means;
    for (const TensorInfo& tensor : tensors) {
        const std::string own = tensor.name.starts_with(first) ? tensor.name.substr(first.size()) : "";
        const std::optional<std::string> name = nameOfMean(own);
        if (!name) {
            continue;
        }
        MeanTensor& mean = means.emplace_back(MeanTensor{{*name, tensor.type, tensor.shape}, {}, {}});
        for (size_t rank = 0; rank < shares.size(); ++rank) {
            const auto source = byName.find(replicaPrefix(rank) + own);
            if (source != byName.end() && source->second->shape == tensor.shape &&
                source->second->type == tensor.type) {
                mean.sources.push_back(source->first);
                mean.weights.push_back(shares[rank]);
            }
        }
    }
    return means;
}

Tensor tensorOfBytes(const std::string& bytes) {
    Tensor tensor = at::empty({std::ssize(bytes)}, at::kByte);
    std::ranges::copy(bytes, static_cast<char*>(tensor.data_ptr()));
    return tensor;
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

NamedTensors Checkpoints::contribution(const StepLog::Progress& progress, Purpose purpose) const {
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    Workload& model = replica_.workload();
    NamedTensors own = ownTensors();
    NamedTensors all;
    if (control_.rank() == 0) {
        all = prefixed(std::string(modelPrefix), model.state());
        all.merge(prefixed("optimizer/", replica_.optimizer().state()));
        all.merge(prefixed("averaging/", policy_.sharedState()));
        for (const auto& [name, tensor] : own) {
            all.erase(nameOfMean(name).value_or(""));
        }
        for (const size_t index : replica_.tracked().indices()) {
            if (const Parameter& parameter = model.parameters()[index]; !parameter.wasBuiltTrainable()) {
                all[unfrozenName(parameter)] = at::ones({}, at::kByte);
            }
        }
    }
    const bool withOptimizer = control_.rank() == 0 || spec_.averaging.policy != "sync";
    Extras extras = model.saveExtras(withOptimizer, purpose == Purpose::Emergency);
    own.merge(prefixed("python/", extras.tensors));
    if (modelGroup.isModelParallel()) {
        const std::vector<std::string> members =
            gatherBytes(extras.pickle, modelGroup.control(), Recipients::FirstRank);
        extras.pickle = modelGroup.isFirst() ? model.partitionable().joinExtras(members) : "";
    }
    if (!extras.pickle.empty()) {
        own["python"] = tensorOfBytes(extras.pickle);
    }
    if (modelGroup.isFirst()) {
        const at::Device device(spec_.device);
        own["samples"] = at::scalar_tensor(progress.ownSamples, at::kLong);
        own[randomName(device.type())] = randomState(device);
    }
    all.merge(prefixed(replicaPrefix(static_cast<size_t>(control_.rank())), own));
    return all;
}

TensorMetadata Checkpoints::metadata(const Point& point) const {
    const StepLog::Progress& progress = point.progress;
    const Workload& model = replica_.workload();
    const Position& position = progress.position;
    TensorMetadata fields = {
        {"paceline_checkpoint", std::to_string(checkpointFormat)},
        {"model_schema_hash", schemaHash(model.wholeState())},
        {"step", std::to_string(position.step)},
        {"epoch", std::to_string(position.epoch)},
        {"cursor", std::to_string(position.cursor)},
        {"samples", std::to_string(position.samples)},
        {"train_seconds", exactText(progress.trainSeconds)},
        {"replicas", std::to_string(control_.size())},
        {"precedes_validation", point.precedesValidation ? "1" : "0"},
        {"sample_order", std::to_string(spec_.orderVersion)},
        {"dataset_samples", std::to_string(model.size(Split::Train))},
    };
    fields.merge(model.dataFacts());
    return fields;
}

int64_t Checkpoints::save(const Point& point, Purpose purpose) const {
    const StepLog::Progress& progress = point.progress;
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    const bool writes = control_.rank() == 0 && modelGroup.isFirst();
    const std::filesystem::path path = spec_.checkpoints.folder / checkpointName(progress.position.step);
    const NamedTensors own = contribution(progress, purpose);
    const Descriptor turn = writes ? takeTurnToSave(spec_.checkpoints.folder) : Descriptor();
    if (purpose == Purpose::Emergency) {
        const bool isThere = writes && std::filesystem::exists(path);
        if (modelGroup.control().gather(std::vector{isThere ? 1.0 : 0.0}).front().front() > 0) {
            return 0;
        }
    }
    TensorStream replica = assembled(modelGroup, own, services_);
    if (!modelGroup.isFirst()) {
        return 0;
    }
    const TensorStream stream = mergeStreams(gatherStreams(std::move(replica), control_, services_));
    if (!writes) {
        return 0;
    }
    AtomicFile file(path);
    const int64_t bytes = writeTensorFile(file, stream, meansOver(stream.tensors, policy_.shares()), metadata(point),
                                          [this] { services_.heartbeat.enter(SpanKind::Checkpoint); });
    control_.check(); // A generation that has been given up publishes nothing.
    if (purpose == Purpose::Trial) {
        file.sync();
    } else {
        file.commit();
    }
    return bytes;
}

void Checkpoints::seedAfresh(int64_t step) const {
    seedRandom(at::Device(spec_.device), spec_.seed + static_cast<uint64_t>((step << 16) + spec_.rank + 1));
}

void Checkpoints::trackAsSaved(NamedTensors& saved) const {
    const std::vector<Parameter>& parameters = replica_.tracked().all();
    std::vector<size_t> unfrozen;
    std::vector<std::string> modelOrder;
    for (size_t index = 0; index < parameters.size(); ++index) {
        if (saved.contains(unfrozenName(parameters[index]))) {
            unfrozen.push_back(index);
        }
        modelOrder.push_back(parameters[index].name);
    }
    replica_.track(unfrozen);
    policy_.takeTracked();
    if (const ModelParallelGroup& modelGroup = replica_.modelGroup(); modelGroup.isModelParallel()) {
        modelOrder.clear();
        for (const ShardSpec& shardSpec : modelGroup.plan().shardSpecs) {
            modelOrder.push_back(shardSpec.tensor.name);
        }
    }
    alignStepCounts(saved, modelOrder, replica_.tracked());
    // What compression owes is of no use once the code has frozen other parameters.
    for (const auto& [name, tensor] : prefixed(replicaPrefix(static_cast<size_t>(control_.rank())), ownTensors())) {
        if (name.ends_with("_residual") && saved.contains(name) && saved.at(name).sizes() != tensor.sizes()) {
            saved.erase(name);
        }
    }
}

Checkpoints::Point Checkpoints::restore(const std::filesystem::path& path) const {
    Workload& model = replica_.workload();
    TensorFile file = readTensorFile(path);
    const auto read = [&]<typename T>(const char* key, T value) {
        const std::string& text = file.metadata[key];
        std::from_chars(text.data(), text.data() + text.size(), value);
        return value;
    };
    if (file.metadata["model_schema_hash"] != schemaHash(model.wholeState())) {
        throw Failure(message("schema_mismatch", "%1 holds another model. These tensors differ (checkpoint -> model): "
                                                 "%2. Restore the model, resume with --keep-code, or start a new run.")
                          .arg(path.string())
                          .arg(schemaDifference(schemaText(below(std::string(modelPrefix), file.tensors)),
                                                schemaText(model.wholeState()))));
    }
    if (read("dataset_samples", int64_t{}) != model.size(Split::Train) && !spec_.start.acceptsChangedData) {
        throw Failure(message("data_changed", "The run trained on %1 samples, but there are now %2. Put the data back, "
                                              "or resume with --accept-changed-data.")
                          .arg(file.metadata["dataset_samples"])
                          .arg(model.size(Split::Train)));
    }
    file.tensors = ownParts(replica_.modelGroup(), std::move(file.tensors));
    copyTensors(model.state(), file.tensors, std::string(modelPrefix));
    trackAsSaved(file.tensors);
    copyTensors(replica_.optimizer().state(), file.tensors, "optimizer/");
    policy_.restore(below("averaging/", file.tensors));
    StepLog::Progress progress{
        {read("step", int64_t{}), read("epoch", int64_t{}), read("cursor", int64_t{}), read("samples", int64_t{})},
        read("train_seconds", double{})};
    const at::Device device(spec_.device);
    seedAfresh(progress.position.step);
    const int place = read("replicas", int{}) == control_.size() ? control_.rank() : -1;
    if (place >= 0) {
        const std::string own = replicaPrefix(static_cast<size_t>(place));
        copyTensors(ownTensors(), file.tensors, own);
        progress.ownSamples = file.tensors.at(own + "samples").item<int64_t>();
        if (const auto state = file.tensors.find(own + randomName(device.type())); state != file.tensors.end()) {
            setRandomState(device, state->second);
        }
    }
    std::vector<Extras> extras;
    std::vector<double> samples;
    for (std::string own; file.tensors.contains((own = replicaPrefix(extras.size())) + "python");) {
        const Tensor& bytes = file.tensors.at(own + "python");
        extras.push_back({std::string(static_cast<const char*>(bytes.const_data_ptr()), bytes.nbytes()),
                          below(own + "python/", file.tensors)});
        samples.push_back(file.tensors.at(own + "samples").item<double>());
    }
    model.restoreExtras(extras, samples, progress.position.step, place);
    return {progress, read("precedes_validation", 0) != 0};
}

} // namespace paceline
