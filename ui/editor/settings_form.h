#pragma once

#include "ui/editor/run_document.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QTabBar;

namespace paceline {

/// The forms of the Configure page, laid out by the field table's tabs and sections.
class SettingsForm : public QStackedWidget {
    Q_OBJECT

public:
    /// Fills `tabs`, which choose the form in view.
    SettingsForm(RunDocument& document, const Theme& theme, QTabBar* tabs);

    /// Brings the control for `key` into view and focuses it. False if there is none.
    bool reveal(const QString& key);

private:
    struct Section {
        int tab = 0;
        QWidget* heading = nullptr;
        std::vector<std::function<bool()>> refreshers; ///< Each returns whether its row is shown.
    };

    void refresh();

    RunDocument& document_;
    QTabBar* tabs_;
    std::vector<Section> sections_;
};

} // namespace paceline
