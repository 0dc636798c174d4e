#pragma once

#include "ui/runs/run_catalog.h"
#include "ui/theme/theme.h"

#include <QButtonGroup>
#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace paceline {

enum class Page : uint8_t { Configure, Monitor, Runs, Hosts };

/// The navigation, and the runs that are under way.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    Sidebar(const Theme& theme, const RunCatalog& catalog);
    void mark(Page page);

Q_SIGNALS:
    void pageChosen(paceline::Page page);
    void runChosen(const QString& directory);
    void themeToggled();

private:
    void showActive(const std::vector<ListedRun>& runs);

    QButtonGroup pages_;
    QLabel* activeHeading_;
    QVBoxLayout* active_;
    QList<QWidget*> entries_;
};

} // namespace paceline
