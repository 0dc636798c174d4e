#pragma once

// What shows a preflight's result.

#include "core/preflight/preflight.h"

#include <QWidget>

class QPushButton;

namespace paceline {

/// Findings as rows. Those that passed are folded away until they are asked for. Hidden while it has none.
class FindingList : public QWidget {
    Q_OBJECT

public:
    FindingList();
    void display(const QList<Finding>& findings);
    static QString toneOf(Finding::Level level);

private:
    void rebuild();

    QList<Finding> findings_;
    QWidget* rows_;
    QPushButton* unfold_;
};

/// The predicted speeds, and the findings that are about no single host. Hidden while it has neither.
class RunResultCard : public QWidget {
    Q_OBJECT

public:
    RunResultCard();
    void display(const Preflight& result);

private:
    QWidget* speeds_;
    FindingList* findings_;
};

QList<Finding> findingsOn(const Preflight& result, const QString& host);

} // namespace paceline
