#pragma once

#include "ui/monitor/run_actions.h"
#include "ui/widgets/detached_task.h"

class QMenu;

namespace paceline {

class Banner;
class RunData;

/// The entries of a run's menu that are not exports: other ways to resume it, and fetching its files from its hosts.
class RunMenu : public QObject {
    Q_OBJECT

public:
    /// `shown` gives the run that Monitor shows at the time.
    RunMenu(QMenu& menu, RunActions& actions, Banner& outcome, std::function<const RunData&()> shown);

private:
    void enableEntries();
    void resumeFromBest();
    void resumeWithOldCode();
    void fetch();

    RunActions& actions_;
    Banner& outcome_;
    std::function<const RunData&()> shown_;
    QAction* fromBest_;
    QAction* withOldCode_;
    QAction* fetch_;
    DetachedTask fetching_;
};

} // namespace paceline
