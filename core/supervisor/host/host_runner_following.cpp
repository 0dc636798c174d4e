// The part of HostRunner that follows a host while it has ranks. All of it runs on the host's thread.
//
// Each pass sends what the directive asks for, polls the host for new bytes of its journals and logs, starts the ranks
// that are due, and fetches new checkpoints.

#include "core/network/network_builder.h"
#include "core/supervisor/host/host_runner.h"
#include "core/supervisor/host/mirror.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QScopeGuard>

namespace paceline {
namespace {

/// A poll returns after this time even without news, so the host's journals are never much older here.
constexpr double hostPollSeconds = 0.2;
/// A large checkpoint must not hold up orders and heartbeats, so its copy pauses this often for a poll.
constexpr std::chrono::milliseconds pollIntervalWhileCopying(200);
/// A relay that keeps ending is started no more often than this.
constexpr std::chrono::seconds relayStartInterval(2);

/// Returns -1 if the map lacks the rank.
int incarnationIn(const std::map<int, int>& incarnations, int rank) {
    const auto found = incarnations.find(rank);
    return found == incarnations.end() ? -1 : found->second;
}

} // namespace

/// Makes one pass, and deals with its errors. After a failure of the host or the connection, the next pass reconnects.
void HostRunner::follow() {
    try {
        try {
            followOnce();
        } catch (const Cancelled&) {
            following_ = false;
        } catch (const Failure& failure) {
            if (failure.reason().code == "cannot_write") {
                throw;
            }
            noteLostConnection(failure);
        }
    } catch (const std::exception& error) {
        // This machine can't store what the host sends. After the first such error, the runner only ends the ranks,
        // and leaves their files on the host. After a second error, it stops following the host.
        const std::lock_guard lock(mutex_);
        following_ = !localError_;
        if (!localError_) {
            localError_ = reasonOf(error);
        }
    }
}

void HostRunner::noteLostConnection(const Failure& failure) {
    agent_.reset();
    const bool wasConnected = connected_.exchange(false);
    if (wasConnected) {
        setup_.reportIncident(message("link_lost", "The connection was lost. Its ranks go on, and Paceline "
                                                   "keeps trying to reach them. %1")
                                  .arg(failure.reason()));
    }
}

void HostRunner::followOnce() {
    attempt_.throwIfCancelled();
    const HostDirective directive = takeDirective();
    const PollReply reply = sendAndPoll(directive, hasBacklog_ ? 0 : hostPollSeconds);
    const bool isProcessManagerAlive = reply.status.alive;
    const bool wasConnected = connected_.exchange(true);
    if (!wasConnected) {
        attempt_.log.add(ReconnectedEvent{.host = name()});
    }
    keepRelay(directive, reply.hasRelay);

    const bool isMirroring = mirrorsFiles();
    // Without a backlog, everything that the host's ended processes wrote is here, so their ends can be judged.
    if (!hasBacklog_) {
        if (isProcessManagerAlive) {
            sawProcessManager_ = true;
        }
        caughtUp_ = true;
        readStartedIncarnations();
        reconcileRanks(directive, isProcessManagerAlive);
    }
    if (isMirroring && directive.fetchesCheckpoints) {
        fetchCheckpoints(reply, directive.keptCheckpoints);
    }
    if (directive.kill && !isProcessManagerAlive && !hasBacklog_) {
        if (directive.relay) {
            agent().call(StopRelayRequest{.place = directive.relay->place});
        }
        if (index() != launchingMachine) {
            closeAttempt(isMirroring);
        }
        following_ = false;
        onNews_();
    }
}

/// Starts the host's relay if it isn't running, and gives it its peers whenever they have changed. A new relay has a
/// new key, which reaches the other hosts through the journal. The ranks find their connections broken, and regroup.
void HostRunner::keepRelay(const HostDirective& directive, bool isRunning) {
    if (!directive.relay || directive.kill) {
        sentRelayPeers_.reset();
        return;
    }
    try {
        if (!isRunning) {
            if (!nextRelayStart_.hasExpired()) {
                return;
            }
            nextRelayStart_.setRemainingTime(relayStartInterval);
            sentRelayPeers_.reset();
            const RelayContact contact = startRelay(agent(), directive.relay->place, spec());
            attempt_.log.add(RelayStartedEvent{.host = index(), .contact = contact});
            hasRelayFailed_ = false;
        }
        if (sentRelayPeers_ != directive.relay) {
            agent().call(*directive.relay);
            sentRelayPeers_ = directive.relay;
        }
    } catch (const Failure& failure) {
        if (failure.reason().code == "link_lost" || failure.reason().code == "cannot_write") {
            throw;
        }
        if (!std::exchange(hasRelayFailed_, true)) {
            setup_.reportIncident(failure.reason());
        }
    }
}

/// The ranks of this machine write straight into the run directory, so only an SSH host's files are copied.
bool HostRunner::mirrorsFiles() {
    return spec().isRemote() && !localError();
}

/// The file names of the ranks that are keys of `ranks` and, if `includesHost`, those of the process manager.
QStringList HostRunner::journalAndLogNames(const std::map<int, int>& ranks, bool includesHost) const {
    QStringList names;
    for (const QString extension : {"log", "journal"}) {
        for (const auto& [rank, incarnation] : ranks) {
            names << QFileInfo(attempt_.run.rankFile(attempt_.number, rank, extension)).fileName();
        }
        if (includesHost) {
            names << QFileInfo(attempt_.run.hostFile(attempt_.number, index(), extension)).fileName();
        }
    }
    return names;
}

/// Sends the host what the supervisor wants of it: a stop once, a kill in every pass, and an order whenever it has
/// changed.
void HostRunner::sendDirective(const HostDirective& directive) {
    const bool isNewStop = directive.stop && !stopSent_;
    if (directive.kill || isNewStop) {
        agent().call(StopRanksRequest{.folder = setup_.attemptFolder(), .host = index(), .kill = directive.kill});
        stopSent_ = true;
    }
    if (!directive.order || directive.kill) {
        return;
    }
    HostOrder order = *directive.order;
    order.incarnations = permittedIncarnations_;
    if (sentOrder_ != order) {
        agent().call(SendOrderRequest{.folder = setup_.attemptFolder(), .host = index(), .order = order});
        sentOrder_ = order;
    }
}

/// A hot patch is a file that the leading rank looks for, so applying one needs no connection to the ranks. Any rank
/// may come to lead, so every SSH host gets a copy.
void HostRunner::sendHotPatches() {
    while (true) {
        const QString patch = attempt_.run.patchFile(attempt_.number, patchesSent_ + 1);
        if (!QFileInfo::exists(patch)) {
            return;
        }
        putFile(agent(), patch, setup_.attemptFolder() + "/patches/" + QFileInfo(patch).fileName());
        ++patchesSent_;
    }
}

/// Sends what is new here, waits up to `waitSeconds` for a rank to start or end, and stores what is new on the host.
PollReply HostRunner::sendAndPoll(const HostDirective& directive, double waitSeconds) {
    sendDirective(directive);
    if (spec().isRemote()) {
        sendHotPatches();
    }

    const QString localFolder = attempt_.run.attempt(attempt_.number);
    const QStringList names =
        mirrorsFiles() ? journalAndLogNames(directive.incarnations, /*includesHost=*/true) : QStringList();
    const bool wasAlive = lastStatus_ && lastStatus_->alive;
    const bool expectsNoNews = directive.kill && !wasAlive;
    Agent& connection = agent();
    const PollRequest request{.folder = setup_.attemptFolder(),
                              .host = index(),
                              .offsets = mirroredSizes(localFolder, names),
                              .knownStatus = lastStatus_,
                              .waitSeconds = expectsNoNews ? 0 : waitSeconds,
                              .relay = directive.relay ? std::optional(directive.relay->place) : std::nullopt};
    const WithPayload<PollReply> polled = connection.poll(request, [this] { return hasUrgentWork_.load(); });

    hasBacklog_ = appendMirrored(localFolder, names, polled);
    if (lastStatus_ != polled.reply.status) {
        lastStatus_ = polled.reply.status;
        onNews_();
    }
    // The time is taken last, so that a host counts as heard only once its news is in the run directory.
    const std::lock_guard lock(mutex_);
    sinceLastPoll_.start();
    return polled.reply;
}

void HostRunner::fetchCheckpoints(const PollReply& reply, qint64 keptCheckpoints) {
    QDeadlineTimer nextPoll(pollIntervalWhileCopying);
    const auto betweenBlocks = [&] {
        copying_ = true;
        if (nextPoll.hasExpired() || hasUrgentWork_) {
            const HostDirective directive = takeDirective();
            keepRelay(directive, sendAndPoll(directive, 0).hasRelay);
            nextPoll.setRemainingTime(pollIntervalWhileCopying);
        }
    };
    const auto endCopying = qScopeGuard([this] { copying_ = false; });
    const HostCheckpoints onHost{.folder = setup_.runFolder() + "/checkpoints",
                                 .names = reply.checkpoints,
                                 .bestStep = reply.bestStep.value_or(-1)};
    mirrorCheckpoints(agent(), onHost, attempt_.run.checkpoints(), keptCheckpoints, attempt_.log, betweenBlocks);
}

/// Tidies up after the host's ranks have gone. If `hasMirroredFiles`, its journals and checkpoints are in the run
/// directory, so they can be removed from the host.
void HostRunner::closeAttempt(bool hasMirroredFiles) {
    const auto endCopying = qScopeGuard([this] { copying_ = false; });
    if (!localError()) {
        copying_ = true;
        setup_.collectOutputs(agent(), [this] { attempt_.throwIfCancelled(); });
        setup_.releaseDataCopy(agent());
    }
    if (hasMirroredFiles) {
        agent().call(RemoveFolderRequest{.path = setup_.runFolder()});
        if (attempt_.isTrial()) {
            agent().call(RemoveFolderRequest{.path = setup_.workPlaces().work});
        }
    }
}

/// Learns from the host's journal which incarnations have been started, perhaps under an earlier supervisor.
void HostRunner::readStartedIncarnations() {
    for (Records records = hostJournal_.read(); !records.empty(); records = hostJournal_.read()) {
        for (const std::string& text : records.events) {
            const HostEvent event = parseHostEvent(text);
            if (const auto* started = event.as<RankStartedEvent>()) {
                int& lastStarted = startedIncarnations_[started->rank];
                lastStarted = std::max(lastStarted, started->incarnation);
                permittedIncarnations_.erase(started->rank);
            }
        }
    }
}

/// Gets the incarnations started that the directive lists and that haven't run yet. A running process manager is
/// permitted to start them by its next order. If there is none, a new one is started for them. If there is none and
/// nothing is due, the journal is told that the host's ranks have gone.
void HostRunner::reconcileRanks(const HostDirective& directive, bool isProcessManagerAlive) {
    std::map<int, int> due;
    std::map<int, int> dueWithoutPermission;
    for (const auto& [rank, incarnation] : directive.incarnations) {
        const bool wasStarted = incarnation <= incarnationIn(startedIncarnations_, rank);
        const bool isExpelled = directive.order && incarnation <= incarnationIn(directive.order->expelled, rank);
        if (!directive.startsRanks || wasStarted || isExpelled) {
            continue;
        }
        due[rank] = incarnation;
        if (incarnationIn(permittedIncarnations_, rank) != incarnation) {
            dueWithoutPermission[rank] = incarnation;
        }
    }

    if (isProcessManagerAlive) {
        if (!dueWithoutPermission.empty()) {
            // A new incarnation appends to the files of the one before, so they must be repaired before it may start.
            repairMirroredFiles(agent(), setup_.attemptFolder(), attempt_.run.attempt(attempt_.number),
                                journalAndLogNames(dueWithoutPermission, /*includesHost=*/false));
            permittedIncarnations_ = due;
            hasUrgentWork_ = true;
        }
    } else if (!due.empty()) {
        startProcessManager(directive, due);
    } else if (reportedGone_ != directive.incarnations) {
        reportedGone_ = directive.incarnations;
        attempt_.log.add(ProcessManagerGoneEvent{.incarnations = directive.incarnations});
        onNews_();
    }
}

/// Starts ranks on a host that has been added, or that has come back. The host may have lost all its files, so it is
/// provisioned from scratch. A failure is an incident, and the same incarnations are not tried again.
void HostRunner::startProcessManager(const HostDirective& directive, const std::map<int, int>& incarnations) {
    try {
        setup_.probe(agent());
        const HostPlaces places = setup_.provision(agent(), nullptr);
        if (spec().isRemote()) {
            // Checkpoints from before the host was lost must not be taken for the run's once it has joined.
            agent().call(RemoveFolderRequest{.path = places.checkpoints});
        }
        sentOrder_.reset();
        permittedIncarnations_.clear();
        patchesSent_ = 0;
        repairMirroredFiles(agent(), setup_.attemptFolder(), attempt_.run.attempt(attempt_.number),
                            journalAndLogNames(directive.incarnations, /*includesHost=*/true));
        setup_.launch(agent(), LaunchSpec{*directive.runLaunch, places, directive.address, incarnations});
    } catch (const Failure& failure) {
        if (failure.reason().code == "link_lost") {
            throw;
        }
        setup_.reportIncident(failure.reason());
    }
    for (const auto& [rank, incarnation] : incarnations) {
        startedIncarnations_[rank] = incarnation;
    }
}

} // namespace paceline
