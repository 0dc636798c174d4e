#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/host_check.h"

#include <QStackedWidget>

class QScrollArea;

namespace paceline {

/// The hosts of the run file that is being edited, and what checking them found. Only Check contacts them.
class HostsPage : public QStackedWidget {
    Q_OBJECT

public:
    HostsPage();

    void display(const RunConfig& config);

Q_SIGNALS:
    void configureRequested();

private:
    void check(bool installPackages);
    void refresh();
    void refreshNotice();
    void refreshCards();

    RunConfig config_;
    QJsonObject checked_; ///< The settings that the result is of.
    std::optional<Preflight> result_;
    QString activity_;
    QString error_;
    QLabel* file_;
    QPushButton* button_;
    Banner* notice_;
    QScrollArea* cards_;
    HostCheck check_;
};

} // namespace paceline
