#pragma once

#include "ui/shared/run_catalog.h"
#include "ui/theme/theme.h"

#include <QButtonGroup>
#include <QWidget>

namespace paceline {

class ActiveRuns;

enum class Page : uint8_t { Start, Configure, Hosts, Monitor, Runs };

/// The navigation, and the runs that are under way.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    Sidebar(const Theme& theme, const RunCatalog& catalog);
    void mark(Page page);
    void markWatched(const QString& runId);

Q_SIGNALS:
    void pageChosen(paceline::Page page);
    void runChosen(const QString& directory);
    void themeToggled();
    /// Empty for the system's.
    void languageChosen(const QString& code);

private:
    QButtonGroup pages_;
    ActiveRuns* active_;
};

} // namespace paceline
