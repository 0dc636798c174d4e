#pragma once

#include "core/diagnosis/diagnosis.h"
#include "ui/monitor/run_actions.h"
#include "ui/shared/run_session.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace paceline {

/// A run that has a tab on the Monitor page.
///
/// It does what the run needs even while another tab is in view. It starts a new supervisor if the old one has gone,
/// shows the questions of SSH logins in dialogs, and diagnoses the run.
class OpenRun : public RunSession {
    Q_OBJECT

public:
    /// The dialogs open over `window`.
    OpenRun(const RunDirectory& run, RunActions& actions, QWidget* window);
    ~OpenRun() override;

    [[nodiscard]] const RunDirectory& directory() const { return data().directory(); }
    [[nodiscard]] const std::vector<Diagnosis>& diagnoses() const { return diagnoses_; }

Q_SIGNALS:
    /// The diagnoses are up to date, and tiles and tables should be refreshed too. This comes once a second while the
    /// data change, once more after their last change, and at once when the run's stage changes.
    void diagnosed();
    /// A severe problem has newly been diagnosed while the run trains.
    void problemFound(const QString& text);

private:
    void onDataChanged();
    void adoptIfAbandoned();
    /// Opens a dialog for the supervisor's open question, and closes that of an earlier one.
    void updateQuestionDialog();
    void updateDiagnoses();

    RunActions& actions_;
    QWidget* window_;
    int adoptionTries_ = 0;
    QString questionId_; ///< Identifies the open question, which has had its dialog. It is empty if there is none.
    QPointer<QWidget> questionDialog_;
    std::vector<Diagnosis> diagnoses_;
    std::optional<RunStage> diagnosedStage_; ///< The run's stage when it was last diagnosed.
    bool areDiagnosesStale_ = false;
    QTimer diagnosisCooldown_;
};

} // namespace paceline
