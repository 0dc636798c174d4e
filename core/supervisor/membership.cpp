#include "core/supervisor/membership.h"

#include "core/runs/state/first_cause.h"
#include "core/supervisor/stall_monitor.h"
#include "core/supervisor/stall_remedy.h"
#include "core/support/wording.h"

#include <QJsonArray>

#include <csignal>

namespace paceline {
namespace {

constexpr qint64 logBytes = 4000;
/// A broken connection usually means a dead rank, whose exit is known within this.
constexpr qint64 disconnectedMilliseconds = 1500;
constexpr int mostFruitlessRegroupings = 2;
constexpr double repeatSeconds = 60;
constexpr double revivalSeconds = 3600;
constexpr double trialStallSeconds = 60;

/// A kill comes from outside. Any other end may be the workload's doing.
bool isCrash(int status) {
    return status != 0 && status != -SIGKILL && status != -SIGTERM && status != -SIGHUP;
}

bool areHeard(const QList<int>& ranks, const std::vector<Silence>& silences) {
    return std::ranges::all_of(ranks, [&](int rank) {
        return silences[static_cast<size_t>(rank)].ofRank < 3 && silences[static_cast<size_t>(rank)].ofHost < 1;
    });
}

int statusOf(const RankState& rank) {
    return rank.error || rank.killedByUs ? 0 : rank.exitStatus.value_or(0);
}

} // namespace

bool Membership::hasBegun() const {
    return state_.firstSteps.contains(state_.attempt);
}

/// Before the first generation, all ranks.
QList<int> Membership::members() const {
    QList<int> ranks;
    for (const QJsonValue member : state_.generation["members"].toArray()) {
        ranks << member["rank"].toInt();
    }
    for (const RankState& rank : number() < 0 ? state_.ranks : std::vector<RankState>()) {
        if (!rank.lost) {
            ranks << rank.rank;
        }
    }
    return ranks;
}

QList<int> Membership::inWholeReplicas(QList<int> ranks) const {
    for (const QJsonValue replica : state_.layout["model_parallel"]["replicas"].toArray()) {
        const QJsonArray modelGroup = replica.toArray();
        if (!std::ranges::all_of(modelGroup, [&](const QJsonValue& rank) { return ranks.contains(rank.toInt()); })) {
            ranks.removeIf([&](int rank) { return modelGroup.contains(rank); });
        }
    }
    return ranks;
}

bool Membership::isSettled() const {
    return number() >= 0 && std::ranges::all_of(members(), [this](int rank) {
               return !at(rank).lost && at(rank).generation == number() && at(rank).disconnectedIn < number();
           });
}

/// An error of the workload, the data or the disk would only strike the next rank. That of one that is still joining
/// is its host's.
bool Membership::isFatal(const RankState& rank) const {
    if (!rank.error || rank.lost ||
        QStringList{"device_failed", "state_lost"}.contains(rank.error->message.code.c_str())) {
        return false;
    }
    return rank.generation >= 0 || (number() <= 0 && members().contains(rank.rank));
}

/// Whether trouble that began with one rank's crash has struck another in the same way.
bool Membership::repeats(const Incident& loss) const {
    const RankState& rank = at(loss.rank.value_or(0));
    const auto first = std::ranges::find_if(
        state_.losses, [this](const Loss& earlier) { return earlier.seconds > state_.seconds - repeatSeconds; });
    return first != state_.losses.end() && isCrash(statusOf(rank)) && first->exitStatus == statusOf(rank) &&
           first->rank != rank.rank;
}

std::vector<Silence> Membership::listen(const std::function<double(int)>& hostSilence) {
    // Silence counts only while this process has been there to listen.
    if (!listened_.isValid() || listened_.hasExpired(2000)) {
        awake_.start();
    }
    listened_.start();
    const double awake = static_cast<double>(awake_.elapsed()) / 1000;
    std::vector<Silence> silences;
    for (const RankState& rank : state_.ranks) {
        Heard& heard = heard_[rank.rank];
        // By this process's own clock, which stands still while its machine sleeps.
        if (std::exchange(heard.heartbeat, {rank.incarnation, rank.heartbeat.seconds}) != heard.heartbeat ||
            !heard.since.isValid() || !rank.pid) {
            heard.since.start();
        }
        silences.push_back({std::min(awake, static_cast<double>(heard.since.elapsed()) / 1000),
                            std::min(awake + 1, hostSilence(rank.hostIndex))});
    }
    return silences;
}

std::optional<Ending> Membership::review(const std::function<double(int)>& hostSilence) {
    if (state_.outcome()) {
        return Ending();
    }
    if (std::ranges::any_of(state_.ranks, [this](const RankState& rank) { return isFatal(rank); })) {
        return Ending{.savesFirst = hasWorkToSave()};
    }
    const std::vector<Silence> silences = listen(hostSilence);
    const QList<int> seated = members();
    std::vector<Incident> losses = findLosses(state_.ranks, seated, number(), silences, limits());
    if (!losses.empty() || seated.isEmpty() ||
        std::ranges::any_of(seated, [this](int rank) { return at(rank).lost; })) {
        return takeLosses(std::move(losses));
    }
    if (number() < 0 && std::ranges::all_of(seated, [this](int rank) { return at(rank).port; })) {
        announce(seated, false);
    } else if (isSettled() && !state_.stopping) {
        revive();
        // A member that can't be told of a new generation would be missed in it, and given up.
        if (areHeard(seated, silences)) {
            admit();
        }
    }
    return unblock(silences);
}

void Membership::giveUp(const RankState& rank) {
    const bool ownFault = rank.error && rank.generation < 0;
    log_.add("lost",
             {{"rank", rank.rank}, {"life", rank.incarnation}, {"status", statusOf(rank)}, {"may_return", !ownFault}});
}

std::optional<Ending> Membership::takeLosses(std::vector<Incident> losses) {
    const QList<int> seated = members();
    QList<int> left = seated;
    left.removeIf([this](int rank) { return at(rank).lost; });
    for (Incident& loss : losses) {
        const int rank = loss.rank.value_or(0);
        loss.log = loss.kind == "rank_hung" ? stackOf(run_, state_.attempt, rank)
                                            : logTail(run_.rankFile(state_.attempt, rank, "log"), logBytes);
        left.removeOne(rank);
        giveUp(at(rank));
    }
    const QList<int> survivors = std::exchange(left, inWholeReplicas(left));
    const bool held = std::ranges::any_of(left, [this](int rank) { return at(rank).generation >= 0; });
    const auto repeated = std::ranges::find_if(losses, [this](const Incident& loss) { return repeats(loss); });
    const bool allHang =
        !losses.empty() && losses.front().kind == "rank_hung" &&
        std::ranges::all_of(survivors, [this](int rank) { return at(rank).heartbeat.stuckFor.has_value(); });
    if (repeated != losses.end() || allHang) {
        return Ending{allHang ? losses.front() : *repeated, false, held && !allHang && hasWorkToSave()};
    }
    if (!held || left.size() < limits()["min_ranks"].toInt() || state_.request["trial"].toBool()) {
        const Message earlier = message("too_few_ranks", "Too few ranks remain to go on.");
        const Incident cause = losses.empty() ? Incident{"too_few_ranks", {}, {}, earlier} : losses.front();
        const bool crashed = cause.rank && isCrash(statusOf(at(*cause.rank)));
        const bool hopeless =
            (crashed && (survivors.isEmpty() || !hasBegun())) || (cause.kind == "partitioned" && !hasBegun());
        return Ending{cause, !hopeless, held && hasWorkToSave()};
    }
    // The rest of a broken replica start again too, and join together.
    for (const int rank : survivors) {
        if (!left.contains(rank)) {
            giveUp(at(rank));
        }
    }
    for (Incident& loss : losses) {
        if (seated.contains(loss.rank.value_or(0))) {
            loss.message = message("ranks_go_on", "%1 The run goes on with %2 of its %3 ranks.")
                               .arg(loss.message)
                               .arg(left.size())
                               .arg(state_.ranks.size());
        }
        log_.addIncident(loss);
    }
    if (left != seated) {
        announce(left, true);
    }
    return std::nullopt;
}

/// For a group that is broken, or stands still, though all its ranks are well.
std::optional<Ending> Membership::unblock(const std::vector<Silence>& silences) {
    const QList<int> seated = members();
    const auto disconnected = std::ranges::find_if(seated, [this](int rank) {
        return number() >= 0 && at(rank).disconnectedIn > state_.generation["broken"].toInt();
    });
    if (disconnected == seated.end() || !disconnected_.isValid()) {
        disconnected_.start();
    }
    const bool trial = state_.request["trial"].toBool();
    const double limit = trial ? trialStallSeconds : limits()["hang_after"].toDouble();
    const bool stalled = commonWait(state_.ranks) >= std::max(limit, limits()["dead_after"].toDouble() + 5) &&
                         (!announced_.isValid() || static_cast<double>(announced_.elapsed()) / 1000 >= limit);
    if (!areHeard(seated, silences) || !(stalled || disconnected_.hasExpired(disconnectedMilliseconds))) {
        return std::nullopt;
    }
    Incident incident =
        stalled
            ? Incident{"stalled",
                       {},
                       {},
                       message("stalled", "A collective has not ended in %1 s. %2").arg(limit).arg(stallRemedy(state_))}
            : incidentOf(at(*disconnected), at(*disconnected).disconnectedBy);
    fruitless_ = {state_.step, fruitless_.first == state_.step ? fruitless_.second + 1 : 1};
    if (!hasBegun() || trial || fruitless_.second > mostFruitlessRegroupings) {
        return Ending{incident, hasBegun(), hasWorkToSave()};
    }
    incident.message = message("ranks_regroup", "%1 The ranks regroup.").arg(incident.message);
    log_.addIncident(incident);
    announce(seated, true);
    return std::nullopt;
}

void Membership::revive() {
    for (const RankState& rank : state_.ranks) {
        const auto recent = std::ranges::count_if(
            rank.revivals, [this](double then) { return then > state_.seconds - revivalSeconds; });
        if (rank.lost && rank.isGone() && rank.mayReturn && recent < limits()["max_restarts"].toInt()) {
            log_.add("revived", {{"rank", rank.rank}, {"life", rank.incarnation + 1}});
        }
    }
}

void Membership::admit() {
    QList<int> seated = members();
    const auto listensRightly = [this](int rank) {
        return at(rank).address == state_.launch["addresses"][at(rank).hostIndex].toString();
    };
    if (!std::ranges::all_of(seated, listensRightly)) {
        return;
    }
    // Members that have moved to other addresses regroup there first, so that a joiner can try those.
    bool changed = std::ranges::any_of(state_.generation["members"].toArray(), [this](const QJsonValue& member) {
        return member["address"] != at(member["rank"].toInt()).address;
    });
    QList<int> joiners;
    for (const RankState& rank : state_.ranks) {
        if (!rank.lost && rank.loaded && !seated.contains(rank.rank) && listensRightly(rank.rank) &&
            rank.reachTestedIn == number() && rank.unreachable.isEmpty()) {
            joiners << rank.rank;
        }
    }
    for (const int rank : inWholeReplicas(joiners)) {
        log_.add("admitted", {{"rank", rank}});
        seated << rank;
        changed = true;
    }
    if (changed) {
        announce(seated, false);
    }
}

/// Unless the one before is `broken`, its ranks first finish their round.
void Membership::announce(const QList<int>& ranks, bool broken) {
    QJsonArray seats;
    for (const int rank : ranks) {
        seats << QJsonObject{{"rank", rank},
                             {"life", at(rank).incarnation},
                             {"address", at(rank).address},
                             {"port", at(rank).port},
                             {"share", state_.layout["ranks"][rank]["share"]}};
    }
    log_.add("generation", {{"number", number() + 1},
                            {"broken", broken ? number() : state_.generation["broken"].toInt(-1)},
                            {"members", seats}});
    announced_.start();
    disconnected_.invalidate();
}

} // namespace paceline
