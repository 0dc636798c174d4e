#include "core/supervisor/host/host_setup.h"

#include "core/control/forwarded_variables.h"
#include "core/support/files.h"

#include <QDir>
#include <QFileInfo>

#include <cmath>

namespace paceline {

void HostSetup::reportActivity(const Message& activity) {
    if (activity.english() == lastActivity_) {
        return;
    }
    lastActivity_ = activity.english();
    attempt_.log.add(ActivityEvent{.host = spec_.name, .message = activity});
}

void HostSetup::reportIncident(const Message& reason) const {
    attempt_.log.add(IncidentEvent{.kind = QString::fromStdString(reason.code), .host = spec_.name, .message = reason});
}

/// Local ranks write straight into the run directory. Each attempt on an SSH host has a folder of its own, so that
/// nothing that an earlier attempt left there is taken for its work.
QString HostSetup::runFolder() const {
    if (!spec_.isRemote()) {
        return attempt_.run.path();
    }
    return QString("runs/%1-%2-%3").arg(attempt_.run.id()).arg(attempt_.number).arg(index_);
}

QString HostSetup::attemptFolder() const {
    return spec_.isRemote() ? runFolder() : attempt_.run.attempt(attempt_.number);
}

HostFacts HostSetup::probe(Agent& agent) {
    const MachineFacts machine = agent.call(machineRequestFor(spec_, attempt_.settings().workload.runtime.env));
    runtime_ = agent.call(RuntimeRequest{.python = spec_.python, .acceptsAnyVersion = !traits().usesEngine});
    const ClockOffset clock = spec_.isRemote() ? measureClock(agent) : ClockOffset();
    clockOffsetSeconds_ = clock.seconds;

    const TorchEnvironment& environment = runtime_;
    HostFacts facts{machine, environment};
    facts.name = spec_.name;
    facts.remote = spec_.isRemote();
    facts.clockOffset = clock.seconds;
    facts.clockError = clock.error;
    if (traits().hasUserCode) {
        facts.projectModules = findProjectModules(agent);
    }
    return facts;
}

HostPlaces HostSetup::provision(Agent& agent, const StartingPoint* start) {
    HostPlaces places{.host = index_,
                      .clockOrigin = attempt_.log.clockOrigin() + clockOffsetSeconds_,
                      .python = runtime_.python,
                      .engine = runtime_.engine,
                      .env = variableLayers(),
                      .cache = "unpacked",
                      .patches = attemptFolder() + "/patches",
                      .checkpoints = runFolder() + "/checkpoints"};
    if (traits().hasUserCode && spec_.isRemote() && start != nullptr) {
        reportUnforwardedVariables(agent);
    }
    if (traits().isPython) {
        provideRequirements(agent, places);
    }
    if (traits().hasUserCode) {
        provideCode(agent, places);
    }
    provideData(agent, places);
    if (traits().hasPretrainedModel) {
        providePretrainedModel(agent, places);
    }
    if (traits().usesEngine) {
        provideEngine(agent, runtime_, onActivity_);
        if (start != nullptr) {
            provideWeights(agent, places, *start);
        }
    }
    return places;
}

/// Gives the host the weights to start from: a checkpoint, or else an artifact's, or else `training.init_from`.
void HostSetup::provideWeights(Agent& agent, HostPlaces& places, const StartingPoint& start) {
    places.start = start.launchStart();
    const QString& initFrom = attempt_.settings().training.initFrom;
    if (!start.checkpoint().isEmpty()) {
        places.resumeFrom = QFileInfo(start.checkpoint()).fileName();
        if (spec_.isRemote()) {
            putFile(agent, start.checkpoint(), places.checkpoints + "/" + places.resumeFrom, onActivity_);
            // Without this file the ranks can still resume, if they build the same frozen weights.
            const QFileInfo frozen(attempt_.run.checkpoints() + "/" + start.frozenFile());
            if (frozen.isFile()) {
                putFile(agent, frozen.filePath(), places.checkpoints + "/" + frozen.fileName(), onActivity_);
            }
        }
    } else if (!start.weights().isEmpty()) {
        places.initFrom = attemptFolder() + "/" + QFileInfo(start.weights()).fileName();
        if (spec_.isRemote()) {
            putFile(agent, start.weights(), places.initFrom, onActivity_);
        }
    } else if (!initFrom.isEmpty() && spec_.isRemote()) {
        // The file is sent like data, so a host that has it from another run isn't sent it again. A checkpoint needs
        // the frozen weights beside it.
        const QFileInfo file(initFrom);
        QStringList names = file.dir().entryList({"frozen-*.safetensors"}, QDir::Files);
        names << file.fileName();
        FolderTree tree;
        for (const QString& name : names) {
            tree.files[name] = sha256Of(MappedFile(toPath(file.dir().filePath(name))).bytes());
        }
        places.initFrom = provideFolder(agent, file.path(), tree, "data", onActivity_) + "/" + file.fileName();
    } else {
        places.initFrom = initFrom;
    }
}

TorchInspection HostSetup::inspectTorch(Agent& agent, const QStringList& gpus) const {
    return agent.call(InspectTorchRequest{.python = runtime_.python, .gpus = gpus, .variables = variables()});
}

TryNcclReply HostSetup::tryNccl(Agent& agent, TryNcclRequest request) {
    reportActivity(message("trying_nccl", "Trying NCCL over the private network"));
    request.python = runtime_.python;
    request.variables = variables();
    return agent.call(request);
}

LaunchRanksReply HostSetup::launch(Agent& agent, LaunchSpec launchSpec) {
    // provision() doesn't send these files, since nothing would remove the attempt's folder if another host failed.
    sendListingOrder(agent, launchSpec.codeOrder);
    sendListingOrder(agent, launchSpec.dataOrder);
    LaunchRanksReply reply = agent.call(LaunchRanksRequest{
        .folder = attemptFolder(), .launch = std::move(launchSpec), .forwarded = forwardedValues(attempt_.request)});
    for (const Message& note : reply.notes) {
        reportIncident(note);
    }
    return reply;
}

/// Copies the file of a ListingOrder to an SSH host, and changes `path` to the copy's. An empty `path` means no file.
void HostSetup::sendListingOrder(Agent& agent, QString& path) const {
    if (!spec_.isRemote() || path.isEmpty()) {
        return;
    }
    const QString hostPath = attemptFolder() + "/" + QFileInfo(path).fileName();
    putFile(agent, path, hostPath);
    path = hostPath;
}

void HostSetup::collectOutputs(Agent& agent, const std::function<void()>& onProgress) {
    if (!traits().hasUserCode || attempt_.isTrial()) {
        return;
    }
    const qint64 maxBytes = std::llround(attempt_.settings().output.fetchLimitMb * 1e6);
    try {
        const auto onBytes = [&](qint64 /*doneBytes*/, qint64 /*totalBytes*/) { onProgress(); };
        const HostOutputs outputs = spec_.isRemote() ? fetchOutputs(agent, attempt_.run, spec_.name, maxBytes, onBytes)
                                                     : countLocalOutputs(agent, attempt_.run);
        attempt_.log.add(OutputsEvent{.host = spec_.name, .outputs = outputs});
    } catch (const Failure& failure) {
        if (failure.reason().code == "link_lost") {
            throw; // The HostRunner reconnects, and tries again.
        }
        attempt_.log.add(IncidentEvent{.kind = "outputs_left", .host = spec_.name, .message = failure.reason()});
    }
}

void HostSetup::releaseDataCopy(Agent& agent) const {
    if (spec_.isRemote()) {
        agent.call(ReleaseDataCopyRequest{.runId = attempt_.run.id(), .removesAddedFiles = attempt_.isTrial()});
    }
}

} // namespace paceline
