#pragma once

// What the window can do to a run: launch, stop, resume and patch it.

#include "core/control/launcher.h"
#include "ui/widgets/background.h"

namespace paceline {

struct Patch;
struct PatchOutcome;

/// Whether a change was refused because its run is over. Resuming the run with the change may then still work.
bool needsResuming(const Patch& patch);

/// Launches, stops, resumes and patches runs for the window, through the same calls as the command line.
///
/// Each function returns at once. The work runs on a worker thread, and a signal reports its result.
class RunActions : public QObject {
    Q_OBJECT

public:
    explicit RunActions(Launcher launcher) : launcher_(std::move(launcher)) {}

    /// A `queued` run waits until earlier runs are done with its devices.
    void launch(const RunConfig& config, bool queued = false);
    void command(const RunDirectory& run, Command command);
    /// Begins a new attempt, or starts a supervisor for an attempt that still runs. A run that has finished is left as
    /// it is, unless `options` name a checkpoint.
    void resume(const RunDirectory& run, const AttemptOptions& options = AttemptOptions::forResume());
    /// Starts a supervisor for a run that has lost its own. It does so only for a run in the user's own index, because
    /// the directory of someone else's run could name any program to execute.
    void ensureSupervisor(const RunDirectory& run);
    /// Answers the question of an SSH login, or declines it if `text` has no value.
    void answer(const RunDirectory& run, const QString& questionId, const std::optional<QString>& text);
    /// Applies KEY=VALUE assignments. A run that is over is resumed with them, unless they need a new run.
    void patch(const RunDirectory& run, const QStringList& assignments);

Q_SIGNALS:
    /// There is a new run, from a launch or from a cold patch.
    void launched(const paceline::RunDirectory& run);
    void launchFailed(const QString& reason);
    /// A command, resume, adoption or patch has gone through.
    void commanded();
    void patched(const QString& outcome);
    /// An action other than a launch has failed.
    void failed(const QString& reason);

private:
    /// Runs on a worker thread. Throws a Failure.
    [[nodiscard]] PatchOutcome patchOrResume(const RunDirectory& run, const QStringList& assignments) const;
    /// Runs `work` on a worker thread, and then emits commanded() or failed().
    void runCommand(const std::function<void()>& work);
    /// Returns a callback that emits failed().
    std::function<void(const Message&)> failureReporter();

    Launcher launcher_;
    BackgroundRunner background_;
};

} // namespace paceline
