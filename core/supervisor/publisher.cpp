#include "core/supervisor/publisher.h"

#include "core/artifact/artifact_store.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// The parent of a run's first artifact is the file of `training.init_from`, if there is one.
std::optional<ArtifactParent> parentOfFirstArtifact(const Settings& settings) {
    const QString& file = settings.training.initFrom;
    if (!QFileInfo(file).isFile()) {
        return std::nullopt;
    }
    return ArtifactParent{.file = file, .sha256 = sha256Of(MappedFile(toPath(file)).bytes())};
}

} // namespace

void Publisher::poll(const Settings& settings) {
    const bool isBusy = worker_.valid() && worker_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
    if (isBusy) {
        return;
    }
    const std::filesystem::path folder = toPath(run_.checkpoints());
    const auto checkpoints = listCheckpoints(folder);
    if (checkpoints.empty()) {
        return;
    }
    const int64_t newestStep = checkpoints.rbegin()->first;
    const int64_t bestStep = readBestStep(folder).value_or(-1);
    if (newestStep != seenNewestStep_ || bestStep != seenBestStep_) {
        seenNewestStep_ = newestStep;
        seenBestStep_ = bestStep;
        // The worker gets a copy of the settings, since a hot patch may change them meanwhile.
        worker_ = std::async(std::launch::async, [this, settings] { publishNewCheckpoints(settings); });
    }
}

void Publisher::finish(const Settings& settings) {
    worker_ = {};
    poll(settings);
    worker_ = {};
}

void Publisher::publishNewCheckpoints(const Settings& settings) const {
    const ArtifactStore store(run_.artifacts());
    const std::filesystem::path folder = toPath(run_.checkpoints());
    for (const auto& [step, path] : listCheckpoints(folder)) {
        try {
            const auto published = store.descriptors();
            // The best checkpoint may arrive from its host after later ones.
            const bool isNewBest = step == readBestStep(folder) && !published.contains(step);
            if (published.empty() || step > published.rbegin()->first || isNewBest) {
                store.publish(CheckpointFile(path), settings.workload,
                              published.empty() ? parentOfFirstArtifact(settings) : std::nullopt);
            }
            // Nothing is pruned until the best checkpoint has an artifact, so the best one before it keeps its own.
            const std::optional<int64_t> bestStep = readBestStep(folder);
            if (!bestStep || *bestStep <= step) {
                store.prune(settings.training.keepCheckpoints, bestStep);
            }
        } catch (const std::exception& error) {
            // A checkpoint that has been pruned meanwhile is no loss, as a newer one has taken its place.
            if (std::filesystem::exists(path)) {
                const Message text = message("not_published", "The weights of step %1 were not published. %2")
                                         .arg(step)
                                         .arg(reasonOf(error));
                log_.add(IncidentEvent{.kind = "not_published", .message = text});
            }
        }
    }
}

} // namespace paceline
