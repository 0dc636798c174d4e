#pragma once

#include "core/control/sweep.h"
#include "ui/theme/theme.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace paceline {

/// One row of the sweep form, in which the user picks a setting and types the values to try. A line below the inputs
/// shows the setting's help, or what is wrong with the values.
class SweepAxisRow : public QWidget {
    Q_OBJECT

public:
    SweepAxisRow(const Theme& theme, const QString& key);

    /// Offers the settings that apply to this run file's workload. The key that the user has typed stays.
    void setSource(const Settings& settings);
    [[nodiscard]] QString key() const;
    /// The result is empty while no values are typed. Throws a Failure if the key is missing or the values can't be
    /// read.
    [[nodiscard]] std::optional<SweepAxis> axis() const;
    /// An empty problem shows the help again.
    void setProblem(const QString& problem);

Q_SIGNALS:
    void edited();
    void removalRequested();

private:
    void suggestValues();
    [[nodiscard]] QString helpText() const;

    QJsonObject currentValues_; ///< The run file's settings, with workload_config expanded into its entries.
    QComboBox* keyInput_;
    QLineEdit* valuesInput_;
    QLabel* helpLabel_;
};

} // namespace paceline
