#include "core/export/status_json.h"

#include "core/artifact/artifact_store.h"
#include "core/diagnosis/diagnosis.h"
#include "core/runs/state/kept_weights.h"
#include "core/runs/summary/run_figures.h"
#include "core/runs/summary/summary.h"
#include "core/support/json_codec.h"

#include <algorithm>

namespace paceline {
namespace {

QJsonValue textOrJsonNull(const QString& text) {
    return text.isEmpty() ? QJsonValue() : text;
}

/// An event's members, without the key `type` that it has in a journal.
template <typename JournalledEvent>
QJsonObject eventMembersJson(const JournalledEvent& event) {
    QJsonObject json = toJson(event);
    json.remove("type");
    return json;
}

QJsonObject latestMetricsJson(const RunData& data) {
    QJsonObject metrics;
    for (const QString& metric : data.metrics()) {
        if (const Figure value = data.latest(data.series(metric))) {
            metrics.insert(metric, figureJson(value));
        }
    }
    return metrics;
}

QJsonArray hostsStatusJson(const RunState& state) {
    QJsonArray hosts;
    for (const HostFacts& host : state.hosts) {
        if (host.isKnown()) {
            hosts.append(QJsonObject{{"name", host.name},
                                     {"python", textOrJsonNull(host.python)},
                                     {"python_version", textOrJsonNull(host.pythonVersion)},
                                     {"torch", textOrJsonNull(host.torch)},
                                     {"cuda", textOrJsonNull(host.cuda)},
                                     {"fingerprint", textOrJsonNull(host.fingerprint)}});
        }
    }
    return hosts;
}

QJsonArray ranksStatusJson(const RunState& state, const Summary& summary) {
    QJsonArray ranks;
    for (const RankSummary& statistics : summary.ranks) {
        const RankState& rank = *statistics.state;
        ranks.append(QJsonObject{{"rank", rank.rank},
                                 {"host", rank.host},
                                 {"device", rank.device},
                                 {"pid", toJsonValue(rank.pid)},
                                 {"state", state.rankStateName(rank)},
                                 {"samples", rank.samples},
                                 {"samples_per_second", figureJson(statistics.samplesPerSecond)},
                                 {"tokens_per_second", figureJson(statistics.tokensPerSecond)},
                                 {"share", figureJson(statistics.share)},
                                 {"waiting", figureJson(statistics.waiting)},
                                 {"restarts", rank.incarnation}});
    }
    return ranks;
}

QJsonArray incidentsStatusJson(const RunState& state) {
    QJsonArray incidents;
    for (const Incident& incident : state.incidents()) {
        QJsonObject entry = eventMembersJson(incident);
        entry.insert("message", QString::fromStdString(incident.message.english()).trimmed());
        entry.insert("attempt", incident.attempt);
        entry.insert("passed", incident.resolved);
        incidents.append(entry);
    }
    return incidents;
}

QJsonArray diagnosesStatusJson(const RunData& data) {
    QJsonArray diagnoses;
    for (const Diagnosis& diagnosis : diagnose(data)) {
        diagnoses.append(diagnosis.toJson());
    }
    return diagnoses;
}

/// A hot patch changed a running attempt, a warm one began a later attempt, and a cold one made this run from another.
const char* patchEntryKind(const PatchEntry& patch) {
    if (patch.number != 0) {
        return "hot";
    }
    return patch.attempt > 1 ? "warm" : "cold";
}

QJsonArray patchesStatusJson(const RunState& state) {
    QJsonArray patches;
    for (const PatchEntry& patch : state.patches) {
        patches.append(QJsonObject{
            {"kind", patchEntryKind(patch)}, {"step", patch.step}, {"changes", patch.changes}, {"taken", patch.taken}});
    }
    return patches;
}

QJsonArray artifactsStatusJson(const RunDirectory& run) {
    QJsonArray artifacts;
    for (const auto& [step, descriptor] : ArtifactStore(run.artifacts()).descriptors()) {
        artifacts.append(descriptor.summaryJson());
    }
    return artifacts;
}

QJsonValue bestWeightsStatusJson(const RunData& data) {
    const std::optional<BestWeights> best = bestAmong(keptWeights(data.directory()), data.state());
    if (!best) {
        return {};
    }
    return QJsonObject{{"step", best->weights.step},
                       {"metric", QString::fromStdString(bestMetricOf(data.state()).name)},
                       {"value", best->value}};
}

QJsonObject outputsStatusJson(const RunState& state) {
    QJsonObject outputsByHost;
    for (const auto& [host, outputs] : state.outputs.asKeyValueRange()) {
        outputsByHost.insert(host, toJson(outputs));
    }
    return outputsByHost;
}

} // namespace

QJsonObject statusJson(const RunData& data) {
    const RunState& state = data.state();
    const Summary summary(data);
    const WorkloadIdentity& workload = data.settings().workload.supportedWorkload;
    const bool hasSupervisor = !state.isAbandoned() && !isOver(state.stage()) && state.supervisorPid > 0;
    const std::vector<HostLink> links = state.links();
    QJsonObject status{{"name", data.directory().name()},
                       {"directory", data.directory().path()},
                       {"state", spellingOf(state.stage())},
                       {"attempt", state.attempt},
                       // It is 0, and not -1, before the first generation has been announced.
                       {"generation", std::max(0, state.generation.number)},
                       {"supervisor_pid", hasSupervisor ? QJsonValue(state.supervisorPid) : QJsonValue()},
                       {"step", state.step},
                       {"total_steps", state.totalSteps},
                       {"epoch", state.epoch},
                       {"samples", state.samples},
                       {"train_seconds", state.trainSeconds},
                       {"samples_per_second", summary.averageSamplesPerSecond.value_or(0)},
                       {"tokens_per_second", figureJson(summary.tokensPerSecond)},
                       {"seconds_left", figureJson(summary.secondsLeft)},
                       {"seconds_without_progress", figureJson(summary.secondsWithoutProgress)},
                       {"metrics", latestMetricsJson(data)},
                       {"guard", toJsonValue(summary.verdict)},
                       {"model_schema_hash", textOrJsonNull(state.schemaHash)},
                       {"manifest_hash", textOrJsonNull(state.manifestHash)},
                       {"model_revision", textOrJsonNull(state.modelRevision)},
                       {"code_hash", state.launch ? textOrJsonNull(state.launch->codeHash) : QJsonValue()},
                       {"workload_id", textOrJsonNull(workload.workloadId)},
                       {"workload_name", textOrJsonNull(workload.workloadName)},
                       {"parent_run", textOrJsonNull(state.parentRun)},
                       {"plan", state.plan ? eventMembersJson(*state.plan) : QJsonValue()},
                       {"idle_share", figureJson(summary.idleShare)},
                       {"hosts", hostsStatusJson(state)},
                       {"links", toJsonValue(links)},
                       {"needs_this_machine", stayAwakeNotice(links).has_value()},
                       {"patches", patchesStatusJson(state)},
                       {"artifacts", artifactsStatusJson(data.directory())},
                       {"best", bestWeightsStatusJson(data)},
                       {"outputs", outputsStatusJson(state)},
                       {"ranks", ranksStatusJson(state, summary)},
                       {"incidents", incidentsStatusJson(state)},
                       {"diagnosis", diagnosesStatusJson(data)}};
    if (!state.request.version.isEmpty()) {
        status.insert("paceline", state.request.version);
    }
    return status;
}

} // namespace paceline
