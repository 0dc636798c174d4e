#pragma once

#include "ui/shared/run_catalog.h"
#include "ui/widgets/desktop_notifier.h"

namespace paceline {

/// Tells the desktop when any of the user's runs ends or gets into trouble, from now on.
class RunAlerts : public QObject {
    Q_OBJECT

public:
    RunAlerts(const RunCatalog& catalog, const QDBusConnection& bus);

    void tellOfTrouble(const RunDirectory& run, const QString& text);

Q_SIGNALS:
    void raised();
    void chosen(const QString& directory);

private:
    struct Seen {
        bool over = false;
        qsizetype troubles = 0;
    };

    void review();
    void tellOfEnd(const ListedRun& run);

    const RunCatalog& catalog_;
    DesktopNotifier notifier_;
    QDateTime since_ = QDateTime::currentDateTimeUtc();
    QHash<QString, Seen> seen_; ///< By the runs' ids.
};

} // namespace paceline
