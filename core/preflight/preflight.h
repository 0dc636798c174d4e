#pragma once

// The entry point of core/preflight, which tries a run file on its hosts before the user launches it.

#include "core/hosts/provisioning.h"
#include "core/preflight/findings.h"
#include "core/runfile/validation/run_config.h"

namespace paceline {

struct PlanBasis;

/// What a preflight has learnt of one entry of `cluster.hosts`.
struct CheckedHost {
    QString name = {};
    HostFacts facts = {};      ///< They are blank if the host didn't answer.
    QString address = {};      ///< The address for training traffic. It is empty if none was chosen.
    QString manifestHash = {}; ///< The hash of the host's data. It is empty if the data was not hashed.
    bool slowsTheRun = false;  ///< The run would be clearly faster without this host.
};

/// What a preflight has learnt of one rank.
struct CheckedRank {
    int rank = 0;
    QString host = {};
    QString device = {};
    /// The rank's speed while all ranks train without averaging. It is empty for a script or a model-parallel run, and
    /// if the trial failed.
    std::optional<double> samplesPerSecond = {};

    static void fields(auto& self, auto& field) {
        field("rank", self.rank);
        field("host", self.host);
        field("device", self.device);
        field("samples_per_second", self.samplesPerSecond);
    }
};

/// Checks a run file on its hosts, and holds the result. `paceline check`, `paceline plan --measure` and the window's
/// Check button use it.
///
/// A preflight is a real launch, in a temporary run directory, whose ranks do a short trial instead of the training. So
/// it can't pass where a launch would fail. The trial's journals are then read into findings and predicted speeds.
struct Preflight {
    /// How to run a preflight. `isCancelled` and `onActivity` must be set.
    struct Options {
        bool installPackages = false;
        Ask ask = {};                           ///< Answers the questions of SSH logins.
        std::function<bool()> isCancelled = {}; ///< It is polled on another thread.
        OnActivity onActivity = {};             ///< It is called on the calling thread.
        bool profilesLayers = false; ///< The ranks time each layer for a model-parallel plan, and not the training.
    };

    /// Runs the trial, and blocks until its ranks have gone. The workload's code is executed, unless it is a script.
    /// What goes wrong on a host becomes a finding. Throws a Failure if the trial can't be started, or Cancelled.
    static Preflight run(const RunConfig& config, const Options& options);

    /// Whether no finding is an error.
    [[nodiscard]] bool passed() const;
    /// What `check --json` prints. docs/preflight.md lists its keys.
    [[nodiscard]] QJsonObject toJson() const;

    QList<Finding> findings = {};
    QList<Forecast> forecasts = {};
    std::optional<Message> advice = {}; ///< It names settings that would be clearly faster.

    std::vector<CheckedHost> hosts = {}; ///< It is empty only if no trial was run.
    std::vector<CheckedRank> ranks = {};
    std::vector<HostLink> links = {};
    std::optional<TrialEvent> allReduceTiming = {};
    std::optional<TrialEvent> checkpointTiming = {};

    /// The layers and their measured times. It is null unless `profilesLayers` was set, and the ranks got that far.
    std::shared_ptr<const PlanBasis> basis = {};
};

} // namespace paceline
