#pragma once

// What the journals say about one rank.

#include "core/contract/host_events.h"
#include "core/contract/rank_events.h"
#include "core/recording/records.h"

#include <QList>
#include <QString>

#include <optional>

namespace paceline {

/// What is known of one process of a rank. A lost rank is restarted under the same number, as a new incarnation, and
/// all of this is then reset. Times are on the run's clock.
struct RankIncarnation {
    /// A HeartbeatEvent with its time.
    struct Heartbeat {
        double seconds = 0;
        SpanKind spanKind = SpanKind::Data; ///< What the training thread was doing.
        qint64 collectiveCount = 0;         ///< The collectives that the rank has taken part in so far.
        std::optional<double> waitingSince = {};
        std::optional<double> stuckFor = {}; ///< Set once the rank has neither moved on nor waited for a while.

        /// For how many seconds the rank had been waiting for the others.
        [[nodiscard]] double waited() const { return seconds - waitingSince.value_or(seconds); }
    };

    /// An error that the rank has reported.
    struct Error {
        int culprit = 0; ///< The rank that is to blame, which may be this one.
        Message message = {};
    };

    // The process and its load.
    std::optional<qint64> pid = {};
    std::optional<double> residentBytes = {};
    /// Readings of the total seconds that the process has waited for a core. Older readings are thinned out.
    std::vector<Point> coreWaits = {};
    /// The bytes that a script has written to files. They are known only once the script has been told to stop.
    std::optional<qint64> writtenBytes = {};
    /// The num_workers of the DataLoader that a script trains from. It is empty if the script uses none.
    std::optional<int> loaderWorkers = {};

    // Progress.
    RankPhase phase = RankPhase::Starting;
    Heartbeat heartbeat = {}; ///< The latest heartbeat.
    bool late = false;        ///< The supervisor has reported that the others wait for this rank.
    bool stuck = false;       ///< The supervisor has reported that this rank makes no progress.

    // Membership. A generation's number is -1 where there has been none.
    QString address = {};
    int port = 0;                ///< The port of the rank's TCPStore. It is 0 until the rank listens.
    bool loaded = false;         ///< The rank has built its workload, and can join a generation.
    bool isMember = false;       ///< Some generation has listed this incarnation among its members.
    int generation = -1;         ///< The last generation in which the rank got the model and began to train.
    int disconnectedIn = -1;     ///< The last generation in which one of the rank's collectives failed.
    Message disconnectedBy = {}; ///< The error of that collective.
    int peersTestedIn = -1;      ///< The last generation whose members the rank tried to connect to.
    double peersTestedAt = 0;    ///< When the rank reported on that test.
    QList<int> unreachable = {}; ///< The members that didn't answer in that test.
    double reachedAllAt = 0;     ///< When all members last answered.
    double peerReturnedAt = 0;   ///< When a member last answered that had not in the test before.

    // How it ended.
    std::optional<Error> error = {};
    std::optional<bool> finished = {}; ///< Set once the rank has ended in order. It is false if it was stopped early.
    bool alone = false;                ///< The rank ended between generations, without the others.
    bool unsaved = false; ///< The rank ended alone and could not save, as when it held only a shard of the model.
    std::optional<int> exitStatus = {}; ///< Negative for a signal.
    bool killedByUs = false;            ///< The process manager killed the process.
    bool processManagerGone = false;    ///< The process manager has ended, and the rank with it.
    double failureSeconds = 0;          ///< When the rank reported its error or, without one, when it exited.
    bool lost = false;                  ///< The supervisor has given the rank up.
    bool mayReturn = true;              ///< False if the rank is lost and must not be restarted.
    bool asksToStop = false;            ///< The rank has had a signal to save and stop.

    [[nodiscard]] bool hasFatalError() const { return error && !lost; }
    [[nodiscard]] bool savedAlone() const { return alone && !unsaved && generation >= 0; }
    [[nodiscard]] bool isGone() const { return exitStatus || processManagerGone; }
};

/// One rank of an attempt: where it runs, and the state of its latest incarnation.
///
/// Three journals report on a rank: its own, its host's and the supervisor's. They are read in no fixed order, so
/// whichever first mentions a new incarnation starts it, and later events of older incarnations are dropped.
struct RankState : RankIncarnation {
    int rank = 0;
    int hostIndex = 0;
    QString host;
    QString device;
    QString deviceName;
    qint64 samples = 0;               ///< The samples that the rank has trained on, in all its incarnations.
    int incarnation = 0;              ///< How often the rank has been restarted.
    std::vector<double> restartTimes; ///< When the supervisor ordered each restart.

    /// Moves on to incarnation `number` if it is a later one. Returns false if that incarnation is already over.
    bool enterIncarnation(int number);
    /// Applies an event of the rank's own journal.
    void apply(const RankEvent& event);
    /// Applies an event of its host's journal, which may be about another rank.
    void apply(const HostEvent& event);

private:
    /// Follows which incarnation is writing the rank's journal, and adds up the samples of all incarnations.
    void countSamples(const RankEvent& event);
    void beginTraining(int generationNumber);

    void applyEvent(const RankStartedEvent& event, double seconds);
    void applyEvent(const RankExitedEvent& event, double seconds);
    void applyEvent(const LoadEvent& event, double seconds);

    void applyEvent(const ListeningEvent& event, double seconds);
    void applyEvent(const LoadedEvent& event, double seconds);
    void applyEvent(const ReadyEvent& event, double seconds);
    void applyEvent(const RegroupedEvent& event, double seconds);
    void applyEvent(const HeartbeatEvent& event, double seconds);
    void applyEvent(const PhaseEvent& event, double seconds);
    void applyEvent(const ScriptLoaderEvent& event, double seconds);
    void applyEvent(const DisconnectedEvent& event, double seconds);
    void applyEvent(const PeersTestedEvent& event, double seconds);
    void applyEvent(const StopRequestedEvent& event, double seconds);
    void applyEvent(const EndedEvent& event, double seconds);
    void applyEvent(const ErrorEvent& event, double seconds);
    /// All other events change nothing here.
    void applyEvent(const auto& /*event*/, double /*seconds*/) {}

    int journalIncarnation_ = 0; ///< The incarnation that wrote the last event that was read from the rank's journal.
    qint64 earlierSamples_ = 0;  ///< The samples of the incarnations before that one.
};

} // namespace paceline
