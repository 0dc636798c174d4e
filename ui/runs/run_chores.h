#pragma once

#include "core/control/sweep.h"
#include "ui/widgets/background.h"

namespace paceline {

/// What the Runs page does to runs, off the window's thread and through the same calls as the command line.
class RunChores : public QObject {
    Q_OBJECT

public:
    explicit RunChores(Launcher launcher) : launcher_(std::move(launcher)) {}

    void clone(const RunDirectory& run);
    void resume(const std::vector<RunDirectory>& runs, bool queued);
    void stop(const std::vector<RunDirectory>& runs);
    void remove(const std::vector<RunDirectory>& runs);
    /// `plan` is called in the background.
    void sweep(const std::function<Sweep()>& plan, bool installPackages);
    /// Gives each a supervisor, if it has lost its own.
    void revive(const std::vector<RunDirectory>& runs);
    [[nodiscard]] bool isBusy() const { return busy_; }

Q_SIGNALS:
    void began(const QString& sentence);
    /// `failure` is empty if all went well.
    void ended(const QString& failure);
    void cloned(const QString& file);
    void deleted(const QString& directory);
    void swept(const std::vector<RunDirectory>& runs);

private:
    /// `work` returns what to do on the window's thread once it has ended.
    void perform(const QString& sentence, const std::function<std::function<void()>()>& work);

    Launcher launcher_;
    bool busy_ = false;
    Background background_;
};

/// One sentence: the combination, the key, and what is wrong.
QString sweepProblemText(const SweepProblem& problem);

} // namespace paceline
