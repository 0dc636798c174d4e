#include "core/runs/state/run_state.h"

#include "core/support/files.h"
#include "core/support/json_codec.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"

#include <QCoreApplication>
#include <QJsonArray>

namespace paceline {
namespace {

const QStringList stageNames = {"starting", "running", "finished", "stopped", "failed", "queued"};

} // namespace

QString stageName(Stage stage) {
    return stageNames[static_cast<int>(stage)];
}

Message spanKindName(SpanKind kind) {
    static const std::array<const char*, spanKindCount> words = {
        QT_TRANSLATE_NOOP("Span", "data"),       QT_TRANSLATE_NOOP("Span", "forward"),
        QT_TRANSLATE_NOOP("Span", "backward"),   QT_TRANSLATE_NOOP("Span", "optimiser"),
        QT_TRANSLATE_NOOP("Span", "wait"),       QT_TRANSLATE_NOOP("Span", "transfer"),
        QT_TRANSLATE_NOOP("Span", "evaluation"), QT_TRANSLATE_NOOP("Span", "checkpoint"),
        QT_TRANSLATE_NOOP("Span", "bubble")};
    return {"Span", words[static_cast<size_t>(kind)], {}};
}

QString spanKindText(SpanKind kind) {
    return wording(spanKindName(kind));
}

Message stageText(int number, const QJsonObject& stage) {
    const QStringList ranks = stage["ranks"].toVariant().toStringList();
    const QString first = stage["first_layer"].toString();
    const QString last = stage["last_layer"].toString();
    const Message layers = first == last ? message("planned", "layer '%1'").arg(first)
                                         : message("planned", "layers '%1' to '%2'").arg(first).arg(last);
    return (ranks.size() > 1 ? message("planned", "Stage %1: %2, on ranks %3")
                             : message("planned", "Stage %1: %2, on rank %3"))
        .arg(number)
        .arg(layers)
        .arg(ranks.join(", "));
}

QJsonObject Incident::toJson() const {
    return {{"kind", kind},
            {"rank", rank ? QJsonValue(*rank) : QJsonValue()},
            {"host", host.isEmpty() ? QJsonValue() : host},
            {"message", paceline::toJson(message)},
            {"log", log},
            {"fatal", fatal}};
}

Message Incident::located() const {
    if (rank) {
        return paceline::message("located", "Rank %1 on %2: %3").arg(*rank).arg(host).arg(message);
    }
    return host.isEmpty() ? message : paceline::message("located", "Host %1: %2").arg(host).arg(message);
}

void RunState::apply(const RunUpdate& update) {
    supervised_ = update.supervised;
    ranksRemain_ = update.ranksRemain;
    for (const RunUpdate::Part& part : update.parts) {
        const auto index = static_cast<size_t>(part.index);
        for (const QJsonObject& event : part.events) {
            seconds = std::max(seconds, event[u"seconds"].toDouble());
            if (part.source == RunUpdate::Source::Supervisor) {
                applySupervisor(event);
            } else if (part.source == RunUpdate::Source::Rank) {
                tellOfRank(part, event);
                if (part.attempt == attempt && index < ranks.size()) {
                    ranks[index].apply(event);
                }
            } else if (part.attempt == attempt && index < hosts.size()) {
                hosts[index].load = event["type"] == "load" ? event : hosts[index].load;
                const bool ofRanks =
                    event.contains(u"rank") || event.contains(u"resident") || event.contains(u"core_wait");
                for (RankState& rank : ranks) {
                    if (ofRanks && rank.hostIndex == part.index) {
                        rank.applyHost(event);
                    }
                }
            }
        }
    }
}

Stage RunState::stage() const {
    if (!isAbandoned() || stage_ == Stage::Queued) {
        return stage_;
    }
    if (ranksRemain_) {
        return std::ranges::any_of(ranks, [](const RankState& rank) { return rank.phase != "starting"; })
                   ? Stage::Running
                   : stage_;
    }
    if (const std::optional<bool> finished = outcome()) {
        return *finished ? Stage::Finished : Stage::Stopped;
    }
    const bool stopped =
        std::ranges::any_of(ranks, &RankState::savedAlone) && std::ranges::none_of(ranks, &RankState::hasFatalError);
    return stopped ? Stage::Stopped : Stage::Failed;
}

bool RunState::endedUnsaved() const {
    return std::ranges::any_of(incidents_, [this](const Incident& incident) {
        return incident.attempt == attempt && (incident.kind == "not_saved" || incident.kind == "not_fetched");
    });
}

std::optional<bool> RunState::outcome() const {
    const auto endedTogether = [](const RankState& rank) { return rank.finished && !rank.alone && !rank.lost; };
    const auto first = std::ranges::find_if(ranks, endedTogether);
    // None of the engine's ranks ends before the last checkpoint has been written.
    return first != ranks.end() && (regroups() || std::ranges::all_of(ranks, endedTogether)) ? first->finished
                                                                                             : std::nullopt;
}

std::vector<Incident> RunState::incidents() const {
    std::vector<Incident> all = incidents_;
    if (isAbandoned() && stage_ == Stage::Queued) {
        const Message text = message("waiter_gone", "The process that waits for this run's turn has gone, but the run "
                                                    "keeps its place. Resume it to wait again, or stop it.");
        all.push_back({text.code.c_str(), {}, {}, text, {}, false, attempt});
    } else if (isAbandoned() && (ranksRemain_ || stage() == Stage::Failed)) {
        const Message text =
            ranksRemain_
                ? message("supervisor_gone", "The run's supervisor has gone, but its ranks may still be training. "
                                             "Resume the run to follow it again, or stop it.")
                : message("supervisor_gone", "The run's processes were ended from outside, as by a restart. "
                                             "Resume it to go on from its last checkpoint.");
        all.push_back({text.code.c_str(), {}, {}, text, {}, !ranksRemain_, attempt});
    }
    return all;
}

std::optional<Incident> RunState::failure() const {
    for (const Incident& incident : incidents()) {
        if (incident.fatal && incident.attempt == attempt) {
            return incident;
        }
    }
    return std::nullopt;
}

std::optional<Incident> RunState::standingWarning() const {
    std::optional<Incident> newest;
    for (const Incident& incident : incidents()) {
        if (!incident.fatal && !incident.passed && incident.attempt == attempt) {
            newest = incident;
        }
    }
    return newest;
}

QString RunState::stateOf(const RankState& rank) const {
    const std::optional<Incident> cause = failure();
    if (rank.lost) {
        return cause && cause->rank.value_or(rank.rank) == rank.rank ? "failed" : rank.alone ? "stopped" : "lost";
    }
    if (rank.finished) {
        return *rank.finished ? "finished" : "stopped";
    }
    if (!rank.exitStatus && !isOver(stage())) {
        const bool joins =
            rank.phase == "starting" && stage() == Stage::Running && (generation["number"].toInt() > 0 || !rank.seated);
        return rank.stuck ? "stuck" : rank.late ? "late" : joins ? "joining" : rank.phase;
    }
    return cause && cause->rank.value_or(rank.rank) == rank.rank ? "failed" : "stopped";
}

void RunState::tell(const QJsonObject& event, Message text, LogEntry::Weight weight) {
    eventLog.push_back({event["seconds"].toDouble(), std::move(text), weight});
}

void RunState::applySupervisor(const QJsonObject& event) {
    const QString type = event["type"].toString();
    if (type == "attempt") {
        applyAttempt(event);
    } else if (type == "data") {
        manifestHash = event["manifest_hash"].toString(manifestHash);
        data_[event["host"].toString()] = {event["root"].toString(), event["manifest_hash"].toString(),
                                           event["sizes_hash"].toString(), event["times_hash"].toString()};
    } else if (type == "outputs") {
        outputs[event["host"].toString()] = fromJson<HostOutputs>(event);
    } else if (type == "notice") {
        tell(event, messageFromJson(event["message"].toObject()));
    } else if (type == "ranks_alive" || type == "ranks_gone") {
        isLookingForRanks = false;
        isConcluding = type == "ranks_gone";
    } else if (type == "supervisor") {
        supervisorPid = event["pid"].toInteger();
        isLookingForRanks = event["adopts"].toBool();
        isConcluding = false;
        question = {};
    } else if (type == "connected") {
        connected = true;
    } else if (type == "question" || type == "answered") {
        question = type == "question" ? event : QJsonObject();
    } else if (type == "activity") {
        const Message text = messageFromJson(event["message"].toObject());
        activities[event["host"].toString()] = text;
        tell(event, Incident{{}, {}, event["host"].toString(), text}.located());
    } else if (type == "reconnected") {
        pass({"link_lost"}, event);
        tell(event, message("reconnected", "Connected to %1 again").arg(event["host"].toString()));
    } else if (type == "launch") {
        applyLaunch(event);
    } else if (type == "stopping") {
        stopping = true;
        tell(event, message("stopping", "Asked to stop"));
    } else if (type == "incident") {
        applyIncident(event, {event["kind"].toString(),
                              event["rank"].isDouble() ? std::optional(event["rank"].toInt()) : std::nullopt,
                              event["host"].toString(), messageFromJson(event["message"].toObject()),
                              event["log"].toString(), event["fatal"].toBool(), attempt});
    } else if (type == "state") {
        applyStage(event);
    } else if (type == "waiting" || type == "dequeued") {
        applyQueue(event);
    } else if (type == "enlisted" || type == "not_enlisted") {
        applyHostAddition(event);
    } else {
        applyMembership(event);
    }
}

void RunState::applyAttempt(const QJsonObject& event) {
    attempt = event["number"].toInt();
    request = launchRequest = event;
    launch = {};
    stage_ = event["queued"].isDouble() ? Stage::Queued : Stage::Starting;
    stopping = connected = isLookingForRanks = isConcluding = false;
    dataAcceptedIn = event["accepts_changed_data"].toBool() ? attempt : dataAcceptedIn;
    for (const QString& name : event["changed_code"].toVariant().toStringList()) {
        changedCode << name;
        modulesChangedIn = name.endsWith(".py") ? attempt : modulesChangedIn;
    }
    data_.clear();
    outputs.clear();
    question = generation = plan = {};
    losses.clear();
    hostAdditions.clear();
    activities.clear();
    ranks.clear();
    hosts.clear();
    hotAssignments.clear();
    parentRun = event["parent_run"].toString(parentRun);
    if (const QString changes = event["changes"].toVariant().toStringList().join(", "); !changes.isEmpty()) {
        patches.push_back({attempt, 0, event["step"].toInteger(), changes});
        tell(event,
             (attempt == 1 ? message("patched", "Made from %2, with %1") : message("patched", "Starting again with %1"))
                 .arg(changes)
                 .arg(parentRun));
    }
    for (const QJsonValue note : event["code_notes"].toArray()) {
        tell(event, messageFromJson(note.toObject()), LogEntry::Weight::Warning);
    }
}

void RunState::applyIncident(const QJsonObject& event, Incident incident) {
    for (RankState& rank : ranks) {
        rank.late = rank.late || (incident.kind == "late" && incident.rank == rank.rank);
        rank.stuck = rank.stuck || (incident.kind == "stuck" && incident.rank == rank.rank);
    }
    if (incident.kind == "data_changed" && !incident.fatal) {
        dataChangedIn = attempt;
    }
    tell(event, incident.located(), incident.fatal ? LogEntry::Weight::Error : LogEntry::Weight::Warning);
    eventLog.back().detail = incident.kind == "stuck" ? incident.log : QString();
    incident.seconds = event["seconds"].toDouble();
    incidents_.push_back(std::move(incident));
}

void RunState::applyLaunch(const QJsonObject& event) {
    launch = event;
    launchedAttempt = attempt;
    launchedData = data_;
    addRanks(event);
    tell(event, (runsScript() ? message("launched", "Starting the script's ranks: %1")
                              : message("launched", "Starting the ranks: %1 over %2, global batch %3"))
                    .arg(ranks.size())
                    .arg(layout.value("backend") == "nccl" ? "NCCL" : "Gloo")
                    .arg(layout.value("global_batch").toInteger()));
}

void RunState::applyQueue(const QJsonObject& event) {
    activities.clear();
    if (event["type"] == "waiting") {
        const Message text = messageFromJson(event["message"].toObject());
        activities[event["host"].toString()] = text;
        tell(event, text);
        return;
    }
    // The run's clock has stood still in the queue.
    request.insert("clock_origin", event["clock_origin"]);
    launchRequest.insert("clock_origin", event["clock_origin"]);
    stage_ = Stage::Starting;
}

void RunState::applyStage(const QJsonObject& event) {
    const bool wasQueued = stage_ == Stage::Queued;
    stage_ = static_cast<Stage>(std::max<qsizetype>(0, stageNames.indexOf(event["state"].toString())));
    step = event["step"].toInteger(step);
    totalSteps = event["total_steps"].toInteger(totalSteps);
    if (isOver(stage_)) {
        stopping = false;
        Message text = wasQueued                   ? message("ended", "Taken out of the queue at step %1")
                       : stage_ == Stage::Finished ? message("ended", "Finished at step %1")
                       : stage_ == Stage::Stopped  ? message("ended", "Stopped at step %1")
                                                   : message("ended", "Failed at step %1");
        tell(event, std::move(text).arg(countText(step)));
    }
}

} // namespace paceline
