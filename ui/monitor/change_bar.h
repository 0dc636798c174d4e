#pragma once

#include "core/control/patches.h"
#include "ui/widgets/background.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace paceline {

/// Takes a new value for one of a run's settings, and says which kind of change that is before it is applied.
class ChangeBar : public QWidget {
    Q_OBJECT

public:
    ChangeBar();

    /// With a setting chosen, and a value to propose for it, if any.
    void open(const RunDirectory& run, const QJsonObject& settings, const QString& chosen, const QString& value);

Q_SIGNALS:
    void requested(const QStringList& assignments);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Throws a Failure for a number that can be read in two ways.
    [[nodiscard]] QString assignment() const;
    void showKey();
    void say(const QString& text, const QString& tone, bool applicable);
    void judge();

    std::optional<RunDirectory> run_;
    QJsonObject settings_;
    QString judged_;         ///< The assignment that the verdict is about.
    bool confirmed_ = false; ///< Return came before the verdict. A change that it warns of still waits.
    QComboBox* key_;
    QLineEdit* value_;
    QLabel* verdict_;
    QPushButton* apply_;
    QTimer pause_;
    Background background_;
};

} // namespace paceline
