#include "ui/shell/run_alerts.h"

#include "core/runs/summary/summary.h"

namespace paceline {

RunAlerts::RunAlerts(const RunCatalog& catalog, const QDBusConnection& bus) : catalog_(catalog), notifier_(bus) {
    connect(&catalog, &RunCatalog::changed, this, &RunAlerts::review);
    connect(&notifier_, &DesktopNotifier::clicked, this, &RunAlerts::chosen);
}

void RunAlerts::review() {
    for (const ListedRun& run : catalog_.runs()) {
        const Seen now{isOver(run.stage), run.troubles};
        // A new run may be over before it is first listed.
        const Seen before = seen_.value(run.directory.id(), run.created > since_ ? Seen() : now);
        seen_[run.directory.id()] = now;
        if (now.over && !before.over) {
            tellOfEnd(run);
        } else if (!before.over && now.troubles > before.troubles) {
            tellOfTrouble(run.directory, wording(messageFromJson(run.trouble)));
        }
    }
}

void RunAlerts::tellOfEnd(const ListedRun& run) {
    const bool failed = run.stage == Stage::Failed;
    const QString title = failed                         ? tr("%1 has failed")
                          : run.stage == Stage::Finished ? tr("%1 has finished")
                                                         : tr("%1 has stopped");
    const QString text =
        failed ? wording(messageFromJson(run.remark))
               : tr("Step %1, loss %2, after %3 of training.")
                     .arg(stepsText(run.step, run.totalSteps), valueText(run.loss), durationText(run.trainSeconds));
    notifier_.notify(run.directory.path(), title.arg(run.directory.name()), text, failed);
    Q_EMIT raised();
}

void RunAlerts::tellOfTrouble(const RunDirectory& run, const QString& text) {
    notifier_.notify(run.path(), tr("%1 is in trouble").arg(run.name()), text, true);
    Q_EMIT raised();
}

} // namespace paceline
