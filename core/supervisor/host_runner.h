#pragma once

#include "core/hosts/provisioning.h"
#include "core/supervisor/event_log.h"

#include <QThreadPool>

#include <future>

namespace paceline {

/// What the supervisor asks of all its hosts. Set from its thread, read from theirs.
struct Orders {
    std::atomic<bool> stop = false;
    std::atomic<bool> kill = false;
    std::atomic<bool> cancel = false; ///< Give up whatever is being waited for.
    std::atomic<qint64> keptCheckpoints = 1;
};

/// One host's part in an attempt. Each step runs on the host's own thread, which alone touches its connection; a
/// step's future throws HostFailure or Cancelled.
class HostRunner {
public:
    HostRunner(int index, RunDirectory run, int attempt, const QJsonObject& settings, EventLog& log,
               const Orders& orders);
    HostRunner(const HostRunner&) = delete;
    HostRunner& operator=(const HostRunner&) = delete;
    ~HostRunner();

    /// Connects, and gives the host's facts: machine, PyTorch and clock.
    std::future<QJsonObject> probe();
    /// Sees to the engine, the code and its packages, the data and the weights to start from. Gives the entries of the
    /// launch file that name them.
    std::future<QJsonObject> provision(const QString& checkpoint, bool install);
    /// Starts the ranks, and gives the store's port.
    std::future<QJsonObject> launch(const QJsonObject& plan);
    /// Passes orders on, and brings journals, logs and checkpoints into the run directory, until the ranks have gone.
    /// A lost connection is made again.
    std::future<QJsonObject> follow(const QList<int>& ranks);

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] QString name() const { return entry_["name"].toString(); }

private:
    std::future<QJsonObject> post(std::function<QJsonObject()> step);
    Agent& agent();
    void report(const Message& activity);
    [[nodiscard]] bool isRemote() const { return entry_.contains("ssh"); }
    [[nodiscard]] QString runFolder() const;
    [[nodiscard]] QString attemptFolder() const;
    void placeData(QJsonObject& places, const OnActivity& onActivity);
    void placeCode(QJsonObject& places, bool install, const OnActivity& onActivity);
    void placeWeights(QJsonObject& places, const QString& checkpoint, const OnActivity& onActivity);
    bool pollOnce(const QList<int>& ranks);

    int index_;
    RunDirectory run_;
    int attempt_;
    QJsonObject settings_;
    QJsonObject entry_;
    EventLog& log_;
    const Orders& orders_;
    std::unique_ptr<Agent> agent_;
    QJsonObject runtime_;
    std::string lastActivity_;
    bool stopSent_ = false;
    int patchesSent_ = 0;
    QThreadPool thread_;
};

} // namespace paceline
