#pragma once

#include "ui/monitor/open_run.h"
#include "ui/theme/theme.h"

#include <QTabBar>

namespace paceline {

/// Owns the runs that are open on the Monitor page, and shows a tab for each.
class RunTabs : public QTabBar {
    Q_OBJECT

public:
    static constexpr size_t maxOpenRuns = 6;

    RunTabs(const Theme& theme, RunActions& actions);

    /// Makes a run the current one, and opens it first if it has no tab. If maxOpenRuns are open already, the run that
    /// was opened first is closed.
    void open(const RunDirectory& run);
    void close(const QString& path);
    /// Returns null if no run is open.
    [[nodiscard]] OpenRun* current() const;
    /// The result is in the order of the tabs.
    [[nodiscard]] std::vector<const RunData*> dataOfAllRuns() const;

Q_SIGNALS:
    void opened(paceline::OpenRun& run);
    /// Another run has become the current one, or a run was opened or closed. A closed run exists until this signal has
    /// been handled, so that widgets can drop their pointers to it.
    void switched();

private:
    void addTabFor(const RunDirectory& run);

    const Theme& theme_;
    RunActions& actions_;
    std::vector<std::unique_ptr<OpenRun>> runs_; ///< They are in the order of the tabs.
};

} // namespace paceline
