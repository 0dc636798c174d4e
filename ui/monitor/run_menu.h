#pragma once

#include "ui/monitor/run_actions.h"
#include "ui/widgets/detached_task.h"

class QMenu;

namespace paceline {

class Banner;
class RunData;
struct FetchOutcome;

/// Adds three entries to a run's "More actions" menu, and carries them out: resuming from the best checkpoint, resuming
/// with the code that the run last trained with, and fetching the run's files from its SSH hosts.
class RunMenu : public QObject {
    Q_OBJECT

public:
    /// `menu` owns this object. `shownRun` returns the run that the Monitor page shows at the time of the call.
    RunMenu(QMenu& menu, RunActions& actions, Banner& outcome, std::function<const RunData&()> shownRun);

private:
    void enableEntries();
    void resumeFromBest();
    void resumeWithOldCode();
    void fetchOutputs();
    void showFetchResult(const FetchOutcome& result, const std::optional<Message>& failure);

    RunActions& actions_;
    Banner& outcome_;
    std::function<const RunData&()> shownRun_;
    QAction* fromBestEntry_;
    QAction* withOldCodeEntry_;
    QAction* fetchEntry_;
    DetachedTask fetchTask_;
};

} // namespace paceline
