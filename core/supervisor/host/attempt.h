#pragma once

// The context that the supervisor gives to the code that sets up and follows each host.

#include "core/control/supervisor_journal.h"
#include "core/hosts/models/pretrained_model.h"
#include "core/snapshot/local_files.h"

namespace paceline {

/// What the earlier attempts of a run have left for a new one to take into account.
struct EarlierAttempts {
    int lastLaunched = 0;                  ///< The last attempt that started ranks, or 0 if none has.
    QMap<QString, DataIdentity> data = {}; ///< By host, the data that the run has trained on, if it has trained.
    QStringList changedCode = {};          ///< The changed files that any resume has taken from the project.
};

/// What the threads of all hosts share during one attempt. Each launch, resume or restart of a run is an attempt.
///
/// The Supervisor fills it in before those threads start, and from then on they only read it. `log`, `files` and
/// `model` are the exceptions, and have locks of their own.
struct Attempt {
    RunDirectory run;
    int number = 0;
    const AttemptEvent request; ///< The event that began the attempt.
    SupervisorJournal& log;
    Access access;
    EarlierAttempts earlier = {};
    LocalFiles files = {};
    std::unique_ptr<PretrainedModel> model = {}; ///< It is null unless the workload has one.

    /// The settings that the attempt began with. They lack hot patches, which ranks read from files of their own.
    [[nodiscard]] const Settings& settings() const { return request.settings; }
    /// A trial is the attempt of a preflight, in which the ranks only time a few steps. It takes the same path as any
    /// launch, so a preflight can't pass where a launch would fail.
    [[nodiscard]] bool isTrial() const { return request.trial; }

    void throwIfCancelled() const {
        if (access.cancelled) {
            throw Cancelled();
        }
    }
};

} // namespace paceline
