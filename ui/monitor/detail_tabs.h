#pragma once

#include "ui/widgets/table_view.h"

class QComboBox;
class QPlainTextEdit;

namespace paceline {

/// The tables and logs under the timeline. Only the tab in view is kept up to date.
class DetailTabs : public QWidget {
    Q_OBJECT

public:
    explicit DetailTabs(const Theme& theme);

    void display(const RunData* data);
    void showLog(int rank);

private:
    void refresh();
    void refreshLog();

    const RunData* data_ = nullptr;
    QTabWidget* tabs_;
    TableView* ranks_;
    TableView* events_;
    TableView* guard_;
    TableView* hosts_;
    TableView* checkpoints_;
    QComboBox* logRank_;
    QPlainTextEdit* log_;
};

} // namespace paceline
