#pragma once

// Requests a new attempt of a run. Each launch, resume, warm patch or automatic restart is an attempt.
//
// The request is an AttemptEvent in the supervisor's journal. A supervisor takes all that it needs from that event, so
// any later supervisor can carry on with the same attempt.

#include "core/control/code_update.h"
#include "core/runs/state/kept_weights.h"

namespace paceline {

/// What an attempt does if its data differs from the data that the run has trained on so far.
enum class OnChangedData : uint8_t {
    Warn, ///< It goes on with a warning. This is for an attempt that starts while no user is there to decide.
    Refuse,
    Accept,
};

/// How an attempt is to begin, apart from its settings.
struct AttemptOptions {
    QStringList changes = {}; ///< The settings that differ from those of the last attempt or the parent run, in words.
    bool installPackages = false;
    QString parentRun = {}; ///< The directory of the run that a cold patch made this one from.
    int restarts = 0;       ///< The automatic restarts since the user last started the run.
    bool attended = false;  ///< A user is there to answer the questions of SSH logins.
    /// The ranks only time a few steps. Preflight is such a launch, so it can't pass where a real launch would fail.
    bool trial = false;
    bool profilesLayers = false;                ///< The trial only times the layers, for a model-parallel plan.
    bool queued = false;                        ///< The attempt waits until earlier runs are done with its devices.
    std::optional<KeptWeights> checkpoint = {}; ///< The weights to start from. Without a value, the newest are taken.
    CodeChoice code = CodeChoice::Snapshot;
    OnChangedData onChangedData = OnChangedData::Warn;
    /// For each optimiser setting that the user gave, `file` or `override`. A workload's own optimiser obeys a value
    /// from --set, but not one from the run file.
    std::map<QString, QString> optimizerSources = {};
    QStringList forwarded = {}; ///< The names of the environment variables that are forwarded to all ranks.

    /// The defaults for a resume that the user has asked for.
    static AttemptOptions forResume() { return {.code = CodeChoice::Project, .onChangedData = OnChangedData::Refuse}; }
};

/// Journals the attempt that follows the last one in `state`, and stores its run file. It starts no process. The caller
/// must hold the run's lock.
void journalAttempt(const RunDirectory& run, const RunState& state, const QString& runFileText,
                    const Settings& settings, const AttemptOptions& options, const CodeUpdate& code = {});

} // namespace paceline
