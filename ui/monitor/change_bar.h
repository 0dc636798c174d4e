#pragma once

#include "core/control/patches.h"
#include "ui/widgets/background.h"

#include <QJsonObject>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace paceline {

/// The bar in which the user changes one setting of a run, as `paceline patch` does.
///
/// When the user pauses in typing, it checks the value on a worker thread. It then shows a verdict: what is wrong with
/// the value, or whether the change is hot, warm or cold. Apply is enabled only for a value that has passed the check.
class ChangeBar : public QWidget {
    Q_OBJECT

public:
    ChangeBar();

    /// Shows the bar with the setting `key` chosen and `proposedValue` filled in. Both may be empty.
    void open(const RunDirectory& run, const Settings& settings, const QString& key, const QString& proposedValue);

Q_SIGNALS:
    /// The user has pressed Apply. Each assignment has the form KEY=VALUE.
    void requested(const QStringList& assignments);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void connectInputs();
    /// Returns the input as KEY=VALUE. Throws a Failure for a number that can be read in two ways.
    [[nodiscard]] QString assignment() const;
    void onInputChanged();
    void startCheck();
    void showCheckResult(const Patch& patch);
    void showVerdict(const QString& text, const QString& tone, bool canApply);

    std::optional<RunDirectory> run_;
    QJsonObject currentValues_; ///< The run's settings, with workload_config as an object so that paths reach into it.
    QString checkedAssignment_; ///< The assignment that the verdict is about.
    /// The user pressed Return before the verdict came. The change is then applied, unless the verdict warns of it.
    bool appliesAfterCheck_ = false;
    QComboBox* key_;
    QLineEdit* value_;
    QLabel* verdict_;
    QPushButton* apply_;
    QTimer typingPause_;
    BackgroundRunner background_;
};

} // namespace paceline
