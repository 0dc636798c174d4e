// Exports a run's weights as a safetensors file, or as the file that torch.save would write.
//
// core/artifact writes PyTorch's zip format itself, so this works on a machine that has no PyTorch. A step's weights
// may be kept both as a checkpoint and as an artifact. If one copy is damaged, the next one is tried.

#include "core/artifact/artifact_store.h"
#include "core/artifact/frozen_weights.h"
#include "core/artifact/weight_file.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/export/exact_weights.h"
#include "core/export/export_file.h"
#include "core/runs/state/kept_weights.h"
#include "core/support/files.h"

#include <QFileInfo>

#include <algorithm>

namespace paceline {
namespace {

/// One copy of a step's weights, which is either a checkpoint or an artifact.
struct WeightSource {
    qint64 step = 0;
    bool isPreferred = false;              ///< Of a step's two copies, this one is tried first.
    std::filesystem::path checkpoint = {}; ///< It is empty for an artifact.
    QString artifactStore = {};
    ArtifactDescriptor descriptor = {};
};

/// The file of weights that is to be written.
struct WeightsTarget {
    QString path = {};
    WeightsFormat format = {};
    /// It is for the workload's own model, and not for the user. It keeps the types that the weights were trained in.
    bool isExact = false;
};

/// The weights that the user chose or, without a choice, all weights that aren't superseded.
std::vector<KeptWeights> exportableWeights(const ExportRequest& request, const RunState& state) {
    if (!request.checkpoint.isEmpty()) {
        return {chooseWeights(request.run, state, request.checkpoint)};
    }
    std::vector<KeptWeights> candidates = keptWeights(request.run);
    std::erase_if(candidates, [](const KeptWeights& weights) { return weights.isSuperseded(); });
    return candidates;
}

/// Lists the sources in the order in which they should be tried, so the newest comes first.
std::vector<WeightSource> listWeightSources(const ExportRequest& request, const RunState& state, bool isExact) {
    const std::vector<KeptWeights> candidates = exportableWeights(request, state);
    // A live run may prune an artifact's chunks while they are being read, but an open checkpoint stays readable.
    const bool prefersCheckpoints = isExact || request.run.isLocked();
    // All candidates are in the same store, so its descriptors are read only once.
    std::map<qint64, ArtifactDescriptor> descriptors;
    std::vector<WeightSource> sources;
    for (const KeptWeights& weights : candidates) {
        const bool hasCheckpoint = !weights.checkpoint.empty();
        if (hasCheckpoint) {
            sources.push_back(
                {.step = weights.step, .isPreferred = prefersCheckpoints, .checkpoint = weights.checkpoint});
        }
        if (!weights.artifacts.isEmpty() && descriptors.empty()) {
            descriptors = ArtifactStore(weights.artifacts).descriptors();
        }
        if (!descriptors.contains(weights.step)) {
            continue;
        }
        // An artifact from before a change of the precision is used only if there is nothing else.
        const ArtifactDescriptor& descriptor = descriptors.at(weights.step);
        if (!hasCheckpoint || descriptor.precision == spellingOf(state.settings().workload.artifactPrecision)) {
            sources.push_back({.step = weights.step,
                               .isPreferred = !prefersCheckpoints,
                               .artifactStore = weights.artifacts,
                               .descriptor = descriptor});
        }
    }
    std::ranges::sort(sources, std::greater(),
                      [](const WeightSource& source) { return std::pair(source.step, source.isPreferred); });
    return sources;
}

void writeWeightsFrom(const WeightSource& source, const ExportRequest& request, const WorkloadSettings& workload,
                      const WeightsTarget& target, std::vector<Message>& warnings) {
    ExportFile file(request, target.path);
    // Fp32 leaves every value as it is.
    const WeightsPrecision precision = target.isExact ? WeightsPrecision::Fp32 : workload.artifactPrecision;
    Weights weights;
    TensorMetadata metadata;
    if (source.checkpoint.empty()) {
        weights = ArtifactStore(source.artifactStore).weights(source.descriptor);
        metadata = source.descriptor.metadata;
    } else {
        const CheckpointFile checkpoint(source.checkpoint);
        weights = target.isExact ? checkpoint.model() : convertToPrecision(checkpoint.model(), precision);
        metadata = checkpoint.modelMetadata(workload);
    }
    addFrozenWeights(weights, metadata, toPath(request.run.checkpoints()), precision);
    // load_state_dict() can't use int8 tensors with their scales, so they are turned back into floats.
    weights = dequantize(weights);
    const WeightFile contents =
        target.format == WeightsFormat::Torch ? asTorchFile(weights, metadata) : asSafetensors(weights, metadata);
    contents.forEachBlock(
        [&](const QByteArray& block) { file.write({block.constData(), static_cast<size_t>(block.size())}); });
    file.commit();
    if (target.isExact && source.checkpoint.empty() && source.descriptor.precision != spellingOf(precision)) {
        warnings.push_back(message("weights_rounded", "Step %1 is kept only as an artifact, so its weights have been "
                                                      "rounded to %2.")
                               .arg(source.step)
                               .arg(source.descriptor.precision));
    }
    if (!target.isExact && metadata.contains(frozenTensorsKey)) {
        warnings.push_back(message("frozen_left_out", "The file lacks the frozen weights, which the run doesn't store. "
                                                      "Build the model, and load the file with strict=False."));
    }
}

Failure noGoodCheckpoint(const RunDirectory& run) {
    return Failure(message("no_checkpoint",
                           "%1 has no good checkpoint. By default one is saved every 10 minutes, after "
                           "each epoch, and on stopping.")
                       .arg(run.folderName()));
}

/// Returns the step whose weights were written. The reason for each source that was skipped is added to `warnings`.
qint64 writeFirstUndamagedWeights(const ExportRequest& request, const RunState& state, const WeightsTarget& target,
                                  std::vector<Message>& warnings) {
    constexpr int maxRelistings = 3;
    int relistings = 0;
    std::vector<WeightSource> sources = listWeightSources(request, state, target.isExact);
    while (!sources.empty()) {
        const WeightSource source = std::move(sources.front());
        sources.erase(sources.begin());
        try {
            writeWeightsFrom(source, request, state.settings().workload, target, warnings);
            return source.step;
        } catch (const Failure& failure) {
            const std::string& code = failure.reason().code;
            // A live run may have replaced the source by a newer one since it was listed. An artifact has no
            // checkpoint path, so any failure to read one counts as that.
            const bool wasPruned = code == "cannot_read" && !QFileInfo::exists(toText(source.checkpoint));
            if (wasPruned && relistings < maxRelistings) {
                ++relistings;
                sources = listWeightSources(request, state, target.isExact);
            } else if (code.ends_with("_damaged")) { // Such as checkpoint_damaged or artifact_damaged.
                warnings.push_back(failure.reason());
            } else {
                throw;
            }
        }
    }
    if (!request.checkpoint.isEmpty() && !warnings.empty()) {
        throw Failure(warnings.back());
    }
    throw noGoodCheckpoint(request.run);
}

WeightsFormat chooseWeightsFormat(const QString& path, const WorkloadSettings& workload) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "pt" || suffix == "pth") {
        return WeightsFormat::Torch;
    }
    return suffix == "safetensors" ? WeightsFormat::Safetensors : workload.artifactRecordFormat;
}

/// Paceline saves no checkpoints of a script. This tells the user where the script's own files are.
Message whereScriptSavesWeights(const RunDirectory& run, const RunState& state) {
    Message pattern = state.sshHosts.isEmpty()
                          ? message("no_checkpoint", "A script saves its weights itself. Look in %1.")
                          : message("no_checkpoint", "A script saves its weights itself. What it wrote on SSH hosts is "
                                                     "in %2; 'paceline fetch %3' brings that up to date.");
    return std::move(pattern).arg(run.work()).arg(run.outputs()).arg(run.folderName());
}

/// Explains why the exported weights are older than the step that the run has reached.
Message whyWeightsAreOlder(const RunDirectory& run, const RunState& state) {
    const bool areSuperseded = std::ranges::any_of(keptWeights(run), [&](const KeptWeights& weights) {
        return weights.step == state.step && weights.isSuperseded();
    });
    Message pattern = areSuperseded
                          ? message("exported", "The run was resumed from a checkpoint before step %1. For the weights "
                                                "of that step, add --checkpoint %1.")
                          : message("exported", "The run has reached step %1, but has no good checkpoint from then.");
    return std::move(pattern).arg(state.step);
}

qint64 writeChosenWeights(const ExportRequest& request, const RunState& state, const WeightsTarget& target,
                          std::vector<Message>& warnings) {
    const qint64 step = writeFirstUndamagedWeights(request, state, target, warnings);
    if (state.step > step && request.checkpoint.isEmpty()) {
        warnings.push_back(whyWeightsAreOlder(request.run, state));
    }
    return step;
}

} // namespace

RunState readRunWithWeights(const ExportRequest& request) {
    if (!request.steps.isAll()) {
        throw Failure(message("bad_steps", "A range of steps doesn't apply to the model. Choose its step with "
                                           "--checkpoint."));
    }
    RunState state;
    RunReader(request.run).readAll([&](const RunUpdate& update) {
        request.throwIfCancelled();
        state.apply(update);
    });
    if (!state.settings().workloadTraits().usesEngine) {
        throw Failure(whereScriptSavesWeights(request.run, state));
    }
    if (exportableWeights(request, state).empty()) {
        throw noGoodCheckpoint(request.run);
    }
    return state;
}

qint64 writeExactWeights(const ExportRequest& request, const RunState& state, const QString& path,
                         std::vector<Message>& warnings) {
    return writeChosenWeights(request, state, {.path = path, .format = WeightsFormat::Torch, .isExact = true},
                              warnings);
}

ExportResult exportModel(const ExportRequest& request) {
    const RunState state = readRunWithWeights(request);
    const WeightsFormat format = chooseWeightsFormat(request.path, state.settings().workload);
    ExportResult result;
    const qint64 step = writeChosenWeights(request, state, {.path = request.path, .format = format}, result.warnings);
    result.outcome = message("exported", "Wrote the weights of step %1 to %2, in the format %3")
                         .arg(step)
                         .arg(request.path)
                         .arg(spellingOf(format));
    return result;
}

} // namespace paceline
