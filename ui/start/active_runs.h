#pragma once

#include "ui/shared/run_catalog.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;
class QVBoxLayout;

namespace paceline {

class ElidedLabel;

/// Lists the runs that aren't over, each with its progress or its stage. Runs that are training come first. The sidebar
/// and the Start page each have such a list.
class ActiveRuns : public QWidget {
    Q_OBJECT

public:
    enum class Style : uint8_t {
        Compact, ///< A row shows the run file's `name`, and the progress as a percentage.
        Wide,    ///< A row shows the name of the run's directory, and the progress in steps.
    };

    ActiveRuns(const RunCatalog& catalog, Style style);
    /// Highlights the run that the Monitor page shows, and keeps it in the list however many runs there are.
    void markWatched(const QString& runId);

Q_SIGNALS:
    void chosen(const QString& directory);
    /// The user wants to see the runs that don't fit in the list.
    void allRequested();
    /// `count` includes the runs that don't fit in the list.
    void countChanged(qsizetype count);

private:
    /// The widgets that show one run.
    struct Row {
        QPushButton* button = nullptr;
        ElidedLabel* name = nullptr;
        QLabel* state = nullptr;
        QProgressBar* bar = nullptr;
    };

    void addRow();
    void fillRow(const Row& row, const ListedRun& run) const;
    [[nodiscard]] QList<const ListedRun*> sortedActiveRuns() const;
    void refresh();

    const RunCatalog& catalog_;
    bool isWide_;
    QString watchedId_;
    QVBoxLayout* list_;
    QPushButton* moreButton_;
    QList<Row> rows_;
};

} // namespace paceline
