#include "core/supervisor/host_setup.h"

#include "core/control/forwarded_variables.h"
#include "core/runfile/fields/field.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/wording.h"

#include <QFileInfo>

namespace paceline {
namespace {

/// Data beyond this is hashed only if it has to be.
constexpr qint64 quicklyHashedBytes = qint64{256} << 20U;

/// By the best evidence that both have. Times change when data is copied, so they count only in the same place.
bool isSameData(const DataIdentity& one, const DataIdentity& other, bool onSameHost) {
    if (!one.manifestHash.isEmpty() && !other.manifestHash.isEmpty()) {
        return one.manifestHash == other.manifestHash;
    }
    if (one.sizesHash.isEmpty() || other.sizesHash.isEmpty()) {
        return true;
    }
    const bool inSamePlace = onSameHost && one.root == other.root;
    return one.sizesHash == other.sizesHash && (!inSamePlace || one.timesHash == other.timesHash);
}

} // namespace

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
    if (workloadKind(settings_) != WorkloadKind::Model) {
        facts["project_modules"] = findProjectModules(agent);
    }
    facts["name"] = name();
    facts["remote"] = isRemote();
    return facts;
}

QJsonObject HostSetup::provision(Agent& agent, const StartingPoint* start) {
    QJsonObject places{{"host", index_},
                       {"clock_origin", attempt_.log.clockOrigin() + clockOffset_},
                       {"python", runtime_.value("python")},
                       {"engine", runtime_.value("engine")},
                       {"env", variableLayers()},
                       {"cache", "unpacked"},
                       {"patches", attemptFolder() + "/patches"},
                       {"checkpoints", runFolder() + "/checkpoints"}};
    if (workloadKind(settings_) != WorkloadKind::Model) {
        if (isRemote() && start != nullptr) {
            noteVariablesOnlyHere(agent);
        }
        placeCode(agent, places);
    }
    placeData(agent, places);
    if (workloadKind(settings_) != WorkloadKind::Script) {
        provideEngine(agent, runtime_, onActivity_);
        if (start != nullptr) {
            placeWeights(agent, places, *start);
        }
    }
    return places;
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
    LocalFiles::Data data;
    auto& [listing, manifest, tree] = data;
    if (copied) {
        data = attempt_.files.data(root, format, attempt_.access);
    } else {
        listing = DataListing::of(agent, root, format);
        manifest = listing.manifest(agent, optional ? quicklyHashedBytes : std::numeric_limits<qint64>::max());
    }
    const QString hash = manifestHash(manifest);
    if (wanted != "auto" && hash != wanted) {
        throw Failure(message("manifest_mismatch",
                              "The %1 files of %2 have the hash %3, not the one in "
                              "workload.dataset.manifest_hash. Restore the data, or change the hash.")
                          .arg(manifest.size())
                          .arg(root)
                          .arg(hash));
    }
    const bool hasSameHash =
        checkDataIsUnchanged({root, manifest.isEmpty() ? QString() : hash, listing.sizesHash, listing.timesHash});
    attempt_.log.add("data", {{"host", name()},
                              {"root", root},
                              {"manifest_hash", manifest.isEmpty() ? QJsonValue() : hash},
                              {"sizes_hash", listing.sizesHash},
                              {"times_hash", listing.timesHash}});
    places["data_root"] = copied ? provideFolder(agent, root, tree, "data", onActivity_) : root;
    if (workloadKind(settings_) != WorkloadKind::Model) {
        places["copies_data"] = copied;
        placeDataOrder(agent, places, hasSameHash);
    }
}

/// The data's hash covers neither hidden files nor empty folders, though code may count them as classes.
void HostSetup::placeDataOrder(Agent& agent, QJsonObject& places, bool hasSameHash) {
    const QString ownRoot = entry_.value("data_root").toString();
    const LocalFiles::DataOrder own{ownRoot.isEmpty() ? ListingOrder()
                                                      : ListingOrder::fromBytes(listingOrderOf(agent, ownRoot)),
                                    name() + ":" + ownRoot,
                                    {}};
    const LocalFiles::DataOrder common = attempt_.files.dataOrder(attempt_.run, settings_, attempt_.access, own);
    const auto warn = [this](const Message& text) {
        attempt_.log.addIncident({"data_entries_differ", {}, name(), text});
    };
    if (const QStringList names = own.order.differences(common.order); !names.isEmpty()) {
        warn(message("data_entries_differ",
                     "Only one of %1 and %2 has these entries: %3. Code that lists the data would see different files. "
                     "Correct the host's data_root, or leave it out to have the data copied.")
                 .arg(ownRoot)
                 .arg(common.place)
                 .arg(names.join(", ")));
    }
    if (hasSameHash && !attempt_.earlier.data.isEmpty() && !common.changed.isEmpty()) {
        warn(message("data_entries_differ", "These entries of the data have come or gone since the last launch: %1. If "
                                            "your code counts them as classes or samples, stop the run and undo that.")
                 .arg(common.changed.join(", ")));
    }
    places["data_order"] = dataOrderFile(attempt_.run);
}

bool HostSetup::checkDataIsUnchanged(const DataIdentity& now) {
    const QMap<QString, DataIdentity>& earlier = attempt_.earlier.data;
    const bool isUnchanged = earlier.contains(name())
                                 ? isSameData(now, earlier[name()], true)
                                 : earlier.isEmpty() || std::ranges::any_of(earlier, [&](const DataIdentity& other) {
                                       return isSameData(now, other, false);
                                   });
    if (isUnchanged) {
        return true;
    }
    const Message finding =
        (now.manifestHash.isEmpty()
             ? message("data_changed",
                       "The files of %1 have other names, sizes or times than when the run last trained.")
             : message("data_changed", "The data in %1 has another hash than when the run last trained."))
            .arg(now.root);
    if (attempt_.request["refuses_changed_data"].toBool()) {
        throw Failure(
            message("data_changed", "%1 Put the data back, or resume with --accept-changed-data.").arg(finding));
    }
    attempt_.log.addIncident(
        {"data_changed", {}, name(), message("data_changed", "%1 The run goes on with it.").arg(finding)});
    return false;
}

QJsonObject HostSetup::launch(Agent& agent, QJsonObject plan) {
    sendOrders(agent, plan);
    const QJsonObject answer =
        agent
            .call("launch",
                  {{"folder", attemptFolder()}, {"plan", plan}, {"forwarded", forwardedValues(attempt_.request)}})
            .fields;
    for (const QJsonValue note : answer["notes"].toArray()) {
        const Message text = messageFromJson(note.toObject());
        attempt_.log.addIncident({QString::fromStdString(text.code), {}, name(), text});
    }
    return answer;
}

void HostSetup::releaseData(Agent& agent) const {
    if (isRemote()) {
        agent.call("release", {{"run_id", attempt_.run.id()}, {"whole", attempt_.isTrial()}});
    }
}

void HostSetup::collectOutputs(Agent& agent, const std::function<void()>& onProgress) {
    if (workloadKind(settings_) == WorkloadKind::Model || attempt_.isTrial()) {
        return;
    }
    const qint64 mostBytes = std::llround(valueAt(settings_, "output.fetch_limit_mb").toDouble() * 1e6);
    try {
        const HostOutputs outputs =
            isRemote() ? fetchOutputs(agent, attempt_.run, name(), mostBytes, [&](qint64, qint64) { onProgress(); })
                       : countLocalOutputs(agent, attempt_.run);
        QJsonObject fields = toJson(outputs);
        fields["host"] = name();
        attempt_.log.add("outputs", fields);
    } catch (const Failure& failure) {
        if (failure.reason().code == "link_lost") {
            throw;
        }
        attempt_.log.addIncident({"outputs_left", {}, name(), failure.reason()});
    }
}

void HostSetup::placeWeights(Agent& agent, QJsonObject& places, const StartingPoint& start) {
    places["start"] = start.toJson();
    if (!start.checkpoint().isEmpty()) {
        const QString name = QFileInfo(start.checkpoint()).fileName();
        if (isRemote()) {
            putFile(agent, start.checkpoint(), runFolder() + "/checkpoints/" + name, onActivity_);
        }
        places["resume_from"] = name;
    } else if (!start.weights().isEmpty()) {
        const QString there = attemptFolder() + "/" + QFileInfo(start.weights()).fileName();
        if (isRemote()) {
            putFile(agent, start.weights(), there, onActivity_);
        }
        places["init_from"] = there;
    } else if (const QString file = valueAt(settings_, "training.init_from").toString(); !file.isEmpty()) {
        places["init_from"] =
            isRemote()
                ? provideFolder(agent, file, FolderTree{Manifest{{"", sha256Of(MappedFile(toPath(file)).bytes())}}},
                                "data", onActivity_)
                : file;
    }
}

} // namespace paceline
