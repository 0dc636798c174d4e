#pragma once

#include "ui/shared/run_document.h"
#include "ui/theme/theme.h"
#include "ui/widgets/detached_task.h"

#include <QJsonArray>

class QLabel;
class QPushButton;
class QStackedWidget;

namespace paceline {

class LengthHistogram;
class TokenView;

/// Previews a fine-tune's records and their lengths.
///
/// A preview starts Python, and may download a tokeniser. So it is made only while the panel is in view, and only when
/// a setting that affects it has changed. The panel keeps its height in all states, so the inputs below don't jump.
class RecordsPanel : public QWidget {
    Q_OBJECT

public:
    RecordsPanel(RunDocument& document, const Theme& theme);

    /// Follows the document, and returns whether the panel is visible.
    bool refresh();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeStateBox();
    [[nodiscard]] std::optional<Problem> blockingProblem() const;
    [[nodiscard]] QJsonArray settingsThatMatter() const;
    /// The settings by which a run file can decide what code a preview runs.
    [[nodiscard]] QJsonArray codeSettings() const;
    /// Says what code of the run file's choosing a preview would run. It is empty if there is none.
    [[nodiscard]] QString codeWarning() const;
    void startIfOutdated();
    void start();
    void showActivity(const QString& text);
    void showFailure(const Message& reason);
    /// Puts one sentence, and perhaps a button, in the place of the preview.
    void showState(const QString& sentence, const QString& tone, const QString& actionText = {},
                   std::function<void()> action = {});
    void display(const RecordsPreview& preview);
    [[nodiscard]] static QString summaryOf(const RecordsPreview& preview);

    RunDocument& document_;
    QJsonArray previewedSettings_;   ///< Those of the preview that is shown or being made.
    QStringList allowedPackages_;    ///< The user has agreed to install these.
    QJsonArray allowedCodeSettings_; ///< The codeSettings() with which the user has agreed to preview.
    QTimer startDelay_;
    std::function<void()> stateAction_;
    QLabel* summary_;
    QPushButton* rereadButton_;
    QStackedWidget* body_;
    QLabel* stateText_;
    QPushButton* stateButton_;
    QWidget* views_;
    TokenView* tokens_;
    LengthHistogram* histogram_;
    QLabel* notes_;
    DetachedTask task_;
};

} // namespace paceline
