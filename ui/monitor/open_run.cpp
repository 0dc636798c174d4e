#include "ui/monitor/open_run.h"

#include "core/supervisor/questions.h"
#include "ui/widgets/question_dialog.h"

namespace paceline {
namespace {

/// Of the hangs, only `no_steps` needs an alert here. The others are incidents too, and the user hears of those.
bool needsAlert(const Diagnosis& diagnosis) {
    return diagnosis.kind == "hang" ? diagnosis.cause == "no_steps" : diagnosis.severe;
}

/// Whether `diagnosis` needs an alert, and none of the `earlier` diagnoses of its kind did.
bool needsNewAlert(const Diagnosis& diagnosis, const std::vector<Diagnosis>& earlier) {
    return needsAlert(diagnosis) && std::ranges::none_of(earlier, [&](const Diagnosis& old) {
               return old.kind == diagnosis.kind && needsAlert(old);
           });
}

} // namespace

OpenRun::OpenRun(const RunDirectory& run, RunActions& actions, QWidget* window)
    : RunSession(run), actions_(actions), window_(window) {
    diagnosisCooldown_.setSingleShot(true);
    diagnosisCooldown_.setInterval(std::chrono::seconds(1));
    connect(&diagnosisCooldown_, &QTimer::timeout, this, &OpenRun::updateDiagnoses);
    connect(this, &RunSession::changed, this, &OpenRun::onDataChanged);
}

OpenRun::~OpenRun() {
    delete questionDialog_;
}

void OpenRun::onDataChanged() {
    if (!isLoaded()) {
        return;
    }
    areDiagnosesStale_ = true;
    if (!diagnosisCooldown_.isActive() || diagnosedStage_ != data().state().stage()) {
        updateDiagnoses();
    }
    adoptIfAbandoned();
    updateQuestionDialog();
}

void OpenRun::adoptIfAbandoned() {
    constexpr int maxTries = 3; // A supervisor that always fails must not be started for ever.
    const RunState& state = data().state();
    if (state.isAbandoned() && !isOver(state.stage()) && adoptionTries_ < maxTries) {
        ++adoptionTries_;
        actions_.ensureSupervisor(directory());
    }
}

void OpenRun::updateQuestionDialog() {
    const RunState& state = data().state();
    const QString id = state.question && !state.isAbandoned() ? state.question->id : QString();
    if (id == questionId_) {
        return;
    }
    questionId_ = id;
    delete questionDialog_; // Another viewer may have answered.
    if (state.question && !id.isEmpty()) {
        const auto onAnswered = [this, id](const std::optional<QString>& answer) {
            actions_.answer(directory(), id, answer);
        };
        questionDialog_ = new QuestionDialog(window_, questionOf(*state.question), onAnswered);
    }
}

void OpenRun::updateDiagnoses() {
    if (!areDiagnosesStale_) {
        return;
    }
    areDiagnosesStale_ = false;

    // Problems that the run already had when it was opened are shown, but raise no alert.
    const RunStage stage = data().state().stage();
    const bool hasKeptRunning = diagnosedStage_ == RunStage::Running && stage == RunStage::Running;
    diagnosedStage_ = stage;
    const std::vector<Diagnosis> earlier = std::exchange(diagnoses_, diagnose(data()));
    for (const Diagnosis& diagnosis : diagnoses_) {
        if (hasKeptRunning && needsNewAlert(diagnosis, earlier)) {
            Q_EMIT problemFound(wording(diagnosis.finding));
        }
    }
    diagnosisCooldown_.start();
    Q_EMIT diagnosed();
}

} // namespace paceline
