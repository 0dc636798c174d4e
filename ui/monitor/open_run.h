#pragma once

#include "core/diagnosis/diagnosis.h"
#include "ui/monitor/run_actions.h"
#include "ui/shared/run_session.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace paceline {

/// A run that is open in Monitor, with what needs doing for it whether or not it is the one shown: finding it a
/// supervisor, putting its logins' questions, and diagnosing it.
class OpenRun : public RunSession {
    Q_OBJECT

public:
    OpenRun(const RunDirectory& run, RunActions& actions, QWidget* window);
    ~OpenRun() override;

    [[nodiscard]] const RunDirectory& directory() const { return data().directory(); }
    [[nodiscard]] const std::vector<Diagnosis>& diagnoses() const { return diagnoses_; }

Q_SIGNALS:
    /// The figures that are read rather than watched are due: at most once a second, and after the last change.
    void reviewed();
    /// A severe diagnosis has newly arisen while the run trains.
    void troubled(const QString& text);

private:
    void attend();
    void review();

    RunActions& actions_;
    QWidget* window_;
    int adoptions_ = 0;
    QString question_; ///< The id of the last that was put.
    QPointer<QWidget> dialog_;
    std::vector<Diagnosis> diagnoses_;
    std::optional<Stage> reviewedStage_;
    bool stale_ = false;
    QTimer rest_;
};

} // namespace paceline
