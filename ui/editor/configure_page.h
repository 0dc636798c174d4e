#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"

#include <QStackedWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QTabBar;

namespace paceline {

class Banner;
class PredictionCard;
class ProblemSummary;
class SettingsForm;
class YamlPane;
struct Preflight;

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
    /// Whether nothing is left unsaved. If saving fails, the page says why.
    bool save(bool asNewFile);
    void showError(const QString& reason);
    /// With all that has been typed so far.
    const RunConfig& config();
    [[nodiscard]] RunDocument& document() { return document_; }
    /// Ends the wait for a launch, a queueing or a comparison; `reason` is why it failed, if it did.
    void launchEnded(const QString& reason = {});
    /// Goes to a setting, such as ddp.anchor or cluster.hosts[1].devices: to its control, or else to its line.
    void reveal(const QString& key);

    void setChecking(bool checking);
    /// Ends the checking. The result is taken to be about the settings as they were at setChecking(true).
    void setPreflight(const Preflight& result);

Q_SIGNALS:
    void openRequested();
    void demoRequested();
    /// Only for settings without a problem.
    void checkRequested();
    void launchRequested(const paceline::RunConfig& config);
    void queueRequested(const paceline::RunConfig& config);
    void comparePoliciesRequested(const paceline::RunConfig& config);

private:
    QHBoxLayout* makeHeader(const Theme& theme);
    QWidget* makeHalves();
    void settle();
    void refresh();
    void refreshDiskNotice();
    void goTo(const QString& key, int line);
    void showYaml(bool shown);
    void requestCheck();
    void request(void (ConfigurePage::*signal)(const RunConfig&));
    [[nodiscard]] bool hasUnsavedWork();

    RunDocument document_;
    bool launching_ = false;
    bool checking_ = false;
    QLabel* title_;
    QLabel* edited_;
    QPushButton* undo_;
    QPushButton* redo_;
    QPushButton* toggleYaml_;
    QPushButton* check_;
    QPushButton* launch_;
    QPushButton* launchMenu_;
    QPushButton* compare_;
    QTabBar* tabs_;
    SettingsForm* form_;
    PredictionCard* prediction_;
    YamlPane* yaml_;
    QWidget* side_;
    Banner* diskNotice_;
    ProblemSummary* problems_;
};

} // namespace paceline
