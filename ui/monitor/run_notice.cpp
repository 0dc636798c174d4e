#include "ui/monitor/run_notice.h"

namespace paceline {
namespace {

/// For trying an attempt again that was refused: it keeps what the user chose for that one.
AttemptNotes notesOfRetry(const RunState& state) {
    AttemptNotes notes;
    notes.onChangedData =
        state.request["accepts_changed_data"].toBool() ? OnChangedData::Accept : OnChangedData::Refuse;
    if (const QJsonValue chosen = state.request["checkpoint"]; chosen.isObject()) {
        notes.checkpoint = KeptWeights{chosen["step"].toInteger(), chosen["set_aside_in"].toInt(), {}, {}};
    }
    return notes;
}

} // namespace

void RunNotice::sayOf(Banner& banner, const Diagnosis& diagnosis, const RunData& data, const NoticeActions& actions) {
    std::function<void()> reveal;
    std::function<void()> change;
    if (!data.lanes().empty()) {
        reveal = [&actions, diagnosis] { actions.reveal(diagnosis); };
    }
    if (!diagnosis.setting.isEmpty() && !diagnosis.past) {
        change = [&actions, diagnosis] { actions.change(diagnosis); };
    }
    banner.say(diagnosis.text(),
               diagnosis.past     ? ""
               : diagnosis.severe ? "danger"
                                  : "warning",
               tr("Show in timeline"), reveal, tr("Change the setting…"), change);
}

void RunNotice::sayOf(Banner& banner, const OpenRun& run, const NoticeActions& actions) {
    if (!run.isLoaded() && !run.error()) {
        banner.say({}, {});
        return;
    }
    const RunState& state = run.data().state();
    const std::optional<Incident> cause = state.failure();
    const std::optional<Incident> warning = state.standingWarning();
    const auto standing = std::ranges::find(run.diagnoses(), false, &Diagnosis::past);
    const bool diagnosed = standing != run.diagnoses().end();
    const auto logOf = [&](int rank) { return [&actions, rank] { actions.showLog(rank); }; };
    if (const std::optional<Message>& error = run.error()) {
        banner.say(wording(*error), "danger");
    } else if (cause && cause->kind == "data_changed") {
        AttemptNotes notes = notesOfRetry(state);
        notes.onChangedData = OnChangedData::Accept;
        banner.say(wording(cause->located()), "danger", tr("Resume with the changed data"),
                   [&actions, notes] { actions.resume(notes); });
    } else if (cause && cause->rank) {
        banner.say(wording(cause->located()), "danger", tr("Show its log"), logOf(*cause->rank));
    } else if (cause && cause->kind == "packages_missing") {
        AttemptNotes notes = notesOfRetry(state);
        notes.installPackages = true;
        banner.say(wording(cause->located()), "danger", tr("Install and resume"),
                   [&actions, notes] { actions.resume(notes); });
    } else if (cause) {
        banner.say(wording(cause->located()), "danger", tr("Configure"), actions.configure);
    } else if (warning && state.isAbandoned()) {
        banner.say(wording(warning->located()), "warning", tr("Resume"),
                   [&actions] { actions.resume(AttemptNotes::ofResume()); });
    } else if (warning && !(diagnosed && standing->severe)) {
        banner.say(wording(warning->located()), "warning", tr("Show its log"),
                   warning->rank && !warning->log.isEmpty() ? logOf(*warning->rank) : std::function<void()>());
    } else if (!isOver(state.stage()) && state.stage() != Stage::Running) {
        QStringList doing;
        for (const QString& host : state.activities.keys()) {
            const QString activity = wording(state.activities[host]);
            doing << (state.stage() == Stage::Queued ? activity : tr("%1: %2").arg(host, activity));
        }
        const bool starts = doing.isEmpty() && state.stage() == Stage::Starting;
        banner.say(starts ? tr("Starting the ranks and loading the data…") : doing.join(" · "), {});
    } else if (diagnosed) {
        sayOf(banner, *standing, run.data(), actions);
    } else {
        banner.say({}, {});
    }
}

} // namespace paceline
