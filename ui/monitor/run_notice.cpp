#include "ui/monitor/run_notice.h"

namespace paceline {
namespace {

/// Returns the options for retrying an attempt that was refused. They keep what the user chose for that attempt.
AttemptOptions optionsForRetry(const AttemptEvent& refused) {
    AttemptOptions options;
    options.onChangedData = refused.acceptsChangedData ? OnChangedData::Accept : OnChangedData::Refuse;
    if (refused.checkpoint) {
        options.checkpoint =
            KeptWeights{.step = refused.checkpoint->step, .setAsideIn = refused.checkpoint->setAsideIn};
    }
    return options;
}

QString diagnosisTone(const Diagnosis& diagnosis) {
    if (diagnosis.past) {
        return {};
    }
    return diagnosis.severe ? "danger" : "warning";
}

} // namespace

void RunNotice::showForRun(Banner& banner, const OpenRun& run, const NoticeActions& actions) {
    if (const std::optional<Message>& error = run.error()) {
        banner.showMessage(wording(*error), "danger");
        return;
    }
    if (!run.isLoaded()) {
        banner.showMessage({}, {});
        return;
    }

    const RunState& state = run.data().state();
    const std::optional<Incident> cause = state.failure();
    const std::optional<Incident> warning = state.activeWarning();
    const auto diagnosis = std::ranges::find(run.diagnoses(), false, &Diagnosis::past);
    const bool hasDiagnosis = diagnosis != run.diagnoses().end();
    const bool hasSevereDiagnosis = hasDiagnosis && diagnosis->severe;
    if (cause) {
        showFailure(banner, *cause, state, actions);
    } else if (warning && (state.isAbandoned() || !hasSevereDiagnosis)) {
        showWarning(banner, *warning, state, actions);
    } else if (!isOver(state.stage()) && state.stage() != RunStage::Running) {
        banner.showMessage(activityText(state), {});
    } else if (state.stage() == RunStage::Finished && state.settings().workloadTraits().hasPretrainedModel) {
        banner.showMessage(tr("The model is trained."), {}, tr("Export it…"), actions.exportFolder);
    } else if (hasDiagnosis) {
        showDiagnosis(banner, *diagnosis, run.data(), actions);
    } else {
        banner.showMessage({}, {});
    }
}

void RunNotice::showFailure(Banner& banner, const Incident& cause, const RunState& state,
                            const NoticeActions& actions) {
    const QString text = wording(locatedMessage(cause));
    AttemptOptions retry = optionsForRetry(state.request);
    if (cause.kind == "data_changed") {
        retry.onChangedData = OnChangedData::Accept;
        banner.showMessage(text, "danger", tr("Resume with the changed data"),
                           [&actions, retry] { actions.resume(retry); });
    } else if (cause.rank) {
        banner.showMessage(text, "danger", tr("Show its log"),
                           [&actions, rank = *cause.rank] { actions.showLog(rank); });
    } else if (cause.kind == "packages_missing") {
        retry.installPackages = true;
        banner.showMessage(text, "danger", tr("Install and resume"), [&actions, retry] { actions.resume(retry); });
    } else {
        banner.showMessage(text, "danger", tr("Configure"), actions.configure);
    }
}

void RunNotice::showWarning(Banner& banner, const Incident& warning, const RunState& state,
                            const NoticeActions& actions) {
    const QString text = wording(locatedMessage(warning));
    if (state.isAbandoned()) {
        banner.showMessage(text, "warning", tr("Resume"), [&actions] { actions.resume(AttemptOptions::forResume()); });
    } else if (warning.rank && !warning.log.isEmpty()) {
        banner.showMessage(text, "warning", tr("Show its log"),
                           [&actions, rank = *warning.rank] { actions.showLog(rank); });
    } else {
        banner.showMessage(text, "warning");
    }
}

QString RunNotice::activityText(const RunState& state) {
    if (state.activities.isEmpty() && state.stage() == RunStage::Starting) {
        return tr("Starting the ranks and loading the data…");
    }
    QStringList lines;
    for (const QString& host : state.activities.keys()) {
        const QString activity = wording(state.activities[host]);
        lines << (state.stage() == RunStage::Queued || host.isEmpty() ? activity : tr("%1: %2").arg(host, activity));
    }
    return lines.join(" · ");
}

void RunNotice::showDiagnosis(Banner& banner, const Diagnosis& diagnosis, const RunData& data,
                              const NoticeActions& actions) {
    // The banner leaves out a button whose function is empty.
    std::function<void()> showInTimeline;
    std::function<void()> changeSetting;
    if (!data.lanes().empty()) {
        showInTimeline = [&actions, diagnosis] { actions.showInTimeline(diagnosis); };
    }
    if (!diagnosis.setting.isEmpty() && !diagnosis.past) {
        changeSetting = [&actions, diagnosis] { actions.changeSetting(diagnosis); };
    }
    banner.showMessage(diagnosis.text(), diagnosisTone(diagnosis), tr("Show in timeline"), showInTimeline,
                       tr("Change the setting…"), changeSetting);
}

} // namespace paceline
