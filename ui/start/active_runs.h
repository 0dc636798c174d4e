#pragma once

#include "ui/shared/run_catalog.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;
class QVBoxLayout;

namespace paceline {

class ElidedLabel;

/// The runs that aren't over, each with its progress or its stage. Those that train come first.
class ActiveRuns : public QWidget {
    Q_OBJECT

public:
    /// With `roomy`, a run has its full label and its steps.
    ActiveRuns(const RunCatalog& catalog, bool roomy);
    /// Marks the run that Monitor shows.
    void markWatched(const QString& runId);

Q_SIGNALS:
    void chosen(const QString& directory);
    void allRequested();
    void countChanged(qsizetype count);

private:
    struct Entry {
        QPushButton* button;
        ElidedLabel* name;
        QLabel* state;
        QProgressBar* bar;
    };

    void addEntry();
    void display(const Entry& entry, const ListedRun& run) const;
    void refresh();

    const RunCatalog& catalog_;
    bool roomy_;
    QString watched_;
    QVBoxLayout* list_;
    QPushButton* more_;
    QList<Entry> entries_;
};

} // namespace paceline
