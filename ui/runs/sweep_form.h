#pragma once

#include "ui/runs/run_chores.h"
#include "ui/runs/sweep_axis_row.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/table_view.h"

#include <QTimer>

class QCheckBox;
class QStackedWidget;

namespace paceline {

/// Settings to vary for a run file, and the runs that this makes. Each combination is checked as it is typed.
class SweepForm : public QWidget {
    Q_OBJECT

public:
    SweepForm(const Theme& theme, RunChores& chores);

    void setSource(const RunConfig& source);

Q_SIGNALS:
    void closed();
    void configureRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeForm();
    SweepAxisRow* addRow(const QString& key);
    void noteEdit();
    void check();
    void showPlan(const Sweep& sweep, const QList<SweepAxis>& axes);
    void refuse(const QString& reason, const QString& notice = {});
    void refreshButtons();

    const Theme& theme_;
    RunChores& chores_;
    RunConfig source_;
    std::optional<Sweep> planned_;
    QString held_;    ///< What is wrong with a number that Configure keeps out of the source's text.
    QString blocked_; ///< Why nothing is planned.
    int edition_ = 0;
    QList<SweepAxisRow*> rows_;
    ElidedLabel* file_;
    QPushButton* policies_;
    QPushButton* queue_;
    QPushButton* add_;
    QCheckBox* install_;
    QVBoxLayout* rowLayout_;
    Banner* notice_;
    QLabel* count_;
    TableView* preview_;
    QStackedWidget* bodies_;
    QTimer pause_;
    Background background_;
};

} // namespace paceline
