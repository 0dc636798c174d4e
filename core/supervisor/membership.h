#pragma once

// Elastic membership: decides which ranks train together, as ranks are lost and return.

#include "core/control/supervisor_journal.h"
#include "core/supervisor/rank_losses.h"

#include <QElapsedTimer>

namespace paceline {

/// An incident about a rank quotes this much from the end of the rank's log.
constexpr qint64 incidentLogBytes = 4000;

/// Why an attempt is to end, and how.
struct Ending {
    /// It is empty if the ranks' own errors and exits explain the end.
    std::optional<IncidentEvent> cause = {};
    bool mayRelaunch = false; ///< A new attempt might succeed.
    bool savesFirst = false;  ///< Some ranks still have a good state, and are to save it.
};

/// Decides which ranks train together, so that a run survives the loss of a rank and takes in new ones.
///
/// The ranks that train together are a generation. Each generation has its own process groups, but unlike under
/// torchrun, the processes live on from one generation to the next. A rank keeps its number for the whole attempt. Its
/// group rank is its position among the generation's members, and the first member leads.
///
///  1. Generation 0 is announced once every rank serves its TCPStore.
///  2. findLosses() detects a rank that has exited, or whose heartbeats have stopped. The rank is declared lost, and
///     the others are announced as a new generation. They drop their open collective, form new process groups, and go
///     on from the state of the most advanced among them.
///  3. Once the lost process is gone, the rank is restarted as a new incarnation.
///  4. When it has loaded its workload and has reached all members, it is admitted as the last member of a new
///     generation, and gets its state from a peer. The ranks of an added host are admitted in the same way.
///
/// Only the supervisor announces generations, so the ranks need no election. Each decision here is just an event in
/// the journal. Cluster::direct() turns the journal into each host's order, the agent writes that to a file, and the
/// process manager signals the ranks to read it. So a supervisor that takes over gives the same orders.
class Membership {
public:
    /// Returns the seconds since the host with that index last answered.
    using HostSilence = std::function<double(int hostIndex)>;

    Membership(const RunDirectory& run, const RunState& state, SupervisorJournal& log)
        : run_(run), state_(state), log_(log) {}

    /// Journals the decisions that are due, and returns an Ending if the attempt can't go on. The state must have
    /// caught up with the journal since the last call, or the same decisions would be made again.
    std::optional<Ending> review(const HostSilence& hostSilence);
    /// Whether all members are training in the newest generation.
    [[nodiscard]] bool isSettled() const;

private:
    /// The newest heartbeat of a rank, and how long ago the supervisor first saw it.
    struct SeenHeartbeat {
        int incarnation = 0;
        double seconds = 0;
        QElapsedTimer age = {};
    };

    [[nodiscard]] const RankState& stateOf(int rank) const { return state_.ranks[static_cast<size_t>(rank)]; }
    [[nodiscard]] const ClusterSettings& limits() const { return state_.settings().cluster; }
    /// The number of the newest generation, or -1 before the first.
    [[nodiscard]] int generation() const { return state_.generation.number; }
    [[nodiscard]] bool hasBegunTraining() const { return state_.firstSteps.contains(state_.attempt); }
    [[nodiscard]] bool hasWorkToSave() const { return hasBegunTraining() && !state_.request.trial; }
    [[nodiscard]] QList<int> currentMembers() const;
    [[nodiscard]] QList<int> ranksInWholeReplicas(QList<int> ranks) const;
    std::vector<Silence> measureSilences(const HostSilence& hostSilence);
    [[nodiscard]] static bool areAllResponsive(const QList<int>& ranks, const std::vector<Silence>& silences);
    void restartLostRanks();
    [[nodiscard]] bool listensOnAssignedAddress(int rank) const;
    void admitReadyRanks();
    void announceGeneration(const QList<int>& members, bool breaksCurrent);

    // These are in membership_failures.cpp.
    [[nodiscard]] bool failsWholeRun(const RankState& rank) const;
    std::optional<Ending> handleLosses(std::vector<IncidentEvent> losses);
    void declareLost(const RankState& rank);
    [[nodiscard]] std::optional<Ending> endingAfterLosses(const std::vector<IncidentEvent>& losses,
                                                          const QList<int>& survivors,
                                                          const QList<int>& usableRanks) const;
    [[nodiscard]] bool repeatsRecentCrash(const IncidentEvent& loss) const;
    std::optional<Ending> regroupIfBlocked(const std::vector<Silence>& silences);
    [[nodiscard]] bool hasStalledFor(double timeoutSeconds) const;

    const RunDirectory& run_;
    const RunState& state_;
    SupervisorJournal& log_;
    std::map<int, SeenHeartbeat> seenHeartbeats_; ///< By rank.
    QElapsedTimer sinceLastMeasurement_;
    QElapsedTimer sinceAwake_;         ///< For how long silences have been measured without a gap.
    QElapsedTimer sinceDisconnection_; ///< For how long a member has been reporting a broken connection.
    QElapsedTimer sinceAnnouncement_;
    qint64 blockedStep_ = 0; ///< The step at which the ranks were last blocked, though none was lost.
    int timesBlocked_ = 0;   ///< How often they have been blocked at that step.
};

} // namespace paceline
