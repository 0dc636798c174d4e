#include "core/supervisor/host_runner.h"

#include "core/config/field.h"
#include "core/hosts/folders.h"
#include "core/supervisor/layout.h"
#include "core/supervisor/mirror.h"
#include "core/supervisor/snapshot.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QFileInfo>

#include <thread>

namespace paceline {
namespace {

using namespace std::chrono_literals;

constexpr auto pollInterval = 200ms;
constexpr int pollsBetweenReconnections = 10;
/// Data beyond this is hashed only if it has to be.
constexpr qint64 quicklyHashedBytes = qint64{256} << 20U;

} // namespace

HostRunner::HostRunner(int index, RunDirectory run, int attempt, const QJsonObject& settings, EventLog& log,
                       const Orders& orders)
    : index_(index), run_(std::move(run)), attempt_(attempt), settings_(settings),
      entry_(valueAt(settings, "cluster.hosts")[index].toObject()), log_(log), orders_(orders) {
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1);
}

HostRunner::~HostRunner() {
    thread_.start([this] { agent_.reset(); });
    thread_.waitForDone();
}

std::future<QJsonObject> HostRunner::post(std::function<QJsonObject()> step) {
    const auto task = std::make_shared<std::packaged_task<QJsonObject()>>([this, step = std::move(step)] {
        try {
            return step();
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            throw HostFailure(name(), reasonOf(error));
        }
    });
    std::future<QJsonObject> result = task->get_future();
    thread_.start([task] { (*task)(); });
    return result;
}

Agent& HostRunner::agent() {
    if (!agent_) {
        agent_ = std::make_unique<Agent>(entry_, valueAt(settings_, "cluster.ssh_config").toString(), orders_.cancel);
    }
    return *agent_;
}

void HostRunner::report(const Message& activity) {
    if (std::exchange(lastActivity_, activity.english()) != activity.english()) {
        log_.add("activity", {{"host", name()}, {"message", toJson(activity)}});
    }
}

/// Local ranks write straight into the run directory. Each attempt on an SSH host has a folder of its own, so that
/// nothing left there by an earlier one is taken for its work.
QString HostRunner::runFolder() const {
    return isRemote() ? QString("runs/%1-%2-%3").arg(run_.id()).arg(attempt_).arg(index_) : run_.path();
}

QString HostRunner::attemptFolder() const {
    return isRemote() ? runFolder() : run_.attempt(attempt_);
}

std::future<QJsonObject> HostRunner::probe() {
    return post([this] {
        if (isRemote()) {
            report(message("connecting", "Connecting to %1").arg(entry_.value("ssh").toString()));
        }
        QJsonObject facts = agent().call("machine").fields;
        runtime_ = agent()
                       .call("runtime", {{"python", entry_.value("python").toString()},
                                         {"any_version", workloadKind(settings_) == WorkloadKind::Script}})
                       .fields;
        for (const QString key : {"python", "python_version", "torch", "cuda", "fingerprint"}) {
            facts[key] = runtime_.value(key);
        }
        const ClockOffset clock = isRemote() ? measureClock(agent()) : ClockOffset();
        facts["clock_offset"] = clock.seconds;
        facts["clock_error"] = clock.error;
        facts["near_address"] = agent().nearAddress();
        facts["name"] = name();
        facts["remote"] = isRemote();
        return facts;
    });
}

std::future<QJsonObject> HostRunner::provision(const QString& checkpoint, bool install) {
    return post([this, checkpoint, install] {
        const OnActivity onActivity = [this](const Message& activity) { report(activity); };
        QVariantMap env = valueAt(settings_, "workload.runtime.env").toObject().toVariantMap();
        env.insert(entry_.value("env").toObject().toVariantMap());
        QJsonObject places{{"python", runtime_.value("python")},      {"engine", runtime_.value("engine")},
                           {"env", QJsonObject::fromVariantMap(env)}, {"cache", "unpacked"},
                           {"patches", attemptFolder() + "/patches"}, {"checkpoints", runFolder() + "/checkpoints"}};
        if (workloadKind(settings_) != WorkloadKind::Model) {
            placeCode(places, install, onActivity);
        }
        placeData(places, onActivity);
        if (workloadKind(settings_) != WorkloadKind::Script) {
            provideEngine(agent(), runtime_, onActivity);
            placeWeights(places, checkpoint, onActivity);
        }
        return places;
    });
}

void HostRunner::placeCode(QJsonObject& places, bool install, const OnActivity& onActivity) {
    const QJsonObject within = snapshotPlaces(settings_);
    std::ranges::for_each(within.keys(), [&](const QString& key) { places[key] = within[key]; });
    if (const QJsonArray needed = valueAt(settings_, "workload.runtime.requirements").toArray(); !needed.isEmpty()) {
        places["packages"] =
            providePackages(agent(), {{"python", places["python"]}, {"env", places["env"]}, {"requirements", needed}},
                            install, onActivity);
    }
    places["code"] =
        isRemote() ? provideFolder(agent(), run_.code(), folderManifest(run_.code()), "code", onActivity) : run_.code();
    places["work"] = isRemote() ? "work/" + run_.id() : run_.path() + "/work";
}

void HostRunner::placeData(QJsonObject& places, const OnActivity& onActivity) {
    const QJsonValue dataset = valueAt(settings_, "workload.dataset");
    const QString root = entry_.value("data_root").toString(dataset["root"].toString());
    if (root.isEmpty()) {
        return;
    }
    const QString format = workloadKind(settings_) == WorkloadKind::Model ? dataset["format"].toString() : QString();
    const QString wanted = dataset["manifest_hash"].toString("auto");
    const bool copied = isRemote() && !entry_.contains("data_root");
    const bool optional = wanted == "auto" && !copied;
    const std::unique_ptr<Agent> here =
        copied ? std::make_unique<Agent>(QJsonObject(), QString(), orders_.cancel) : nullptr;
    const Manifest manifest = dataManifest(copied ? *here : agent(), root, format,
                                           optional ? quicklyHashedBytes : std::numeric_limits<qint64>::max());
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
        log_.add("data", {{"host", name()}, {"manifest_hash", hash}});
    }
    places["data_root"] = copied ? provideFolder(agent(), root, manifest, "data", onActivity) : root;
}

void HostRunner::placeWeights(QJsonObject& places, const QString& checkpoint, const OnActivity& onActivity) {
    const QString file = checkpoint.isEmpty() ? valueAt(settings_, "training.init_from").toString() : checkpoint;
    const QString name = QFileInfo(file).fileName();
    const QString there = runFolder() + (checkpoint.isEmpty() ? "/init/" : "/checkpoints/") + name;
    if (file.isEmpty()) {
        return;
    }
    if (isRemote()) {
        putFile(agent(), file, there, onActivity);
    }
    places[checkpoint.isEmpty() ? "init_from" : "resume_from"] = !checkpoint.isEmpty() ? name
                                                                 : isRemote()          ? there
                                                                                       : file;
}

std::future<QJsonObject> HostRunner::launch(const QJsonObject& plan) {
    return post([this, plan] { return agent().call("launch", {{"folder", attemptFolder()}, {"plan", plan}}).fields; });
}

std::future<QJsonObject> HostRunner::follow(const QList<int>& ranks) {
    return post([this, ranks] {
        bool linked = true;
        for (int polls = 0; !orders_.cancel; ++polls) {
            try {
                const bool tries = linked || polls % pollsBetweenReconnections == 0;
                if (tries && !pollOnce(ranks)) {
                    return QJsonObject();
                }
                if (tries && !std::exchange(linked, true)) {
                    log_.add("reconnected", {{"host", name()}});
                }
            } catch (const Failure& failure) {
                if (failure.reason().code == "cannot_write") {
                    throw;
                }
                agent_.reset();
                if (std::exchange(linked, false)) {
                    const Message text = message("link_lost", "The connection was lost. Its ranks go on, and Paceline "
                                                              "keeps trying to reach them. %1")
                                             .arg(wording(failure.reason()));
                    log_.addIncident({"link_lost", {}, name(), text});
                    polls = 0;
                }
            }
            std::this_thread::sleep_for(pollInterval);
        }
        throw Cancelled();
    });
}

/// False once the ranks have gone and all that they wrote is here.
bool HostRunner::pollOnce(const QList<int>& ranks) {
    QJsonObject keeper{{"folder", attemptFolder()}, {"host", index_}};
    if (const bool kill = orders_.kill; kill || (orders_.stop && !stopSent_)) {
        agent().call("signal", {{"folder", attemptFolder()}, {"host", index_}, {"kill", kill}});
        stopSent_ = true;
    }
    for (QString patch;
         isRemote() && ranks.contains(0) && QFile::exists(patch = run_.patchFile(attempt_, patchesSent_ + 1));
         ++patchesSent_) {
        putFile(agent(), patch, attemptFolder() + "/patches/" + QFileInfo(patch).fileName());
    }
    QStringList names;
    for (const QString kind : {"log", "journal"}) {
        for (const int rank : isRemote() ? ranks : QList<int>()) {
            names << QFileInfo(run_.rankFile(attempt_, rank, kind)).fileName();
        }
        if (isRemote()) {
            names << QFileInfo(run_.hostFile(attempt_, index_, kind)).fileName();
        }
    }
    keeper["offsets"] = mirroredLengths(run_.attempt(attempt_), names);
    const Agent::Reply reply = agent().call("poll", keeper);
    const bool more = appendMirrored(run_.attempt(attempt_), names, reply) || reply.fields["alive"].toBool();
    if (isRemote() && ranks.contains(0)) {
        mirrorCheckpoints(agent(), runFolder() + "/checkpoints", reply.fields["checkpoints"].toVariant().toStringList(),
                          run_.checkpoints(), orders_.keptCheckpoints, log_);
    }
    if (isRemote() && !more) {
        agent().call("remove", {{"path", runFolder()}});
    }
    return more;
}

} // namespace paceline
