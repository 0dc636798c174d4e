#pragma once

#include "core/supervisor/host_runner.h"

namespace paceline {

/// An attempt's hosts together. One of launch() and enlist() may run on another thread, beside the other calls.
class Cluster {
public:
    /// `state` is as the supervisor found it. A step that fails calls `onFailure`, on any thread.
    Cluster(Attempt& attempt, const RunState& state, std::function<void()> onNews,
            std::function<void(const std::exception&)> onFailure);

    /// Checks and provisions all hosts in parallel, journals the layout, and starts the ranks. Returns early after a
    /// failure; a trial first finds those of all hosts.
    void launch(const StartingPoint& start, const QStringList& changes, const QJsonObject& progress);
    /// Brings the hosts that `request` adds into the layout of `launch`, or journals why not. Their runners then start
    /// their ranks.
    void addHosts(const QJsonObject& request, const QJsonObject& launch, qint64 step);
    /// Gives each host its part of what `state` and `common` call for.
    void direct(const RunState& state, const Directive& common);

    /// Those that are in use now.
    [[nodiscard]] QList<HostRunner*> hosts();

private:
    using Hosts = QList<HostRunner*>;
    /// Each host's answer, by its index. One that fails has none.
    using Answers = QMap<int, QJsonObject>;

    HostRunner* add(int index, const QJsonObject& entry);
    /// Runs what `taskFor` gives on all of `hosts` at once. Without `tolerate`, the first failure is thrown.
    static Answers onEach(const Hosts& hosts, const std::function<HostRunner::Task(const HostRunner&)>& taskFor,
                          const std::function<void(const std::exception&)>& tolerate = {});
    QJsonArray probe(Hosts& hosts);
    void inspect(const Hosts& hosts, QJsonArray& facts);
    QJsonArray findAddresses(const Hosts& hosts, const QJsonArray& facts);
    QJsonArray settleAddresses(const Hosts& hosts, const QJsonArray& facts);
    void measureLinks(const Hosts& hosts, const QJsonArray& addresses);
    [[nodiscard]] QJsonObject commonPlan(const QJsonObject& layout, const QJsonArray& facts,
                                         const QStringList& changes) const;
    void startRanks(const Hosts& hosts, const Answers& places, QJsonObject plan, const QJsonArray& addresses);
    /// Goes on after a Failure of `step`.
    void noting(const std::function<void()>& step);
    void fail(const std::exception& error);

    Attempt& attempt_;
    std::function<void()> onNews_;
    std::function<void(const std::exception&)> onFailure_;
    std::atomic<bool> failed_ = false;
    std::mutex mutex_;
    std::vector<std::unique_ptr<HostRunner>> hosts_;
};

/// The keys of all changes that a run has taken.
QStringList changesOf(const RunState& state);

} // namespace paceline
