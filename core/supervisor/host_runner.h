#pragma once

#include "core/supervisor/host_setup.h"

#include <QElapsedTimer>
#include <QThread>

#include <condition_variable>
#include <deque>
#include <future>

namespace paceline {

/// What the supervisor wants of a host. It follows from the journal alone, so a new supervisor wants the same.
struct Directive {
    QMap<int, int> incarnations; ///< The host's ranks, each with its present life.
    QJsonObject order;           ///< For its keeper and its ranks. Empty if they take none.
    QJsonObject plan;            ///< What the launch files of all hosts have.
    bool revives = false;        ///< Lives that haven't begun are to be started.
    bool publishes = true;       ///< Its checkpoints are the run's.
    qint64 keptCheckpoints = 1;
    bool stop = false;
    bool kill = false;
    bool ending = false; ///< No rank will be started again.

    bool operator==(const Directive&) const = default;
};

/// One host's part in an attempt, on a thread that alone touches its connection. It does the tasks that it is given.
/// Between them, once it has a directive, it carries that out, and brings journals, logs and checkpoints into the run
/// directory; a lost connection is made again.
class HostRunner {
public:
    using Task = std::function<QJsonObject(Agent&, HostSetup&)>;

    /// `onNews` is called on the host's thread when a rank there may have started or ended.
    HostRunner(Attempt& attempt, int index, const QJsonObject& entry, std::function<void()> onNews);
    HostRunner(const HostRunner&) = delete;
    HostRunner& operator=(const HostRunner&) = delete;
    ~HostRunner();

    /// The future throws HostFailure or Cancelled.
    std::future<QJsonObject> post(Task task);
    void direct(const Directive& directive);

    [[nodiscard]] int index() const { return setup_.index(); }
    [[nodiscard]] QString name() const { return setup_.name(); }
    [[nodiscard]] const QJsonObject& entry() const { return setup_.entry(); }
    /// True unless it has ranks that aren't known to have gone, or files still to bring.
    [[nodiscard]] bool isDone() const { return !following_; }
    [[nodiscard]] bool isLinked() const { return linked_; }
    /// True once all that the host had written at some moment has been here, or if it has no ranks.
    [[nodiscard]] bool hasCaughtUp() const { return caughtUp_ || !following_; }
    [[nodiscard]] bool hasSeenProcessManager() const { return sawProcessManager_; }
    [[nodiscard]] bool isCopying() const { return copying_; }
    /// Seconds since the host last gave news.
    [[nodiscard]] double silence();
    /// Why what it brings can't be kept here, if so.
    [[nodiscard]] std::optional<Message> trouble();

private:
    void work();
    Agent& agent();
    void follow();
    void followOnce();
    Agent::Reply exchange(const Directive& directive, double patience);
    /// `hasBrought` says that the host's journals and checkpoints are in the run directory, so they can go there.
    void closeAttempt(bool hasBrought);
    void tendRanks(const Directive& directive, bool alive);
    void startProcessManager(const Directive& directive, const QJsonObject& incarnations);
    [[nodiscard]] Directive directive();
    [[nodiscard]] QStringList filesOf(const QList<int>& ranks, bool withHost) const;

    Attempt& attempt_;
    HostSetup setup_;
    std::function<void()> onNews_;
    std::atomic<bool> following_ = false;
    std::atomic<bool> linked_ = true;
    std::atomic<bool> caughtUp_ = false;
    std::atomic<bool> sawProcessManager_ = false;
    std::atomic<bool> copying_ = false;
    std::atomic<bool> hurried_ = false;

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::packaged_task<QJsonObject()>> tasks_;
    Directive directive_;
    QElapsedTimer heard_;
    std::optional<Message> trouble_;
    bool closing_ = false;

    // The thread's own.
    std::unique_ptr<Agent> agent_;
    JournalTail hostJournal_;
    QMap<int, int> begun_; ///< By rank, the last life that was started, or tried.
    QJsonObject released_; ///< Lives that the keeper may start.
    QJsonObject reportedGone_;
    QJsonObject sentOrder_;
    QJsonValue mark_;
    bool behind_ = false;
    bool stopSent_ = false;
    int patchesSent_ = 0;
    std::unique_ptr<QThread> thread_; ///< Qt's, for the sockets of a login.
};

} // namespace paceline
