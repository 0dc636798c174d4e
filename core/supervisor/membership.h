#pragma once

#include "core/control/event_log.h"
#include "core/supervisor/rank_losses.h"

#include <QElapsedTimer>

namespace paceline {

/// Why an attempt is to end.
struct Ending {
    std::optional<Incident> cause = {}; ///< Empty if the ranks' own ends tell.
    bool mayRelaunch = false;
    bool savesFirst = false; ///< There are survivors whose state is good.
};

/// Decides who trains together: gives ranks up, announces generations, and lets lost ranks back in. Each decision is
/// an event in the journal, from which the hosts' orders follow.
class Membership {
public:
    Membership(const RunDirectory& run, const RunState& state, EventLog& log) : run_(run), state_(state), log_(log) {}

    /// The state must have caught up since the last call. `hostSilence` gives the seconds for a host's index.
    std::optional<Ending> review(const std::function<double(int)>& hostSilence);
    /// True while all members train in the newest generation.
    [[nodiscard]] bool isSettled() const;

private:
    struct Heard {
        std::pair<int, double> heartbeat; ///< Its life and its time.
        QElapsedTimer since;
    };

    [[nodiscard]] const RankState& at(int rank) const { return state_.ranks[static_cast<size_t>(rank)]; }
    [[nodiscard]] QJsonValue limits() const { return state_.request["settings"]["cluster"]; }
    [[nodiscard]] int number() const { return state_.generation["number"].toInt(-1); }
    [[nodiscard]] bool hasBegun() const;
    [[nodiscard]] bool hasWorkToSave() const { return hasBegun() && !state_.request["trial"].toBool(); }
    [[nodiscard]] QList<int> members() const;
    /// Those of `ranks` whose replicas are complete among them.
    [[nodiscard]] QList<int> inWholeReplicas(QList<int> ranks) const;
    [[nodiscard]] bool isFatal(const RankState& rank) const;
    [[nodiscard]] bool repeats(const Incident& loss) const;
    std::vector<Silence> listen(const std::function<double(int)>& hostSilence);
    std::optional<Ending> takeLosses(std::vector<Incident> losses);
    void giveUp(const RankState& rank);
    std::optional<Ending> unblock(const std::vector<Silence>& silences);
    void revive();
    void admit();
    void announce(const QList<int>& ranks, bool broken);

    const RunDirectory& run_;
    const RunState& state_;
    EventLog& log_;
    std::map<int, Heard> heard_;
    QElapsedTimer listened_;
    QElapsedTimer awake_;
    QElapsedTimer disconnected_;
    QElapsedTimer announced_;
    std::pair<qint64, int> fruitless_; ///< A step, and how often the same ranks have regrouped at it.
};

} // namespace paceline
