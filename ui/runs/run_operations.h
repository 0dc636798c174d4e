#pragma once

#include "core/control/sweep.h"
#include "ui/widgets/background.h"

namespace paceline {

/// Clones, resumes, stops, deletes and queues runs for the Runs page. It uses the same functions as the command line,
/// on a worker thread.
///
/// One operation runs at a time, and a request is ignored while isBusy() is true. Only restartSupervisors() is exempt.
class RunOperations : public QObject {
    Q_OBJECT

public:
    explicit RunOperations(Launcher launcher) : launcher_(std::move(launcher)) {}

    void clone(const RunDirectory& run);
    /// Skips the runs that are under way or have finished. With `queued`, the others first wait for their devices.
    void resume(const std::vector<RunDirectory>& runs, bool queued);
    void stop(const std::vector<RunDirectory>& runs);
    /// Deletes the runs' directories. If checkDeletable() refuses any of the runs, none is deleted.
    void remove(const std::vector<RunDirectory>& runs);
    /// Queues the runs of the sweep that `makeSweep` returns. That function is called on the worker thread.
    void startSweep(const std::function<Sweep()>& makeSweep, bool installPackages);
    /// Starts a new supervisor for each unfinished run whose supervisor has died. It emits ended() only on a failure.
    void restartSupervisors(const std::vector<RunDirectory>& runs);
    [[nodiscard]] bool isBusy() const { return isBusy_; }

Q_SIGNALS:
    void began(const QString& activity);
    /// `failure` is empty if the operation succeeded.
    void ended(const QString& failure);
    void cloned(const QString& runFile);
    void deleted(const QString& directory);
    void sweepQueued(const std::vector<RunDirectory>& runs);

private:
    /// What to do on the GUI thread after an operation has succeeded. It may be null.
    using FollowUp = std::function<void()>;

    void runInBackground(const QString& activity, const std::function<FollowUp()>& work);

    Launcher launcher_;
    bool isBusy_ = false;
    BackgroundRunner background_;
};

/// Describes a sweep's problem in one sentence: the combination of values, the setting, and what is wrong with it.
QString sweepProblemText(const SweepProblem& problem);

} // namespace paceline
