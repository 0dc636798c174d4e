#include "core/supervisor/host_setup.h"

#include "core/config/field.h"
#include "core/supervisor/snapshot.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// Data beyond this is hashed only if it has to be.
constexpr qint64 quicklyHashedBytes = qint64{256} << 20U;

} // namespace

Manifest LocalFiles::data(const QString& root, const QString& format, const Access& access) {
    const std::lock_guard lock(mutex_);
    if (!data_) {
        Agent here({}, access);
        data_ = dataManifest(here, root, format);
    }
    return *data_;
}

Manifest LocalFiles::code(const RunDirectory& run) {
    const std::lock_guard lock(mutex_);
    if (!code_) {
        code_ = folderManifest(run.code());
    }
    return *code_;
}

void HostSetup::report(const Message& activity) {
    if (std::exchange(lastActivity_, activity.english()) != activity.english()) {
        attempt_.log.add("activity", {{"host", name()}, {"message", toJson(activity)}});
    }
}

/// Local ranks write straight into the run directory. Each attempt on an SSH host has a folder of its own, so that
/// nothing left there by an earlier one is taken for its work.
QString HostSetup::runFolder() const {
    return isRemote() ? QString("runs/%1-%2-%3").arg(attempt_.run.id()).arg(attempt_.number).arg(index_)
                      : attempt_.run.path();
}

QString HostSetup::attemptFolder() const {
    return isRemote() ? runFolder() : attempt_.run.attempt(attempt_.number);
}

QString HostSetup::workFolder() const {
    return isRemote() ? "work/" + attempt_.run.id() : attempt_.run.path() + "/work";
}

QJsonObject HostSetup::probe(Agent& agent) {
    QJsonObject facts = agent.call("machine").fields;
    runtime_ = agent
                   .call("runtime", {{"python", entry_.value("python").toString()},
                                     {"any_version", workloadKind(settings_) == WorkloadKind::Script}})
                   .fields;
    for (const QString key : {"python", "python_version", "torch", "cuda", "fingerprint"}) {
        facts[key] = runtime_.value(key);
    }
    const ClockOffset clock = isRemote() ? measureClock(agent) : ClockOffset();
    facts["clock_offset"] = clockOffset_ = clock.seconds;
    facts["clock_error"] = clock.error;
    facts["name"] = name();
    facts["remote"] = isRemote();
    return facts;
}

QJsonObject HostSetup::provision(Agent& agent, const std::optional<QString>& checkpoint) {
    QVariantMap env = valueAt(settings_, "workload.runtime.env").toObject().toVariantMap();
    env.insert(entry_.value("env").toObject().toVariantMap());
    QJsonObject places{{"host", index_},
                       {"clock_origin", attempt_.log.clockOrigin() + clockOffset_},
                       {"python", runtime_.value("python")},
                       {"engine", runtime_.value("engine")},
                       {"env", QJsonObject::fromVariantMap(env)},
                       {"cache", "unpacked"},
                       {"patches", attemptFolder() + "/patches"},
                       {"checkpoints", runFolder() + "/checkpoints"}};
    if (workloadKind(settings_) != WorkloadKind::Model) {
        placeCode(agent, places);
    }
    placeData(agent, places);
    if (workloadKind(settings_) != WorkloadKind::Script) {
        provideEngine(agent, runtime_, onActivity_);
        if (checkpoint) {
            placeWeights(agent, places, *checkpoint);
        }
    }
    return places;
}

void HostSetup::placeCode(Agent& agent, QJsonObject& places) {
    const RunDirectory& run = attempt_.run;
    const QJsonObject within = snapshotPlaces(settings_);
    std::ranges::for_each(within.keys(), [&](const QString& key) { places[key] = within[key]; });
    if (const QJsonArray needed = valueAt(settings_, "workload.runtime.requirements").toArray(); !needed.isEmpty()) {
        places["packages"] =
            providePackages(agent, {{"python", places["python"]}, {"env", places["env"]}, {"requirements", needed}},
                            attempt_.request.value("install_packages").toBool(), onActivity_);
    }
    places["code"] =
        isRemote() ? provideFolder(agent, run.code(), attempt_.files.code(run), "code", onActivity_) : run.code();
    places["work"] = workFolder();
}

void HostSetup::placeData(Agent& agent, QJsonObject& places) {
    const QJsonValue dataset = valueAt(settings_, "workload.dataset");
    const QString root = entry_.value("data_root").toString(dataset["root"].toString());
    if (root.isEmpty()) {
        return;
    }
    const QString format = workloadKind(settings_) == WorkloadKind::Model ? dataset["format"].toString() : QString();
    const QString wanted = dataset["manifest_hash"].toString("auto");
    const bool copied = isRemote() && !entry_.contains("data_root");
    const bool optional = wanted == "auto" && !attempt_.isTrial();
    const Manifest manifest =
        copied ? attempt_.files.data(root, format, attempt_.access)
               : dataManifest(agent, root, format, optional ? quicklyHashedBytes : std::numeric_limits<qint64>::max());
    const QString hash = manifestHash(manifest);
    if (wanted != "auto" && hash != wanted) {
        throw Failure(message("manifest_mismatch",
                              "The %1 files of %2 have the hash %3, not the one in "
                              "workload.dataset.manifest_hash. Restore the data, or change the hash.")
                          .arg(manifest.size())
                          .arg(root)
                          .arg(hash));
    }
    if (!manifest.isEmpty()) {
        attempt_.log.add("data", {{"host", name()}, {"manifest_hash", hash}});
    }
    places["data_root"] = copied ? provideFolder(agent, root, manifest, "data", onActivity_) : root;
}

void HostSetup::placeWeights(Agent& agent, QJsonObject& places, const QString& checkpoint) {
    if (!checkpoint.isEmpty()) {
        const QString name = QFileInfo(checkpoint).fileName();
        if (isRemote()) {
            putFile(agent, checkpoint, runFolder() + "/checkpoints/" + name, onActivity_);
        }
        places["resume_from"] = name;
    } else if (const QString file = valueAt(settings_, "training.init_from").toString(); !file.isEmpty()) {
        places["init_from"] =
            isRemote()
                ? provideFolder(agent, file, {{"", sha256Of(MappedFile(toPath(file)).bytes())}}, "data", onActivity_)
                : file;
    }
}

} // namespace paceline
