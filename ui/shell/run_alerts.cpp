#include "ui/shell/run_alerts.h"

#include "core/runs/summary/summary.h"

namespace paceline {

RunAlerts::RunAlerts(const RunCatalog& catalog, const QDBusConnection& bus) : catalog_(catalog), notifier_(bus) {
    connect(&catalog, &RunCatalog::changed, this, &RunAlerts::checkRuns);
    connect(&notifier_, &DesktopNotifier::clicked, this, &RunAlerts::chosen);
}

void RunAlerts::checkRuns() {
    for (const ListedRun& run : catalog_.runs()) {
        const RunStatus status{.isOver = isOver(run.stage), .incidentCount = run.incidentCount};
        // When a run is listed for the first time, an old one has no news. A new one is compared with a run that has
        // just started, because it may be over already.
        const RunStatus initialStatus = run.created > watchingSince_ ? RunStatus() : status;
        const RunStatus lastStatus = lastStatusById_.value(run.directory.id(), initialStatus);
        lastStatusById_[run.directory.id()] = status;
        if (lastStatus.isOver) {
            continue;
        }
        if (status.isOver) {
            notifyOfEnd(run);
        } else if (status.incidentCount > lastStatus.incidentCount) {
            notifyOfProblem(run.directory, wording(run.latestIncident.value_or(Message())));
        }
    }
}

void RunAlerts::notifyOfEnd(const ListedRun& run) {
    const bool hasFailed = run.stage == RunStage::Failed;
    QString title;
    QString text;
    if (hasFailed) {
        title = tr("%1 has failed");
        text = wording(run.remark.value_or(Message()));
    } else {
        title = run.stage == RunStage::Finished ? tr("%1 has finished") : tr("%1 has stopped");
        text = tr("Step %1, loss %2, after %3 of training.")
                   .arg(stepsText(run.step, run.totalSteps), valueText(run.loss), durationText(run.trainSeconds));
    }
    notifier_.notify(run.directory.path(), title.arg(run.directory.name()), text, /*urgent=*/hasFailed);
    Q_EMIT notified();
}

void RunAlerts::notifyOfProblem(const RunDirectory& run, const QString& text) {
    notifier_.notify(run.path(), tr("%1 has a problem").arg(run.name()), text, /*urgent=*/true);
    Q_EMIT notified();
}

} // namespace paceline
