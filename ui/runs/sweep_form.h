#pragma once

#include "ui/runs/run_operations.h"
#include "ui/runs/sweep_axis_row.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/table_view.h"

#include <QTimer>

class QCheckBox;
class QStackedWidget;

namespace paceline {

/// The form for a sweep, or grid search, over the open run file. The user chooses settings and their values, and each
/// combination becomes a queued run. The combinations are validated in the background as the user types, and previewed.
class SweepForm : public QWidget {
    Q_OBJECT

public:
    SweepForm(const Theme& theme, RunOperations& operations);

    /// Sets the run file to vary. That may happen at each keystroke in the editor, so the work waits until the form is
    /// shown.
    void setSource(const RunConfig& source);

Q_SIGNALS:
    void closed();
    void configureRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeForm();
    SweepAxisRow* addRow(const QString& key);
    void refreshFromSource();
    /// Drops the current sweep, and validates the form again after a short delay.
    void scheduleValidation();
    void validate();
    /// Shows that there is no sweep to queue. `details` goes into the banner.
    void showNoSweep(const QString& reason, const QString& details = {});
    void showSweep(const Sweep& sweep, const QList<SweepAxis>& axes);
    void showPreview(const Sweep& sweep);
    void showErrors(const Sweep& sweep, const QList<SweepAxis>& axes);
    void refreshButtons();
    /// Why nothing can be queued, whatever the rows hold. It is empty if there is no such reason.
    [[nodiscard]] QString unavailableReason() const;

    const Theme& theme_;
    RunOperations& operations_;
    RunConfig source_;
    std::optional<Sweep> validSweep_;
    QString noSweepReason_; ///< Why `validSweep_` is empty.
    /// What is wrong with a number that the user typed on the Configure page, and that was kept out of the file's text.
    QString rejectedInputProblem_;
    int revision_ = 0; ///< It rises with each edit and each validation, so that an outdated result can be dropped.
    QList<SweepAxisRow*> rows_;
    ElidedLabel* fileLabel_;
    QPushButton* policiesButton_;
    QPushButton* queueButton_;
    QPushButton* addRowButton_;
    QCheckBox* installPackagesBox_;
    QVBoxLayout* rowLayout_;
    Banner* notice_;
    QLabel* summaryLabel_;
    TableView* preview_;
    QStackedWidget* bodies_; ///< Holds the notice that no run file is open, and then the form.
    QTimer validationDelay_;
    BackgroundRunner background_;
};

} // namespace paceline
