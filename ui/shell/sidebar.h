#pragma once

// The window's sidebar, which switches between the pages and lists the active runs.

#include "ui/shared/run_catalog.h"
#include "ui/theme/theme.h"

#include <QButtonGroup>
#include <QWidget>

class QPushButton;

namespace paceline {

class ActiveRuns;

/// The window's pages, in the order of the sidebar's buttons and of MainWindow's stack.
enum class Page : uint8_t { Start, Configure, Hosts, Monitor, Runs };

/// The column at the window's left. It has a button for each page, the active runs, and the choice of theme and
/// language.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    Sidebar(const Theme& theme, const RunCatalog& catalog);
    /// Highlights the button of the page that is shown.
    void markCurrentPage(Page page);
    /// Highlights the run that the Monitor page shows.
    void markWatched(const QString& runId);

Q_SIGNALS:
    void pageChosen(paceline::Page page);
    void runChosen(const QString& directory);
    void themeToggled();
    /// `code` is empty for the system's language.
    void languageChosen(const QString& code);

private:
    /// `name` is both the button's object name and the name of its icon.
    QPushButton* makePageButton(const Theme& theme, Page page, const QString& text, const char* name);
    QPushButton* makeLanguageButton(const Theme& theme);

    QButtonGroup pageButtons_;
    ActiveRuns* activeRuns_;
};

} // namespace paceline
