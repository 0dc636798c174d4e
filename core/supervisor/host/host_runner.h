#pragma once

#include "core/supervisor/host/host_setup.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QThread>

#include <condition_variable>
#include <deque>
#include <future>

namespace paceline {

/// What the supervisor wants of all hosts alike.
struct RunDirective {
    bool stop = false;        ///< The ranks are to save and exit.
    bool kill = false;        ///< The ranks are to be killed, and none will be started again.
    bool startsRanks = false; ///< Restarted and added ranks may be started.
    qint64 keptCheckpoints = 1;

    bool operator==(const RunDirective&) const = default;
};

/// What the supervisor wants of one host. It describes a state to reach, not a step to take, so it can be given again
/// and again. Its membership follows from the journal alone, so a new supervisor gives the same orders.
struct HostDirective : RunDirective {
    std::map<int, int> incarnations = {}; ///< The host's ranks, each with its present incarnation.
    /// The order for the process manager and the ranks. Ranks that can't regroup get none. The HostRunner fills in the
    /// incarnations that may be started.
    std::optional<HostOrder> order = {};
    /// What a new launch file is made of. It is compared by address, as Cluster makes a new one only after a change.
    std::shared_ptr<const RunLaunch> runLaunch = {};
    QString address = {}; ///< The host's address for training traffic.
    /// It is false for a host that has no member of the newest generation, whose checkpoints aren't the run's.
    bool fetchesCheckpoints = true;
    /// If it is set, the host is to have a relay with these peers.
    std::optional<RouteRelayRequest> relay = {};

    bool operator==(const HostDirective&) const = default;
};

/// A task is a function of an Agent and a HostSetup. This is the type that it returns.
template <typename Task>
using TaskResult = std::invoke_result_t<const Task&, Agent&, HostSetup&>;

/// Does all of an attempt's work with one host, on a thread of its own, so that a slow host holds up no other.
///
/// The thread runs the tasks that it is given, in order. Once a directive has given the host ranks or a relay, it also
/// follows the host between tasks: it carries the directive out, and copies journals, logs and checkpoints into the run
/// directory.
///
/// The ranks belong to a detached process manager, and the agent keeps no state. So recovering from a lost connection,
/// or taking over from another supervisor, takes only a new connection and the sizes of the files that are here.
///
/// Only that thread touches the connection. The public functions are safe on any other thread.
class HostRunner {
public:
    /// `onNews` is called on the host's thread when a rank there may have started or ended.
    HostRunner(Attempt& attempt, int index, const HostSpec& spec, std::function<void()> onNews);
    HostRunner(const HostRunner&) = delete;
    HostRunner& operator=(const HostRunner&) = delete;
    /// Waits for the work in progress, which Access::cancelled cuts short. Tasks that haven't begun are dropped.
    ~HostRunner();

    /// Queues a task. The future gives its result, or throws HostFailure or Cancelled.
    template <typename Task>
    std::future<TaskResult<Task>> post(Task task) {
        std::packaged_task<TaskResult<Task>()> packaged([this, task = std::move(task)]() -> TaskResult<Task> {
            try {
                return task(agent(), setup_);
            } catch (const Cancelled&) {
                throw;
            } catch (const std::exception& error) {
                failTask(error);
            }
        });
        std::future<TaskResult<Task>> result = packaged.get_future();
        enqueue(std::packaged_task<void()>(std::move(packaged)));
        return result;
    }
    /// Replaces the directive. If it has changed, the poll in progress is cut short, so that the host learns at once.
    void direct(const HostDirective& directive);

    [[nodiscard]] int index() const { return setup_.index(); }
    [[nodiscard]] const HostSpec& spec() const { return setup_.spec(); }
    [[nodiscard]] const QString& name() const { return spec().name; }
    /// It is false while the host has ranks that may still run, or files that are still to be fetched.
    [[nodiscard]] bool isDone() const { return !following_; }
    [[nodiscard]] bool isConnected() const { return connected_; }
    /// It is true once the host's journals have been up to date here at some moment, or if the host has no ranks.
    [[nodiscard]] bool hasCaughtUp() const { return caughtUp_ || !following_; }
    [[nodiscard]] bool hasSeenProcessManager() const { return sawProcessManager_; }
    /// Whether a checkpoint or output files are being fetched.
    [[nodiscard]] bool isCopying() const { return copying_; }
    /// The time since the host last answered a poll.
    [[nodiscard]] double silenceSeconds();
    /// The error on this machine, such as a full disk, that keeps the host's files from being stored.
    [[nodiscard]] std::optional<Message> localError();

private:
    void enqueue(std::packaged_task<void()> task);
    [[noreturn]] void failTask(const std::exception& error);
    void runThread();
    /// Connects first if there is no connection.
    Agent& agent();
    HostDirective takeDirective();

    // These are in host_runner_following.cpp.
    void follow();
    void followOnce();
    void noteLostConnection(const Failure& failure);
    void sendDirective(const HostDirective& directive);
    void sendHotPatches();
    PollReply sendAndPoll(const HostDirective& directive, double waitSeconds);
    void keepRelay(const HostDirective& directive, bool isRunning);
    void fetchCheckpoints(const PollReply& reply, qint64 keptCheckpoints);
    void closeAttempt(bool hasMirroredFiles);
    void readStartedIncarnations();
    void reconcileRanks(const HostDirective& directive, bool isProcessManagerAlive);
    void startProcessManager(const HostDirective& directive, const std::map<int, int>& incarnations);
    [[nodiscard]] bool mirrorsFiles();
    [[nodiscard]] QStringList journalAndLogNames(const std::map<int, int>& ranks, bool includesHost) const;

    Attempt& attempt_;
    HostSetup setup_;
    std::function<void()> onNews_;
    std::atomic<bool> following_ = false;
    std::atomic<bool> connected_ = true;
    std::atomic<bool> caughtUp_ = false;
    std::atomic<bool> sawProcessManager_ = false;
    std::atomic<bool> copying_ = false;
    std::atomic<bool> hasUrgentWork_ = false; ///< A task or an order is waiting, so a poll must not block.

    // The mutex guards these members. It is never held during a request to the host.
    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::packaged_task<void()>> tasks_;
    HostDirective directive_;
    QElapsedTimer sinceLastPoll_;
    std::optional<Message> localError_;
    bool closing_ = false;

    // Only the host's thread uses these members.
    std::unique_ptr<Agent> agent_;
    JournalTail hostJournal_;
    std::map<int, int> startedIncarnations_;   ///< By rank, the last incarnation that was started, or tried.
    std::map<int, int> permittedIncarnations_; ///< The incarnations that the running process manager may start.
    std::map<int, int> reportedGone_;          ///< The incarnations of the last ProcessManagerGoneEvent.
    std::optional<HostOrder> sentOrder_;
    std::optional<RouteRelayRequest> sentRelayPeers_;
    QDeadlineTimer nextRelayStart_;
    bool hasRelayFailed_ = false; ///< The last try to start the relay has failed, and that has been reported.
    std::optional<ProcessManagerStatus> lastStatus_;
    bool hasBacklog_ = false; ///< The last poll may have left some bytes of the journals and logs on the host.
    bool stopSent_ = false;
    int patchesSent_ = 0;
    std::unique_ptr<QThread> thread_; ///< It is a QThread because an SSH login uses Qt's sockets.
};

} // namespace paceline
