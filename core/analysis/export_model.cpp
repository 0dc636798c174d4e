#include "core/analysis/export_file.h"
#include "core/artifact/artifact_store.h"
#include "core/artifact/checkpoint_format.h"
#include "core/artifact/weight_file.h"
#include "core/journal/run_state.h"
#include "core/support/files.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// Somewhere to take the weights of a step from.
struct WeightSource {
    qint64 step = 0;
    int preference = 0;               ///< Among those of its step.
    std::filesystem::path checkpoint; ///< Empty for an artifact.
    QJsonObject descriptor = {};
};

/// The best first.
std::vector<WeightSource> weightSourcesOf(const RunDirectory& run, const QJsonValue& workload) {
    // A live run may prune an artifact's chunks while they are read, but a checkpoint that is open stays readable.
    const bool live = run.isLocked();
    const auto artifacts = ArtifactStore(run.artifacts()).descriptors();
    const auto checkpoints = listCheckpoints(toPath(run.checkpoints()));
    std::vector<WeightSource> sources;
    sources.reserve(artifacts.size() + checkpoints.size());
    for (const auto& [step, path] : checkpoints) {
        sources.push_back({step, 0, path});
    }
    for (const auto& [step, descriptor] : artifacts) {
        if (!checkpoints.contains(step) || descriptor["precision"] == workload["artifact_precision"]) {
            sources.push_back({step, live ? -1 : 1, {}, descriptor});
        }
    }
    std::ranges::sort(sources, std::greater(),
                      [](const WeightSource& source) { return std::pair(source.step, source.preference); });
    return sources;
}

void writeWeights(const ExportRequest& request, const WeightSource& source, const QJsonValue& workload,
                  const QString& format) {
    Weights weights;
    QJsonObject metadata = source.descriptor["metadata"].toObject();
    ExportFile file(request, request.path);
    if (source.checkpoint.empty()) {
        weights = ArtifactStore(request.run.artifacts()).weights(source.descriptor);
    } else {
        const CheckpointFile checkpoint(source.checkpoint);
        weights = inPrecision(checkpoint.model(), workload["artifact_precision"].toString());
        metadata = checkpoint.modelMetadata(workload);
    }
    weights = inFloatingPoint(weights);
    (format == "torch" ? asTorchFile(weights) : asSafetensors(weights, metadata))
        .forEachPiece(
            [&](const QByteArray& piece) { file.write({piece.constData(), static_cast<size_t>(piece.size())}); });
    file.commit();
}

/// Returns the step, and notes the damage that it had to pass over.
qint64 writeNewestWeights(const ExportRequest& request, const QJsonValue& workload, const QString& format,
                          std::vector<Message>& damage) {
    std::vector<WeightSource> sources = weightSourcesOf(request.run, workload);
    for (int relistings = 3; !sources.empty();) {
        const WeightSource source = std::move(sources.front());
        sources.erase(sources.begin());
        try {
            writeWeights(request, source, workload, format);
            return source.step;
        } catch (const Failure& failure) {
            const std::string& code = failure.reason().code;
            if (code == "cannot_read" && !QFileInfo::exists(toText(source.checkpoint)) && relistings-- > 0) {
                sources = weightSourcesOf(request.run, workload); // A newer one has just replaced it.
            } else if (code.ends_with("_damaged")) {
                damage.push_back(failure.reason());
            } else {
                throw;
            }
        }
    }
    throw Failure(message("no_checkpoint", "%1 has no good checkpoint. One is saved after each epoch, and on stopping.")
                      .arg(request.run.label()));
}

} // namespace

Exported exportModel(const ExportRequest& request) {
    if (!request.steps.isAll()) {
        throw Failure(message("bad_steps", "A range of steps doesn't apply to the model: the newest weights are "
                                           "exported. Leave the range out."));
    }
    RunState state;
    RunReader(request.run).readAll([&](const RunUpdate& update) {
        request.checkCancelled();
        state.apply(update);
    });
    if (state.runsScript()) {
        throw Failure(message("no_checkpoint",
                              "A script saves its weights itself. Look in %1, or in work/%2 of an SSH host's workdir.")
                          .arg(request.run.path() + "/work")
                          .arg(request.run.id()));
    }
    const QJsonValue workload = state.request.value("settings")["workload"];
    const QString suffix = QFileInfo(request.path).suffix().toLower();
    const QString format = suffix == "pt" || suffix == "pth" ? "torch"
                           : suffix == "safetensors"         ? suffix
                                                             : workload["artifact_record_format"].toString();
    Exported exported;
    const qint64 step = writeNewestWeights(request, workload, format, exported.cautions);
    exported.outcome = message("exported", "Wrote the weights of step %1 to %2, in the format %3")
                           .arg(step)
                           .arg(request.path)
                           .arg(format);
    if (state.step > step) {
        exported.cautions.push_back(
            message("exported", "The run has reached step %1, but has no good checkpoint from then.").arg(state.step));
    }
    return exported;
}

} // namespace paceline
