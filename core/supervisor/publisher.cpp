#include "core/supervisor/publisher.h"

#include "core/artifact/artifact_store.h"
#include "core/artifact/checkpoint_format.h"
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
    if (const auto all = listCheckpoints(toPath(run_.checkpoints()));
        !all.empty() && all.rbegin()->first != newestSeen_) {
        newestSeen_ = all.rbegin()->first;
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
    for (const auto& [step, path] : listCheckpoints(toPath(run_.checkpoints()))) {
        try {
            if (const auto known = store.descriptors(); known.empty() || step > known.rbegin()->first) {
                store.publish(CheckpointFile(path), settings["workload"],
                              known.empty() ? originOf(settings) : QJsonValue());
                store.prune(valueAt(settings, "training.keep_checkpoints").toInteger());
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
