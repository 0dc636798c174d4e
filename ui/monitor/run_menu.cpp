#include "ui/monitor/run_menu.h"

#include "core/control/run_outputs.h"
#include "core/runfile/fields/field.h"
#include "core/runs/series/run_data.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace paceline {

RunMenu::RunMenu(QMenu& menu, RunActions& actions, Banner& outcome, std::function<const RunData&()> shown)
    : QObject(&menu), actions_(actions), outcome_(outcome), shown_(std::move(shown)),
      fromBest_(menu.addAction(tr("Resume from the best checkpoint"), this, &RunMenu::resumeFromBest)),
      withOldCode_(
          menu.addAction(tr("Resume with the code that it last trained with"), this, &RunMenu::resumeWithOldCode)),
      fetch_(menu.addAction(tr("Fetch its files from the SSH hosts"), this, &RunMenu::fetch)), fetching_(&outcome) {
    fromBest_->setObjectName("resumeFromBest");
    withOldCode_->setObjectName("resumeWithOldCode");
    fetch_->setObjectName("fetchOutputs");
    connect(&menu, &QMenu::aboutToShow, this, &RunMenu::enableEntries);
}

void RunMenu::enableEntries() {
    const RunData& data = shown_();
    const RunState& state = data.state();
    const bool hasCode = workloadKind(data.settings()) != WorkloadKind::Model;
    // Each reason is given if its condition holds, and the first of them counts.
    const auto enable = [](QAction* action, const QList<std::pair<bool, QString>>& reasons) {
        const auto obstacle = std::ranges::find(reasons, true, &std::pair<bool, QString>::first);
        action->setEnabled(obstacle == reasons.end());
        action->setToolTip(obstacle == reasons.end() ? QString() : plainTip(obstacle->second));
    };
    const std::pair goesOn(!isOver(state.stage()), tr("The run is still going on."));
    const std::pair isBuiltIn(!hasCode, tr("A built-in model has no code of yours."));
    const bool hasBest = bestAmong(keptWeights(data.directory()), state).has_value();
    enable(fromBest_, {goesOn, {!hasBest, tr("No checkpoint has been validated.")}});
    enable(withOldCode_, {isBuiltIn, goesOn, {state.stage() == Stage::Finished, tr("The run has reached its end.")}});
    enable(fetch_, {isBuiltIn,
                    {state.sshHosts.isEmpty(), tr("The run has had no SSH host.")},
                    {fetching_.isRunning(), tr("Files are being fetched.")}});
}

void RunMenu::resumeFromBest() {
    const RunData& data = shown_();
    if (const std::optional<BestWeights> best = bestAmong(keptWeights(data.directory()), data.state())) {
        AttemptNotes notes = AttemptNotes::ofResume();
        notes.checkpoint = best->weights;
        actions_.resume(data.directory(), notes);
    }
}

void RunMenu::resumeWithOldCode() {
    AttemptNotes notes = AttemptNotes::ofResume();
    notes.code = CodeChoice::LastTrained;
    actions_.resume(shown_().directory(), notes);
}

void RunMenu::fetch() {
    const auto sayBusy = [this](const QString& text) {
        outcome_.say(text, {}, tr("Cancel"), [this] { fetching_.cancel(); });
    };
    const auto outcome = std::make_shared<FetchOutcome>();
    const auto work = [run = shown_().directory(), outcome, sayBusy](DetachedTask::Line& line) {
        const Access access{line.cancelled, {}, [&line](const Question& question) { return line.ask(question); }};
        *outcome = fetchRunOutputs(run, access, [&](const Message& activity) {
            line.post([sayBusy, activity] { sayBusy(wording(activity)); });
        });
    };
    sayBusy(tr("Fetching the run's files…"));
    fetching_.start(work, [this, outcome](const std::optional<Message>& failure) {
        if (fetching_.wasCancelled()) {
            outcome_.hide();
            return;
        }
        QStringList lines;
        for (const Message& line : failure ? std::vector{*failure} : outcome->lines) {
            lines << wording(line);
        }
        outcome_.say(lines.join(" "), failure || !outcome->isComplete ? "danger" : "good", tr("Dismiss"),
                     [this] { outcome_.hide(); });
    });
}

} // namespace paceline
