#pragma once

#include "ui/runs/run_catalog.h"
#include "ui/widgets/table_view.h"

#include <QPushButton>
#include <QStackedWidget>

namespace paceline {

/// The list of runs, from which one is opened in the Monitor page.
class RunsPage : public QStackedWidget {
    Q_OBJECT

public:
    RunsPage(const Theme& theme, const RunCatalog& catalog);

Q_SIGNALS:
    void chosen(const QString& directory);
    void configureRequested();

private:
    void refresh();
    void openCurrent();

    const RunCatalog& catalog_;
    TableView* table_;
    QPushButton* open_;
};

} // namespace paceline
