#pragma once

#include "core/hosts/provisioning.h"
#include "core/preflight/findings.h"
#include "core/runfile/validation/run_config.h"

namespace paceline {

struct PlanBasis;

/// What checking a run file on its hosts found.
struct Preflight {
    struct Options {
        bool installPackages = false;
        Ask ask = {};
        std::function<bool()> isCancelled;
        OnActivity onActivity; ///< Called on the calling thread.
        bool survey = false;   ///< Times the layers for a plan, in place of the training.
    };

    /// Launches a trial as a run would be launched, in a directory that is removed afterwards. It runs the workload's
    /// code, and blocks until the ranks have gone. Throws a Failure, or Cancelled.
    static Preflight run(const RunConfig& config, const Options& options);

    [[nodiscard]] bool passed() const;
    /// What `check --json` prints.
    [[nodiscard]] QJsonObject toJson() const;

    QList<Finding> findings;
    QList<Forecast> forecasts;
    std::optional<Message> advice;
    QJsonObject figures;                         ///< As in the JSON.
    std::shared_ptr<const PlanBasis> basis = {}; ///< From a survey.
};

} // namespace paceline
