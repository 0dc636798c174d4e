// What `status --json` prints.

#include "core/artifact/artifact_store.h"
#include "core/diagnosis/diagnosis.h"
#include "core/runs/state/kept_weights.h"
#include "core/runs/summary/run_figures.h"
#include "core/runs/summary/summary.h"
#include "core/support/files.h"
#include "core/support/json_codec.h"

namespace paceline {
namespace {

QJsonArray hostsJson(const RunState& state) {
    QJsonArray hosts;
    for (const HostState& host : state.hosts) {
        QJsonObject entry;
        for (const char* key : {"name", "python", "python_version", "torch", "cuda", "fingerprint"}) {
            entry[key] = host.facts[key].toString().isEmpty() ? QJsonValue() : host.facts[key];
        }
        if (host.facts.contains("name")) {
            hosts.append(entry);
        }
    }
    return hosts;
}

QJsonValue bestJson(const RunData& data) {
    const std::optional<BestWeights> best = bestAmong(keptWeights(data.directory()), data.state());
    if (!best) {
        return {};
    }
    return QJsonObject{{"step", best->weights.step},
                       {"metric", QString::fromStdString(bestMetricOf(data.state()).name)},
                       {"value", best->value}};
}

QJsonObject outputsJson(const RunState& state) {
    QJsonObject hosts;
    for (const auto& [host, outputs] : state.outputs.asKeyValueRange()) {
        hosts[host] = toJson(outputs);
    }
    return hosts;
}

} // namespace

QJsonObject statusJson(const RunData& data) {
    const RunState& state = data.state();
    const Summary summary(data);
    QJsonObject metrics;
    for (const QString& metric : data.metrics()) {
        if (const Figure value = data.latest(data.series(metric))) {
            metrics[metric] = figureJson(value);
        }
    }
    QJsonArray ranks;
    for (const RankSummary& rank : summary.ranks) {
        const RankState& own = *rank.state;
        ranks.append(QJsonObject{{"rank", own.rank},
                                 {"host", own.host},
                                 {"device", own.device},
                                 {"pid", own.pid ? QJsonValue(*own.pid) : QJsonValue()},
                                 {"state", state.stateOf(own)},
                                 {"samples", own.samples},
                                 {"samples_per_second", figureJson(rank.samplesPerSecond)},
                                 {"share", figureJson(rank.share)},
                                 {"waiting", figureJson(rank.waiting)},
                                 {"restarts", own.incarnation}});
    }
    QJsonArray incidents;
    for (const Incident& incident : state.incidents()) {
        QJsonObject entry = incident.toJson();
        entry["message"] = QString::fromStdString(incident.message.english()).trimmed();
        entry["attempt"] = incident.attempt;
        entry["passed"] = incident.passed;
        incidents.append(entry);
    }
    QJsonArray diagnoses;
    std::ranges::for_each(diagnose(data), [&](const Diagnosis& one) { diagnoses.append(one.toJson()); });
    QJsonArray patches;
    for (const PatchEntry& patch : state.patches) {
        patches.append(QJsonObject{{"kind", patch.number != 0   ? "hot"
                                            : patch.attempt > 1 ? "warm"
                                                                : "cold"},
                                   {"step", patch.step},
                                   {"changes", patch.changes},
                                   {"taken", patch.taken}});
    }
    QJsonArray artifacts;
    for (auto [step, descriptor] : ArtifactStore(data.directory().artifacts()).descriptors()) {
        descriptor["chunks"] = descriptor.value("chunks").toArray().size();
        descriptor.remove("tensors");
        descriptor.remove("metadata");
        artifacts.append(descriptor);
    }
    const auto orNull = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    const QJsonValue identity = valueAt(data.settings(), "workload.supported_workload");
    const bool supervised = !state.isAbandoned() && !isOver(state.stage()) && state.supervisorPid > 0;
    return {{"name", data.directory().name()},
            {"directory", data.directory().path()},
            {"state", stageName(state.stage())},
            {"attempt", state.attempt},
            {"generation", state.generation["number"].toInt()},
            {"supervisor_pid", supervised ? QJsonValue(state.supervisorPid) : QJsonValue()},
            {"step", state.step},
            {"total_steps", state.totalSteps},
            {"epoch", state.epoch},
            {"samples", state.samples},
            {"train_seconds", state.trainSeconds},
            {"samples_per_second", summary.averageSamplesPerSecond.value_or(0)},
            {"seconds_left", figureJson(summary.secondsLeft)},
            {"seconds_without_progress", figureJson(summary.secondsWithoutProgress)},
            {"metrics", metrics},
            {"guard", orNull(summary.verdict)},
            {"model_schema_hash", orNull(state.schemaHash)},
            {"manifest_hash", orNull(state.manifestHash)},
            {"code_hash", orNull(state.launch["code_hash"].toString())},
            {"paceline", state.request["paceline"]},
            {"workload_id", orNull(identity["workload_id"].toString())},
            {"workload_name", orNull(identity["workload_name"].toString())},
            {"parent_run", orNull(state.parentRun)},
            {"plan", state.plan.isEmpty() ? QJsonValue() : state.plan},
            {"idle_share", figureJson(summary.idleShare)},
            {"hosts", hostsJson(state)},
            {"patches", patches},
            {"artifacts", artifacts},
            {"best", bestJson(data)},
            {"outputs", outputsJson(state)},
            {"ranks", ranks},
            {"incidents", incidents},
            {"diagnosis", diagnoses}};
}

} // namespace paceline
