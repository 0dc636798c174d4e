#include "core/artifact/artifact_store.h"
#include "core/artifact/weight_file.h"
#include "core/export/export_file.h"
#include "core/runs/state/kept_weights.h"
#include "core/support/files.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// Somewhere to take the weights of a step from.
struct WeightSource {
    qint64 step = 0;
    int preference = 0;               ///< Among those of its step.
    std::filesystem::path checkpoint; ///< Empty for an artifact.
    QString artifacts = {};
    QJsonObject descriptor = {};
};

/// The one to try first comes first. Without a choice, they are of all steps but those that were set aside.
std::vector<WeightSource> weightSourcesOf(const ExportRequest& request, const RunState& state) {
    std::vector<KeptWeights> candidates;
    if (request.checkpoint.isEmpty()) {
        candidates = keptWeights(request.run);
        std::erase_if(candidates, [](const KeptWeights& weights) { return weights.setAsideIn > 0; });
    } else {
        candidates = {chooseWeights(request.run, state, request.checkpoint)};
    }
    // A live run may prune an artifact's chunks while they are read, but a checkpoint that is open stays readable.
    const bool live = request.run.isLocked();
    const QJsonValue precision = valueAt(state.request, "settings.workload.artifact_precision");
    std::map<qint64, QJsonObject> descriptors;
    std::vector<WeightSource> sources;
    for (const auto& [step, setAsideIn, checkpoint, artifacts] : candidates) {
        if (!checkpoint.empty()) {
            sources.push_back({step, 0, checkpoint});
        }
        if (!artifacts.isEmpty() && descriptors.empty()) {
            descriptors = ArtifactStore(artifacts).descriptors();
        }
        if (descriptors.contains(step) && (checkpoint.empty() || descriptors[step].value("precision") == precision)) {
            sources.push_back({step, live ? -1 : 1, {}, artifacts, descriptors[step]});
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
        weights = ArtifactStore(source.artifacts).weights(source.descriptor);
    } else {
        const CheckpointFile checkpoint(source.checkpoint);
        weights = inPrecision(checkpoint.model(), workload["artifact_precision"].toString());
        metadata = checkpoint.modelMetadata(workload);
    }
    weights = inFloatingPoint(weights);
    (format == "torch" ? asTorchFile(weights, metadata) : asSafetensors(weights, metadata))
        .forEachPiece(
            [&](const QByteArray& piece) { file.write({piece.constData(), static_cast<size_t>(piece.size())}); });
    file.commit();
}

/// Returns the step, and notes the damage that it had to pass over.
qint64 writeFirstGoodWeights(const ExportRequest& request, const RunState& state, const QString& format,
                             std::vector<Message>& damage) {
    const QJsonValue workload = valueAt(state.request, "settings.workload");
    std::vector<WeightSource> sources = weightSourcesOf(request, state);
    for (int relistings = 3; !sources.empty();) {
        const WeightSource source = std::move(sources.front());
        sources.erase(sources.begin());
        try {
            writeWeights(request, source, workload, format);
            return source.step;
        } catch (const Failure& failure) {
            const std::string& code = failure.reason().code;
            if (code == "cannot_read" && !QFileInfo::exists(toText(source.checkpoint)) && relistings-- > 0) {
                sources = weightSourcesOf(request, state); // A newer one has just replaced it.
            } else if (code.ends_with("_damaged")) {
                damage.push_back(failure.reason());
            } else {
                throw;
            }
        }
    }
    if (!request.checkpoint.isEmpty() && !damage.empty()) {
        throw Failure(damage.back());
    }
    throw Failure(message("no_checkpoint", "%1 has no good checkpoint. By default one is saved every 10 minutes, after "
                                           "each epoch, and on stopping.")
                      .arg(request.run.label()));
}

} // namespace

Exported exportModel(const ExportRequest& request) {
    if (!request.steps.isAll()) {
        throw Failure(message("bad_steps", "A range of steps doesn't apply to the model. Choose its step with "
                                           "--checkpoint."));
    }
    RunState state;
    RunReader(request.run).readAll([&](const RunUpdate& update) {
        request.checkCancelled();
        state.apply(update);
    });
    if (state.runsScript()) {
        Message text =
            state.sshHosts.isEmpty()
                ? message("no_checkpoint", "A script saves its weights itself. Look in %1.")
                : message("no_checkpoint", "A script saves its weights itself. What it wrote on SSH hosts is "
                                           "in %2; 'paceline fetch %3' brings that up to date.");
        throw Failure(std::move(text).arg(request.run.work()).arg(request.run.outputs()).arg(request.run.label()));
    }
    const QJsonValue workload = state.request.value("settings")["workload"];
    const QString suffix = QFileInfo(request.path).suffix().toLower();
    const QString format = suffix == "pt" || suffix == "pth" ? "torch"
                           : suffix == "safetensors"         ? suffix
                                                             : workload["artifact_record_format"].toString();
    Exported exported;
    const qint64 step = writeFirstGoodWeights(request, state, format, exported.cautions);
    exported.outcome = message("exported", "Wrote the weights of step %1 to %2, in the format %3")
                           .arg(step)
                           .arg(request.path)
                           .arg(format);
    if (state.step > step && request.checkpoint.isEmpty()) {
        const bool wentBack = std::ranges::any_of(keptWeights(request.run), [&](const KeptWeights& weights) {
            return weights.step == state.step && weights.setAsideIn > 0;
        });
        Message text = wentBack
                           ? message("exported", "The run has gone back from step %1. For those weights, add "
                                                 "--checkpoint %1.")
                           : message("exported", "The run has reached step %1, but has no good checkpoint from then.");
        exported.cautions.push_back(std::move(text).arg(state.step));
    }
    return exported;
}

} // namespace paceline
