#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QPushButton;
class QTabBar;
class QVBoxLayout;

namespace paceline {

class CollapsibleSection;
class DataPreview;
class LayerEditor;
class ShareEditor;
struct CheckedRank;

/// The forms of the Configure page, with one page for each tab.
///
/// They are generated from the field table, so a new setting needs no code here. Most settings get a FieldRow; a few
/// get an editor of their own, or have a preview beside them. After each change of the document, every part shows the
/// new values, and hides itself if the run has no use for it. A heading or a tab with nothing visible is hidden too.
class SettingsForm : public QStackedWidget {
    Q_OBJECT

public:
    /// The form adds its tabs to `tabs`, and puts `compareButton` beside the heading of the policies.
    SettingsForm(RunDocument& document, const Theme& theme, QTabBar* tabs, QPushButton* compareButton);

    /// Scrolls to the control of `key`, and focuses it. If that control is hidden because the setting has no effect,
    /// the setting that would enable it is revealed instead. Returns false if there is no such control.
    bool reveal(const QString& key);
    /// Passes the speeds that a check has measured on to the ShareEditor.
    void setCheckedRanks(const std::vector<CheckedRank>& ranks);

protected:
    bool focusNextPrevChild(bool next) override;

private:
    /// Makes one part of the form show the document, and returns whether the part is visible.
    using PartRefresher = std::function<bool()>;

    /// A heading, with the parts below it.
    struct Section {
        int tab = 0;
        QString title = {};
        bool isAdvanced = false;
        QWidget* heading = nullptr;
        std::vector<PartRefresher> refreshers = {};
    };
    /// The two places on a tab's page where parts can go.
    struct Page {
        QVBoxLayout* rows = nullptr;
        CollapsibleSection* advanced = nullptr;
    };

    void addPage(const Field& firstField);
    void addPlanPanel();
    void addSection(const Field& firstField);
    void addField(const Field& field);
    void addControl(const Field& field);
    /// Some parts edit no single field of the table. Each of those follows a certain field.
    void addPartThatFollows(const Field& field);
    /// Appends a widget to the newest section.
    void appendToSection(QWidget* widget);
    void addPart(QWidget* part, PartRefresher refresher);
    /// Adds a part that is visible while `field` is offered. If the part is that field's control, it is also visible
    /// while the file sets the field.
    void addPartShownWith(const Field& field, QWidget* part, const std::function<void()>& refreshPart);

    void refresh();
    void markTabsWithErrors();
    void updateTabOrder(int tab);
    /// The input of `key`, or else of the first setting below it, or else of the nearest above it. It may be null.
    [[nodiscard]] QWidget* inputFor(const QString& key) const;
    /// Opens the collapsed section and the tab that hold `input`, and focuses it. Returns false if it is hidden.
    bool scrollToAndFocus(QWidget* input);

    RunDocument& document_;
    const Theme& theme_;
    QTabBar* tabs_;
    QPushButton* compareButton_;
    LayerEditor* layerEditor_ = nullptr;
    DataPreview* dataPreview_ = nullptr;
    ShareEditor* shareEditor_ = nullptr;
    std::vector<Page> pages_; ///< They are in the order of the tabs.
    std::vector<Section> sections_;
};

} // namespace paceline
