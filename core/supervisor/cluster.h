#pragma once

#include "core/supervisor/cluster_network.h"

namespace paceline {

/// All hosts of an attempt, with a HostRunner for each. It launches ranks on them, adds hosts to a running attempt, and
/// turns the supervisor's decisions into a directive for each host.
///
/// launch() and addHosts() block for as long as the slowest host takes, so the Supervisor runs them on a worker thread,
/// one at a time. It may call direct() and hosts() meanwhile.
class Cluster {
public:
    /// Makes a runner for each host that `state` uses. `onNews` is called when a rank may have started or ended, and
    /// `onFailure` when a step of the launch fails. Both may be called on any thread.
    Cluster(Attempt& attempt, const RunState& state, std::function<void()> onNews, OnFailure onFailure);

    /// Checks and provisions all hosts in parallel, journals the layout, and starts the ranks. It returns early after a
    /// failure, except in a trial, which goes on to find the failures of all hosts.
    void launch(const StartingPoint& start, const RunState& state);
    /// Checks and provisions the hosts that `request` adds to the launch of `state`, and journals the new layout, or
    /// why they were refused. Their runners start their ranks once direct() has seen that layout.
    void addHosts(const AddHostsRequest& request, const RunState& state);
    /// Gives each host its directive: `common`, and what follows for that host from `state`. It does nothing until
    /// `state` has a launch. Only the supervisor's thread may call it.
    void direct(const RunState& state, const RunDirective& common);

    /// The runners that are in use, in the order of their indices. They stay valid as long as the Cluster does.
    [[nodiscard]] RunnerList hosts();

private:
    HostRunner* addRunner(int index, const HostSpec& spec);
    HostRunner& runnerOf(int index);
    [[nodiscard]] RunLaunch makeRunLaunch(const LaunchEvent& launchEvent, const std::optional<NetworkPlan>& network,
                                          const RunState& state) const;
    void refreshRunLaunch(const LaunchEvent& launchEvent, const RunState& state);
    void fail(const std::exception& error);

    // These are in cluster_probing.cpp. Lists of facts are by host index.
    std::vector<HostFacts> probeHosts(RunnerList& hosts);
    [[nodiscard]] bool canLaunchWithOnly(const RunnerList& hosts) const;
    HostFacts leaveOut(const HostRunner& host);
    void inspectHosts(const RunnerList& hosts, std::vector<HostFacts>& facts, const OnFailure& onFailure = {});

    // These are in cluster_launch.cpp.
    LaunchEvent planLaunch(RunnerList& hosts);
    std::optional<NetworkPlan> connectHosts(const RunnerList& hosts, LaunchEvent& event);
    void failOnFailureOf(const std::function<void()>& step);
    QStringList settleAddresses(const RunnerList& hosts, const std::vector<HostFacts>& facts);
    void startRanks(RunnerList hosts, RunLaunch runLaunch, const std::map<int, HostPlaces>& places,
                    const QStringList& addresses);
    HostsAddedEvent prepareAddedHosts(const AddHostsRequest& request, const LaunchEvent& current,
                                      const RunState& state);
    void measureRoutesBriefly(const NetworkPlan& plan, const RunnerList& hosts);

    Attempt& attempt_;
    const Settings launchFileSettings_; ///< The attempt's settings, as far as any host may see them.
    std::function<void()> onNews_;
    OnFailure onFailure_;
    std::atomic<bool> failed_ = false;

    // Only direct() uses these members.
    std::shared_ptr<const RunLaunch> runLaunch_;
    QJsonObject runLaunchJson_;

    std::mutex mutex_; ///< It guards `runners_`.
    std::vector<std::unique_ptr<HostRunner>> runners_;
    ClusterNetwork network_;
};

} // namespace paceline
