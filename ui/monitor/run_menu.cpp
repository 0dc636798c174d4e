#include "ui/monitor/run_menu.h"

#include "core/control/run_outputs.h"
#include "core/runs/series/run_data.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QMenu>

namespace paceline {
namespace {

/// A reason why a menu entry may be unavailable.
struct EntryObstacle {
    bool applies = false;
    QString reason;
};

/// Disables `entry` if any obstacle applies, and makes the first such reason its tool tip.
void enableEntryUnless(QAction& entry, std::initializer_list<EntryObstacle> obstacles) {
    const auto* first = std::ranges::find(obstacles, true, &EntryObstacle::applies);
    const bool isAvailable = first == obstacles.end();
    entry.setEnabled(isAvailable);
    entry.setToolTip(isAvailable ? QString() : plainToolTip(first->reason));
}

} // namespace

RunMenu::RunMenu(QMenu& menu, RunActions& actions, Banner& outcome, std::function<const RunData&()> shownRun)
    : QObject(&menu), actions_(actions), outcome_(outcome), shownRun_(std::move(shownRun)),
      fromBestEntry_(menu.addAction(tr("Resume from the best checkpoint"), this, &RunMenu::resumeFromBest)),
      withOldCodeEntry_(
          menu.addAction(tr("Resume with the code that it last trained with"), this, &RunMenu::resumeWithOldCode)),
      fetchEntry_(menu.addAction(tr("Fetch its files from the SSH hosts"), this, &RunMenu::fetchOutputs)),
      fetchTask_(&outcome) {
    fromBestEntry_->setObjectName("resumeFromBest");
    withOldCodeEntry_->setObjectName("resumeWithOldCode");
    fetchEntry_->setObjectName("fetchOutputs");
    connect(&menu, &QMenu::aboutToShow, this, &RunMenu::enableEntries);
}

void RunMenu::enableEntries() {
    const RunData& data = shownRun_();
    const RunState& state = data.state();
    const EntryObstacle stillRunning{!isOver(state.stage()), tr("The run is still going on.")};
    const EntryObstacle finished{state.stage() == RunStage::Finished, tr("The run has reached its end.")};
    const EntryObstacle noUserCode{!data.settings().workloadTraits().hasUserCode, tr("This run has no code of yours.")};
    const EntryObstacle noBestWeights{!bestAmong(keptWeights(data.directory()), state).has_value(),
                                      tr("No checkpoint has been validated.")};
    const EntryObstacle noSshHost{state.sshHosts.isEmpty(), tr("The run has had no SSH host.")};
    const EntryObstacle alreadyFetching{fetchTask_.isRunning(), tr("Files are being fetched.")};

    enableEntryUnless(*fromBestEntry_, {stillRunning, noBestWeights});
    enableEntryUnless(*withOldCodeEntry_, {noUserCode, stillRunning, finished});
    enableEntryUnless(*fetchEntry_, {noUserCode, noSshHost, alreadyFetching});
}

void RunMenu::resumeFromBest() {
    const RunData& data = shownRun_();
    if (const std::optional<BestWeights> best = bestAmong(keptWeights(data.directory()), data.state())) {
        AttemptOptions options = AttemptOptions::forResume();
        options.checkpoint = best->weights;
        actions_.resume(data.directory(), options);
    }
}

void RunMenu::resumeWithOldCode() {
    AttemptOptions options = AttemptOptions::forResume();
    options.code = CodeChoice::LastTrained;
    actions_.resume(shownRun_().directory(), options);
}

void RunMenu::fetchOutputs() {
    const auto showProgress = [this](const QString& text) {
        outcome_.showMessage(text, {}, tr("Cancel"), [this] { fetchTask_.cancel(); });
    };
    // The work may outlive this object, so it shares the ownership of its result.
    const auto result = std::make_shared<FetchOutcome>();
    const auto work = [run = shownRun_().directory(), result, showProgress](DetachedTask::Context& context) {
        const Access access{.cancelled = context.cancelled,
                            .ask = [&context](const Question& question) { return context.ask(question); }};
        *result = fetchRunOutputs(run, access, [&](const Message& activity) {
            context.post([showProgress, activity] { showProgress(wording(activity)); });
        });
    };
    showProgress(tr("Fetching the run's files…"));
    fetchTask_.start(work,
                     [this, result](const std::optional<Message>& failure) { showFetchResult(*result, failure); });
}

void RunMenu::showFetchResult(const FetchOutcome& result, const std::optional<Message>& failure) {
    if (fetchTask_.wasCancelled()) {
        outcome_.hide();
        return;
    }
    QStringList sentences;
    if (failure) {
        sentences << wording(*failure);
    } else {
        for (const Message& line : result.lines) {
            sentences << wording(line);
        }
    }
    const bool succeeded = !failure && result.isComplete;
    outcome_.showMessage(sentences.join(" "), succeeded ? "good" : "danger", tr("Dismiss"),
                         [this] { outcome_.hide(); });
}

} // namespace paceline
