#include "ui/monitor/open_run.h"

#include "core/supervisor/questions.h"
#include "ui/widgets/question_dialog.h"

namespace paceline {

OpenRun::OpenRun(const RunDirectory& run, RunActions& actions, QWidget* window)
    : RunSession(run), actions_(actions), window_(window) {
    rest_.setSingleShot(true);
    rest_.setInterval(1000);
    connect(&rest_, &QTimer::timeout, this, &OpenRun::review);
    connect(this, &RunSession::changed, this, &OpenRun::attend);
}

OpenRun::~OpenRun() {
    delete dialog_;
}

void OpenRun::attend() {
    if (!isLoaded()) {
        return;
    }
    const RunState& state = data().state();
    stale_ = true;
    if (!rest_.isActive() || reviewedStage_ != state.stage()) {
        review();
    }
    if (state.isAbandoned() && !isOver(state.stage()) && adoptions_++ < 3) {
        actions_.adopt(directory());
    }
    const QString id = state.isAbandoned() ? QString() : state.question["id"].toString();
    if (std::exchange(question_, id) == id) {
        return;
    }
    delete dialog_; // Another viewer may have answered.
    if (!id.isEmpty()) {
        dialog_ = new QuestionDialog(window_, questionOf(state.question),
                                     [this, id](const auto& given) { actions_.answer(directory(), id, given); });
    }
}

void OpenRun::review() {
    if (!std::exchange(stale_, false)) {
        return;
    }
    const Stage stage = data().state().stage();
    const bool watched = std::exchange(reviewedStage_, stage) == Stage::Running && stage == Stage::Running;
    const std::vector<Diagnosis> before = std::exchange(diagnoses_, diagnose(data()));
    for (const Diagnosis& found : diagnoses_) {
        // Other hangs are incidents as well, and are told of as those.
        const auto alarms = [&](const Diagnosis& one) {
            return one.kind == found.kind && (one.kind == "hang" ? one.cause == "no_steps" : one.severe);
        };
        if (watched && alarms(found) && std::ranges::none_of(before, alarms)) {
            Q_EMIT troubled(wording(found.finding));
        }
    }
    rest_.start();
    Q_EMIT reviewed();
}

} // namespace paceline
