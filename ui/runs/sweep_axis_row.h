#pragma once

#include "core/control/sweep.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace paceline {

/// One setting of a sweep and its values, with the setting's help or its problem beneath.
class SweepAxisRow : public QWidget {
    Q_OBJECT

public:
    SweepAxisRow(const Theme& theme, const QString& key);

    /// Offers the settings that this run file has a use for.
    void setSource(const QJsonObject& settings);
    [[nodiscard]] QString key() const;
    /// Empty while there are no values. Throws a Failure.
    [[nodiscard]] std::optional<SweepAxis> axis() const;
    /// Empty to show the help again.
    void setProblem(const QString& problem);

Q_SIGNALS:
    void edited();
    void removalRequested();

private:
    void offerValues();

    QJsonObject settings_;
    QComboBox* key_;
    QLineEdit* values_;
    QLabel* help_;
};

} // namespace paceline
