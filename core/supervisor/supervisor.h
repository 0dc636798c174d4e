#pragma once

#include "core/control/control_socket.h"
#include "core/supervisor/cluster.h"
#include "core/supervisor/membership.h"
#include "core/supervisor/publisher.h"
#include "core/supervisor/questions.h"
#include "core/supervisor/stall_monitor.h"
#include "core/supervisor/stop_timeout.h"

namespace paceline {

/// Drives a run's last attempt to its end: launches it, or takes over one that is under way. It is never in the step
/// loop, and learns of the ranks as viewers do, from the run directory. The caller holds the run's lock.
class Supervisor {
public:
    /// `signalled` gives a command that arrived as a signal, if one did. Logins put their questions to `ask`, or
    /// without it to the run's viewers.
    Supervisor(const RunDirectory& run, Keyring& keyring, std::function<std::optional<Command>()> signalled,
               Ask ask = {});
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    /// True if it has begun another attempt, which needs a supervisor in turn.
    bool run();

private:
    std::optional<QString> askViewers(const Question& question);
    Cluster& openCluster();
    void startRanks(Cluster& cluster);
    [[nodiscard]] Directive directive() const;
    void followRanks(Cluster& cluster);
    void review(Cluster& cluster, const QMap<int, double>& silences);
    void addHosts(Cluster& cluster);
    void end(const Ending& ending);
    void moveDeadlines();
    bool conclude();
    bool restart(Incident cause);
    /// With the hot patches so far.
    [[nodiscard]] QJsonObject currentSettings() const { return state_.request["settings"].toObject(); }
    /// Safe on any thread.
    void fail(const std::exception& error);

    bool hasFailed();

    void attend(std::chrono::milliseconds patience);
    void obey(Command command);
    void killRanks();
    [[nodiscard]] bool lacksLastCheckpoint() const;
    bool isWorthWaiting();
    [[nodiscard]] double limit(const char* key) const { return currentSettings().value("cluster")[key].toDouble(); }

    RunDirectory run_;
    std::function<std::optional<Command>()> signalled_;
    RunReader reader_;
    RunState state_;
    EventLog log_;
    Publisher publisher_;
    ControlServer control_;
    Questions questions_;
    std::atomic<bool> cancelled_ = false;
    std::atomic<bool> launched_;
    Attempt attempt_;
    Membership membership_;
    StallMonitor watch_;
    Directive orders_;
    bool sawRanksAlive_;
    bool interrupted_ = false; ///< The launch was broken off.
    std::optional<Ending> ending_;
    std::mutex mutex_;
    std::vector<Incident> failures_; ///< Of hosts, and its own. Guarded by the mutex.
    StopTimeout patience_;
    QDeadlineTimer stopScriptAt_{QDeadlineTimer::Forever};
    QDeadlineTimer scriptSavedBy_{QDeadlineTimer::Forever};
    QDeadlineTimer killAt_{QDeadlineTimer::Forever};
    QDeadlineTimer giveUpAt_{QDeadlineTimer::Forever};
    QDeadlineTimer abandonAt_{QDeadlineTimer::Forever};
    bool impatient_ = false; ///< The user wants it over now.
    std::optional<Cluster> cluster_;
    std::future<void> addingHosts_; ///< Last, so that its thread ends before what it uses.
};

} // namespace paceline
