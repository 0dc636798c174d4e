#pragma once

#include "ui/editor/settings_form.h"
#include "ui/editor/yaml_pane.h"
#include "ui/widgets/banner.h"

#include <QBoxLayout>

namespace paceline {

/// Edits a run file, as forms and as text, and launches it.
class ConfigurePage : public QStackedWidget {
    Q_OBJECT

public:
    explicit ConfigurePage(const Theme& theme);
    ~ConfigurePage() override;

    /// Throws a Failure.
    void open(const QString& path);
    /// Asks about unsaved changes. False if the user wants to keep editing.
    bool mayClose();
    /// With all that has been typed so far.
    const RunConfig& config();
    [[nodiscard]] RunDocument& document() { return document_; }
    /// Ends the wait for a launch; `reason` is why it failed, if it did.
    void launchEnded(const QString& reason = {});

Q_SIGNALS:
    void openRequested();
    void demoRequested();
    void launchRequested(const paceline::RunConfig& config);

private:
    QHBoxLayout* makeHeader(const Theme& theme);
    void settle();
    void refresh();
    void launch();
    bool save(bool asNewFile);
    void showError(const QString& reason);

    RunDocument document_;
    bool launching_ = false;
    QLabel* title_;
    QLabel* edited_;
    QPushButton* launch_;
    QTabBar* tabs_;
    SettingsForm* form_;
    YamlPane* yaml_;
    QWidget* yamlCard_;
    Banner* problems_;
};

} // namespace paceline
