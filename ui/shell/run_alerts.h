#pragma once

#include "ui/shared/run_catalog.h"
#include "ui/widgets/desktop_notifier.h"

namespace paceline {

/// Shows a desktop notification when any of the user's runs ends or has an incident, such as a lost rank. What happened
/// before this object was created isn't reported.
class RunAlerts : public QObject {
    Q_OBJECT

public:
    RunAlerts(const RunCatalog& catalog, const QDBusConnection& bus);

    void notifyOfProblem(const RunDirectory& run, const QString& text);

Q_SIGNALS:
    /// A notification has been sent.
    void notified();
    /// The user has clicked on the notification about the run in `directory`.
    void chosen(const QString& directory);

private:
    /// What a listing said about a run. A change from one listing to the next causes a notification.
    struct RunStatus {
        bool isOver = false;
        qsizetype incidentCount = 0;
    };

    void checkRuns();
    void notifyOfEnd(const ListedRun& run);

    const RunCatalog& catalog_;
    DesktopNotifier notifier_;
    QDateTime watchingSince_ = QDateTime::currentDateTimeUtc();
    QHash<QString, RunStatus> lastStatusById_;
};

} // namespace paceline
