// The part of Checkpoints that saves.
//
// Each rank turns its tensors into one stream of bytes, in the file's order. The first member of a model-parallel
// replica joins its members' shards. The leader merges the replicas' streams, and writes them a chunk at a time, so no
// rank has to hold the whole checkpoint in memory. A leader that has the memory copies it, to write in the background.

#include "core/base/json_text.h"
#include "core/engine/checkpoint/checkpoint_layout.h"
#include "core/engine/checkpoint/checkpoints.h"
#include "core/engine/checkpoint/schema.h"
#include "core/engine/collectives/object_collectives.h"
#include "core/engine/common/device.h"
#include "core/engine/common/python_library.h"
#include "core/engine/common/tensor_helpers.h"
#include "core/engine/pipeline/shards.h"

#include <fcntl.h>
#include <sys/file.h>

namespace paceline {
namespace {

/// A replica's buffers and its own optimiser state are also saved as a mean over the replicas. This returns the name of
/// that mean for one of a replica's tensors, or nothing if the tensor has no mean.
std::optional<std::string> nameOfMean(const std::string& localName) {
    if (localName.starts_with(checkpoint_names::buffers)) {
        return checkpoint_names::model + localName.substr(checkpoint_names::buffers.size());
    }
    if (localName.starts_with(checkpoint_names::optimizer)) {
        return localName;
    }
    return std::nullopt;
}

/// Lists the means that the file gets beside `tensors`. Each covers the replicas whose tensor has the same shape and
/// type as the first replica's, weighted by their `shares`.
std::vector<MeanTensor> planReplicaMeans(const std::vector<TensorInfo>& tensors, const std::vector<double>& shares) {
    std::map<std::string, const TensorInfo*> byName;
    for (const TensorInfo& tensor : tensors) {
        byName[tensor.name] = &tensor;
    }
    const std::string firstReplica = checkpoint_names::replica(0);
    std::vector<MeanTensor> means;
    for (const TensorInfo& tensor : tensors) {
        if (!tensor.name.starts_with(firstReplica)) {
            continue;
        }
        const std::string localName = tensor.name.substr(firstReplica.size());
        const std::optional<std::string> meanName = nameOfMean(localName);
        if (!meanName) {
            continue;
        }
        MeanTensor mean;
        mean.info = {.name = *meanName, .type = tensor.type, .shape = tensor.shape};
        for (size_t groupRank = 0; groupRank < shares.size(); ++groupRank) {
            const auto source = byName.find(checkpoint_names::replica(groupRank) + localName);
            const bool matches =
                source != byName.end() && source->second->shape == tensor.shape && source->second->type == tensor.type;
            if (matches) {
                mean.sources.push_back(source->first);
                mean.weights.push_back(shares[groupRank]);
            }
        }
        means.push_back(std::move(mean));
    }
    return means;
}

/// Gives the leader each replica's pickle, as the tensor that the file is to have. A resume unpickles those, so they
/// travel signed, and not in the replicas' streams.
NamedTensors gatherPickles(const std::string& ownPickle, const Group& replicas) {
    NamedTensors tensors;
    const std::vector<std::string> pickles = gatherBytes(0, ownPickle, replicas);
    for (size_t replica = 0; replica < pickles.size(); ++replica) {
        if (!pickles[replica].empty()) {
            const Tensor tensor = at::empty({std::ssize(pickles[replica])}, at::kByte);
            std::ranges::copy(pickles[replica], static_cast<char*>(tensor.data_ptr()));
            tensors[checkpoint_names::replica(replica) + checkpoint_names::pickle] = tensor;
        }
    }
    return tensors;
}

/// Waits until no other rank of this host is saving, and keeps them out for as long as the result lives. Any file that
/// is half written at that point was left by a rank that was killed, and is removed.
FileDescriptor lockCheckpointFolder(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    FileDescriptor lock = FileDescriptor::open(folder, O_RDONLY);
    if (::flock(lock.number(), LOCK_EX) == 0) {
        removeUnfinishedCheckpoints(folder);
    }
    return lock;
}

} // namespace

NamedTensors Checkpoints::localTensors() const {
    NamedTensors local = policy_.localState();
    local.merge(withPrefix(checkpoint_names::buffers, replica_.workload().buffers()));
    return local;
}

NamedTensors Checkpoints::sharedTensors(const NamedTensors& local) const {
    const Workload& workload = replica_.workload();
    NamedTensors shared = withPrefix(checkpoint_names::model, workload.state());
    shared.merge(withPrefix(checkpoint_names::optimizer, replica_.optimizer().state()));
    shared.merge(withPrefix(checkpoint_names::averaging, policy_.sharedState()));
    for (const auto& [name, tensor] : local) {
        if (const std::optional<std::string> meanName = nameOfMean(name)) {
            shared.erase(*meanName);
        }
    }
    for (const size_t index : replica_.tracked().indices()) {
        const Parameter& parameter = workload.parameters()[index];
        if (!parameter.wasBuiltTrainable()) {
            shared[checkpoint_names::unfrozen(parameter)] = at::ones({}, at::kByte);
        }
    }
    return shared;
}

ExtraState Checkpoints::replicaExtraState(Purpose purpose) const {
    const ModelParallelGroup& modelGroup = replica_.modelGroup();
    Workload& workload = replica_.workload();
    // Without local steps all replicas' optimisers have the same state, so only the first replica saves it.
    const bool withOptimizer = controlGroup_.rank() == 0 || spec_.averaging.policyTraits().usesLocalSteps;
    ExtraState state = workload.saveExtraState(withOptimizer, /*lenient=*/purpose == Purpose::Emergency);
    if (modelGroup.isModelParallel()) {
        const std::vector<std::string> pickles = gatherBytes(0, state.pickle, modelGroup.controlGroup());
        state.pickle = modelGroup.isFirstMember() ? workload.partitionable().mergeExtraState(pickles) : "";
    }
    return state;
}

Checksums Checkpoints::leaveOutFrozen(Purpose purpose) const {
    if (controlGroup_.rank() != 0 || !replica_.workload().runsUserCode()) {
        return {};
    }
    const std::string ownLines = checksumLines(frozen_.unchanged(replica_.workload(), replica_.tracked()));
    Checksums leftOut;
    for (const std::string& lines : allGatherBytes(ownLines, replica_.modelGroup().controlGroup())) {
        leftOut.merge(parseChecksumLines(lines));
    }
    if (!leftOut.empty() && spec_.checkpoints.frozenWeights == FrozenWeights::Store && purpose != Purpose::Trial) {
        storeFrozen(leftOut);
    }
    return leftOut;
}

/// The file is named after its contents. So a new leader on another host writes the same one, which isn't fetched
/// again.
void Checkpoints::storeFrozen(const Checksums& leftOut) const {
    const std::filesystem::path& folder = spec_.checkpoints.folder;
    const FileDescriptor folderLock = isWriter() ? lockCheckpointFolder(folder) : FileDescriptor();
    if (frozen_.file.empty() || !std::filesystem::exists(folder / frozen_.file)) {
        NamedTensors model = replica_.workload().wholeState();
        std::erase_if(model, [&](const auto& entry) { return !leftOut.contains(entry.first); });
        frozen_.file = frozenFileName(sha256Hex({checksumLines(leftOut), schemaText(model)}));
        frozen_.keepOnly(leftOut);
    }
    const std::filesystem::path path = folder / frozen_.file;
    const std::string existsOnWriter = std::filesystem::exists(path) ? "yes" : "";
    if (!broadcastBytes(0, existsOnWriter, replica_.modelGroup().controlGroup()).empty()) {
        return;
    }
    NamedTensors held = replica_.workload().state();
    std::erase_if(held, [&](const auto& entry) { return !leftOut.contains(entry.first); });
    const TensorStream stream =
        gatherWholeTensors(replica_.modelGroup(), withPrefix(checkpoint_names::model, held), services_);
    if (isWriter()) {
        AtomicFile file(path);
        writeTensorFile(file, stream, {}, {{checkpoint_keys::format, std::to_string(checkpointFormat)}},
                        [this] { services_.heartbeat.enter(SpanKind::Checkpoint); });
        file.commit();
    }
}

NamedTensors Checkpoints::tensorsToSave(const StepLog::Progress& progress, const Checksums& leftOut,
                                        Purpose purpose) const {
    NamedTensors local = localTensors();
    NamedTensors tensors = controlGroup_.rank() == 0 ? sharedTensors(local) : NamedTensors();
    for (const auto& [name, checksum] : leftOut) {
        tensors.erase(checkpoint_names::model + name);
    }
    const ExtraState extraState = replicaExtraState(purpose);
    local.merge(withPrefix(checkpoint_names::pickleTensors, extraState.tensors));
    if (replica_.modelGroup().isFirstMember()) {
        tensors.merge(gatherPickles(extraState.pickle, controlGroup_));
        const at::Device device(spec_.device);
        local[checkpoint_names::trainedSamples] = at::scalar_tensor(progress.ownSamples, at::kLong);
        local[checkpoint_names::generatorState(device.type())] = randomState(device);
    }
    tensors.merge(withPrefix(checkpoint_names::replica(static_cast<size_t>(controlGroup_.rank())), local));
    return tensors;
}

TensorMetadata Checkpoints::metadata(const Point& point, const Checksums& leftOut) const {
    const Workload& workload = replica_.workload();
    const Position& position = point.progress.position;
    TensorMetadata metadata = {
        {checkpoint_keys::format, std::to_string(checkpointFormat)},
        {checkpoint_keys::schemaHash, schemaHash(workload.wholeState())},
        {checkpoint_keys::step, std::to_string(position.step)},
        {checkpoint_keys::epoch, std::to_string(position.epoch)},
        {checkpoint_keys::cursor, std::to_string(position.cursor)},
        {checkpoint_keys::samples, std::to_string(position.samples)},
        {checkpoint_keys::trainSeconds, exactText(point.progress.trainSeconds)},
        {checkpoint_keys::replicas, std::to_string(controlGroup_.size())},
        {checkpoint_keys::precedesValidation, point.precedesValidation ? "1" : "0"},
        {checkpoint_keys::sampleOrder, std::to_string(spec_.orderVersion)},
        {checkpoint_keys::datasetSamples, std::to_string(workload.size(Split::Train))},
    };
    if (!leftOut.empty()) {
        metadata[frozenTensorsKey] = checksumLines(leftOut);
        if (!frozen_.file.empty()) {
            metadata[frozenFileKey] = frozen_.file;
        }
    }
    metadata.merge(workload.dataFacts());
    return metadata;
}

std::filesystem::path Checkpoints::pathOf(const Point& point) const {
    return spec_.checkpoints.folder / checkpointName(point.progress.position.step);
}

std::optional<TensorStream> Checkpoints::gatherOnWriter(const NamedTensors& tensors) const {
    TensorStream replicaStream = gatherWholeTensors(replica_.modelGroup(), tensors, services_);
    if (!replica_.modelGroup().isFirstMember()) {
        return std::nullopt;
    }
    TensorStream stream = mergeStreams(gatherStreams(std::move(replicaStream), controlGroup_, services_));
    return isWriter() ? std::optional(std::move(stream)) : std::nullopt;
}

int64_t Checkpoints::write(const TensorStream& stream, const Point& point, const Checksums& leftOut,
                           Purpose purpose) const {
    AtomicFile file(pathOf(point));
    const std::vector<MeanTensor> means = planReplicaMeans(stream.tensors, policy_.shares());
    const auto showProgress = [this] { services_.heartbeat.enter(SpanKind::Checkpoint); };
    const int64_t bytes = writeTensorFile(file, stream, means, metadata(point, leftOut), showProgress);
    controlGroup_.throwIfBroken(); // A generation that has been dissolved must not publish a checkpoint.
    if (purpose == Purpose::Trial) {
        file.sync();
    } else {
        file.commit();
    }
    return bytes;
}

int64_t Checkpoints::save(const Point& point, Purpose purpose) const {
    const Checksums leftOut = leaveOutFrozen(purpose);
    const NamedTensors tensors = tensorsToSave(point.progress, leftOut, purpose);
    const FileDescriptor folderLock = isWriter() ? lockCheckpointFolder(spec_.checkpoints.folder) : FileDescriptor();
    if (purpose == Purpose::Emergency) {
        // Each replica saves alone, so another on this host may have been quicker. The writer tells its members.
        const bool exists = isWriter() && std::filesystem::exists(pathOf(point));
        const Group& members = replica_.modelGroup().controlGroup();
        if (members.allGather(std::vector{exists ? 1.0 : 0.0}).front().front() > 0) {
            return 0;
        }
    }
    const std::optional<TensorStream> stream = gatherOnWriter(tensors);
    return stream ? write(*stream, point, leftOut, purpose) : 0;
}

bool Checkpoints::saveOrHandOver(const Point& point, BackgroundWriter* writer,
                                 const std::function<void()>& onWritten) const {
    const Checksums leftOut = leaveOutFrozen(Purpose::Regular);
    const NamedTensors tensors = tensorsToSave(point.progress, leftOut, Purpose::Regular);
    const std::optional<TensorStream> stream = gatherOnWriter(tensors);
    if (!stream) {
        return false;
    }
    if (writer == nullptr || !BackgroundWriter::suits(*stream)) {
        const FileDescriptor folderLock = lockCheckpointFolder(spec_.checkpoints.folder);
        static_cast<void>(write(*stream, point, leftOut, Purpose::Regular));
        onWritten();
        return false;
    }
    const auto writeCopy = [path = pathOf(point), means = planReplicaMeans(stream->tensors, policy_.shares()),
                            metadata = metadata(point, leftOut),
                            onWritten](const TensorStream& copy, const std::function<void()>& showProgress) {
        const FileDescriptor folderLock = lockCheckpointFolder(path.parent_path());
        AtomicFile file(path);
        writeTensorFile(file, copy, means, metadata, showProgress);
        file.commit();
        onWritten();
    };
    controlGroup_.throwIfBroken();
    writer->start(*stream, writeCopy, services_.heartbeat);
    return true;
}

} // namespace paceline
