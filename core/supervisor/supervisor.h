#pragma once

#include "core/supervisor/control_socket.h"
#include "core/supervisor/host_runner.h"
#include "core/supervisor/publisher.h"

#include <QDeadlineTimer>

namespace paceline {

/// Drives a run's last attempt to its end: launches it, or takes over one that is under way. It is never in the step
/// loop, and learns of the ranks as viewers do, from the run directory. The caller holds the run's lock.
class Supervisor {
public:
    /// `signalled` gives a command that arrived as a signal, if one did.
    Supervisor(const RunDirectory& run, std::function<std::optional<Command>()> signalled);
    Supervisor(const Supervisor&) = delete;
    Supervisor& operator=(const Supervisor&) = delete;
    ~Supervisor();

    /// True if it has begun another attempt, which needs a supervisor in turn.
    bool run();

private:
    using Steps = std::vector<std::future<QJsonObject>>;

    struct Lateness {
        qint64 awaitedMeeting = 0;
        QDeadlineTimer quiet;
    };

    void startRanks();
    QString checkpointToResume();
    void followRanks();
    void reportLateness();
    bool conclude();
    bool restart(Incident cause);
    /// With the hot patches so far.
    [[nodiscard]] QJsonObject currentSettings() const { return state_.request["settings"].toObject(); }
    void fail(const std::exception& error);

    void attend();
    void obey(Command command);
    void killRanks();
    std::vector<QJsonObject> await(Steps steps);
    [[nodiscard]] QList<int> ranksOn(const HostRunner& host) const;

    RunDirectory run_;
    std::function<std::optional<Command>()> signalled_;
    RunReader reader_;
    RunState state_;
    EventLog log_;
    Publisher publisher_;
    ControlServer control_;
    QJsonObject settings_;
    Orders orders_;
    std::vector<std::unique_ptr<HostRunner>> hosts_;
    bool launched_ = false;
    std::optional<Incident> failure_;
    std::map<int, Lateness> lateness_; ///< By rank, as last reported.
    QDeadlineTimer killAt_{QDeadlineTimer::Forever};
    QDeadlineTimer giveUpAt_{QDeadlineTimer::Forever};
};

} // namespace paceline
