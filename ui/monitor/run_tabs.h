#pragma once

#include "ui/monitor/open_run.h"
#include "ui/theme/theme.h"

#include <QTabBar>

namespace paceline {

/// The runs that are open, a tab each. It owns them.
class RunTabs : public QTabBar {
    Q_OBJECT

public:
    static constexpr size_t mostOpen = 6;

    RunTabs(const Theme& theme, RunActions& actions);

    /// Turns to it if it is open. Past mostOpen, the one opened first is closed.
    void open(const RunDirectory& run);
    void close(const QString& path);
    /// Null if none is open.
    [[nodiscard]] OpenRun* current() const;
    [[nodiscard]] std::vector<const RunData*> all() const;

Q_SIGNALS:
    void opened(paceline::OpenRun& run);
    /// Another is current, or the set has changed. A closed one is still alive during this, to be let go of.
    void switched();

private:
    const Theme& theme_;
    RunActions& actions_;
    std::vector<std::unique_ptr<OpenRun>> runs_;
};

} // namespace paceline
