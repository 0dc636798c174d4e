#pragma once

#include "core/control/control_socket.h"
#include "core/supervisor/cluster.h"
#include "core/supervisor/membership.h"
#include "core/supervisor/publisher.h"
#include "core/supervisor/questions.h"
#include "core/supervisor/stall_monitor.h"
#include "core/supervisor/stop_timeout.h"

namespace paceline {

/// Drives a run's last attempt to its end. It launches the ranks, or takes over ranks that are running already. Then it
/// follows them, replaces lost ones, obeys the user's commands, and journals how the attempt ended.
///
/// It is never in the step loop, so the ranks train on without it. It learns of them as the window does, by reading the
/// journals in the run directory. It acts by adding events to its own journal and reading them back, so a supervisor
/// that takes over knows all that was decided.
///
/// All decisions are made on the thread that calls run(), and only that thread touches `state_`. The other threads are
/// one for each host (HostRunner), a worker that launches or adds hosts (Cluster), and one that publishes artifacts
/// (Publisher). They report through the journal, through recordFailure(), and by waking the control socket.
class Supervisor {
public:
    /// The caller must hold the run's lock. `takeSignalledCommand` returns a command that has arrived as a signal, if
    /// one has. SSH logins put their questions to `ask` or, if it is empty, to whoever views the run.
    Supervisor(const RunDirectory& run, Keyring& keyring, std::function<std::optional<Command>()> takeSignalledCommand,
               Ask ask = {});
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    /// Returns when the attempt is over. The result is true if it has journalled a relaunch, which the caller must give
    /// a new Supervisor.
    bool run();

private:
    std::optional<QString> askViewers(const Question& question);
    Cluster& openCluster();
    void launchRanks(Cluster& cluster);
    void followRanks(Cluster& cluster);
    void decide(Cluster& cluster);
    void reviewRanks(Cluster& cluster, const QMap<int, double>& hostSilences);
    void addRequestedHosts(Cluster& cluster);
    [[nodiscard]] RunDirective currentDirective() const;
    [[nodiscard]] bool mustWaitFor(const HostRunner& host) const;
    void recordFailure(const std::exception& error);
    bool hasFailed();
    [[nodiscard]] bool runsScript() const { return !state_.settings().workloadTraits().usesEngine; }

    // These are in supervisor_stopping.cpp.
    void handleCommandsAndDeadlines(std::chrono::milliseconds timeout);
    void obey(Command command);
    void beginEnding(const Ending& ending);
    void extendEngineDeadline();
    void updateScriptDeadlines();
    void killRanks();
    bool areHostsWorthWaitingFor();

    // These are in supervisor_conclusion.cpp.
    bool conclude();
    std::optional<IncidentEvent> settleCause();
    void reportUnconfirmedRanks();
    [[nodiscard]] bool lacksLastCheckpoint() const;
    bool relaunch(IncidentEvent cause);
    [[nodiscard]] bool failsRun(const IncidentEvent& cause) const;
    void reportUnsavedWork();

    RunDirectory run_;
    std::function<std::optional<Command>()> takeSignalledCommand_;
    RunReader reader_;
    RunState state_;
    SupervisorJournal log_;
    Publisher publisher_;
    ControlServer control_;
    Questions questions_;
    std::atomic<bool> cancelled_ = false; ///< Setting it ends every wait for a host.
    std::atomic<bool> launched_;          ///< The attempt's LaunchEvent is in the journal.
    Attempt attempt_;
    Membership membership_;
    StallMonitor stallMonitor_;
    bool sawRanksAlive_; ///< It is false after taking over a run, until one of its process managers has been found.

    std::mutex mutex_;                    ///< It guards `failures_` while other threads run.
    std::vector<IncidentEvent> failures_; ///< The failures of hosts and of the supervisor, as opposed to ranks.

    // How the attempt is ending. supervisor_stopping.cpp explains the deadlines.
    std::optional<Ending> ending_;
    bool stopOrdered_ = false;
    bool killOrdered_ = false;
    bool killedByUser_ = false;
    bool launchInterrupted_ = false; ///< A stop or a host's failure broke the launch off.
    StopTimeout stopTimeout_;
    QDeadlineTimer stopScriptAt_{QDeadlineTimer::Forever};
    QDeadlineTimer scriptSaveLimit_{QDeadlineTimer::Forever};
    QDeadlineTimer killAt_{QDeadlineTimer::Forever};
    QDeadlineTimer stopWaitingForHostsAt_{QDeadlineTimer::Forever};
    QDeadlineTimer stopWaitingForCheckpointAt_{QDeadlineTimer::Forever};

    // These come last, so that their threads end before anything that those threads use is destroyed.
    std::optional<Cluster> cluster_;
    std::future<void> addingHosts_;
};

} // namespace paceline
