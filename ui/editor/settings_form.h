#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QLabel;
class QPushButton;
class QTabBar;
class QVBoxLayout;

namespace paceline {

class DataPreview;
class Fold;
class LayerEditor;
class ShareEditor;

/// The forms of the Configure page, laid out by the field table's tabs and sections.
class SettingsForm : public QStackedWidget {
    Q_OBJECT

public:
    /// Fills `tabs`, which choose the form in view. `compare` is put by the policies.
    SettingsForm(RunDocument& document, const Theme& theme, QTabBar* tabs, QPushButton* compare);

    /// Brings the control for `key` into view and focuses it; or the one that decides whether the setting has a use,
    /// if it has none now. False if there is neither.
    bool reveal(const QString& key);
    /// Samples per second, as ShareEditor takes them.
    void setSpeeds(const QMap<QString, double>& speeds);

protected:
    bool focusNextPrevChild(bool next) override;

private:
    struct Section {
        int tab = 0;
        QString title;
        bool advanced = false;
        QWidget* heading = nullptr;
        std::vector<std::function<bool()>> refreshers = {}; ///< Each returns whether its part is shown.
    };
    struct Page {
        QVBoxLayout* rows = nullptr;
        Fold* fold = nullptr;
    };

    void addPage(const Field& first);
    void addSection(const Field& first);
    void addField(const Field& field);
    void addPart(QWidget* part, std::function<bool()> refresher);
    /// A part that is shown where `field` is offered or given.
    void addPartFor(const Field& field, QWidget* part, const std::function<void()>& refresher);
    void refresh();
    void markTabs();
    void chainPage(int tab);
    /// The input of `key`, or of the nearest setting above or below it.
    [[nodiscard]] QWidget* inputFor(const QString& key) const;

    RunDocument& document_;
    const Theme& theme_;
    QTabBar* tabs_;
    QPushButton* compare_;
    LayerEditor* layers_ = nullptr;
    DataPreview* data_ = nullptr;
    ShareEditor* shares_ = nullptr;
    std::vector<Page> pages_;
    std::vector<Section> sections_;
};

} // namespace paceline
