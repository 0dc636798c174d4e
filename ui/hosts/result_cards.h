#pragma once

// The widgets that show the result of a preflight check on the Hosts page.

#include "core/preflight/preflight.h"

#include <QWidget>

class QPushButton;

namespace paceline {

/// Shows a check's findings, one per row. The findings that passed are folded away until the user asks for them. The
/// list is hidden while it is empty.
class FindingList : public QWidget {
    Q_OBJECT

public:
    FindingList();
    void display(const QList<Finding>& findings);

private:
    void rebuild();

    QList<Finding> findings_;
    QWidget* rows_;
    QPushButton* showPassedButton_;
};

/// Shows the speeds that a check predicts, and its findings about the run as a whole. It is hidden if there are none.
class RunResultCard : public QWidget {
    Q_OBJECT

public:
    RunResultCard();
    void display(const Preflight& result);

private:
    QWidget* forecastRows_;
    FindingList* findingList_;
};

/// The findings about the host with this name. An empty name gives the findings about the run as a whole.
QList<Finding> findingsForHost(const Preflight& result, const QString& hostName);

/// The tone, as setTone() takes it, in which a finding of this level is shown.
QString findingTone(Finding::Level level);

} // namespace paceline
