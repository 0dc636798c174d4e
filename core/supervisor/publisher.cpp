#include "core/supervisor/publisher.h"

#include "core/artifact/artifact_store.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>

namespace paceline {
namespace {

QJsonValue originOf(const QJsonObject& settings) {
    const QString file = valueAt(settings, "training.init_from").toString();
    return QFileInfo(file).isFile()
               ? QJsonObject{{"file", file}, {"sha256", sha256Of(MappedFile(toPath(file)).bytes())}}
               : QJsonValue();
}

} // namespace

void Publisher::poll(const QJsonObject& settings) {
    if (working_.valid() && working_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        return;
    }
    const std::filesystem::path folder = toPath(run_.checkpoints());
    const auto all = listCheckpoints(folder);
    const std::pair now(all.empty() ? -1 : all.rbegin()->first, markedBest(folder).value_or(-1));
    if (!all.empty() && now != seen_) {
        seen_ = now;
        working_ = std::async(std::launch::async, [this, settings] { publishNew(settings); });
    }
}

void Publisher::finish(const QJsonObject& settings) {
    working_ = {};
    poll(settings);
    working_ = {};
}

void Publisher::publishNew(const QJsonObject& settings) const {
    const ArtifactStore store(run_.artifacts());
    const std::filesystem::path folder = toPath(run_.checkpoints());
    for (const auto& [step, path] : listCheckpoints(folder)) {
        try {
            // The best may come from its host after later ones.
            const auto known = store.descriptors();
            const bool isNewBest = step == markedBest(folder) && !known.contains(step);
            if (known.empty() || step > known.rbegin()->first || isNewBest) {
                store.publish(CheckpointFile(path), settings["workload"],
                              known.empty() ? originOf(settings) : QJsonValue());
            }
            // Until the best has an artifact, the best before it keeps its own.
            if (const auto best = markedBest(folder); !best || *best <= step) {
                store.prune(valueAt(settings, "training.keep_checkpoints").toInteger(), best);
            }
        } catch (const std::exception& error) {
            if (std::filesystem::exists(path)) { // Else a newer one has taken its place.
                log_.addIncident({"not_published",
                                  {},
                                  {},
                                  message("not_published", "The weights of step %1 were not published. %2")
                                      .arg(step)
                                      .arg(reasonOf(error))});
            }
        }
    }
}

} // namespace paceline
