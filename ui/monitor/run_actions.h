#pragma once

#include "core/control/launcher.h"
#include "ui/widgets/background.h"

namespace paceline {

struct Patch;

/// True if all that is wrong with a change is that its run is over.
bool needsResuming(const Patch& patch);

/// What the window does to a run, through the same calls as the command line, and never on its own thread.
class RunActions : public QObject {
    Q_OBJECT

public:
    explicit RunActions(Launcher launcher) : launcher_(std::move(launcher)) {}

    void launch(const RunConfig& config, bool queued = false);
    void command(const RunDirectory& run, Command command);
    /// Begins a new attempt, or finds a supervisor for one that still runs. A run that has finished is left as it is,
    /// unless `notes` name a checkpoint.
    void resume(const RunDirectory& run, const AttemptNotes& notes = AttemptNotes::ofResume());
    /// Finds a supervisor for a run that has lost its own, if it is the user's: another's may name anything to run.
    void adopt(const RunDirectory& run);
    void answer(const RunDirectory& run, const QString& question, const std::optional<QString>& given);
    /// A run that is over is resumed with the change, unless that takes a new run.
    void patch(const RunDirectory& run, const QStringList& assignments);

Q_SIGNALS:
    void launched(const paceline::RunDirectory& run);
    void launchFailed(const QString& reason);
    void commanded();
    void patched(const QString& outcome);
    void failed(const QString& reason);

private:
    std::function<void(const Message&)> onFailure();

    Launcher launcher_;
    Background background_;
};

} // namespace paceline
