#include "core/preflight/findings.h"

#include "core/preflight/host_findings.h"
#include "core/runs/state/state_texts.h"
#include "core/support/number_text.h"

#include <QCoreApplication>
#include <QLocale>

#include <algorithm>

namespace paceline {
namespace {

/// Any kind of incident that is not listed here is blamed on the workload.
Finding::Topic topicOfIncident(const QString& kind) {
    using enum Finding::Topic;
    static const std::map<Finding::Topic, QStringList> kindsByTopic = {
        {Login,
         {"unreachable", "login_refused", "link_lost", "no_ssh", "ssh_config", "no_channel", "host_key_unknown",
          "host_key_changed", "host_key_type"}},
        {PyTorch, {"no_python", "no_torch", "old_torch", "torch_differs", "no_compiler", "command_failed"}},
        {Packages, {"packages_missing"}},
        {Devices,
         {"no_cuda", "no_such_gpu", "no_such_core", "device_busy", "device_failed", "gpu_twice", "gpu_unsupported",
          "gpus_hidden", "nvidia_smi_failed", "bf16_emulated", "chunks_split"}},
        {Disk, {"disk_full", "cannot_write", "host_error"}},
        {Data, {"data_missing", "data_differs", "manifest_mismatch", "copy_damaged", "secrets_left_out"}},
        {Network,
         {"no_address", "bad_address", "no_route", "no_private_network", "nccl_failed", "nccl_unusable",
          "bad_signature", "partitioned", "stalled", "peer_lost"}}};
    for (const auto& [topic, kinds] : kindsByTopic) {
        if (kinds.contains(kind)) {
            return topic;
        }
    }
    return Workload;
}

void addIncidentFindings(const RunState& state, QList<Finding>& findings) {
    // These warnings are normal in a trial, where ranks wait while others are timed, and no checkpoint is kept.
    static const QStringList expectedWarnings = {"late", "stuck", "stalled", "not_saved"};
    for (const Incident& incident : state.incidents()) {
        if (incident.fatal || !expectedWarnings.contains(incident.kind)) {
            findings.append({.host = incident.host,
                             .topic = topicOfIncident(incident.kind),
                             .text = incident.message,
                             .level = incident.fatal ? Finding::Level::Error : Finding::Level::Warning,
                             .log = incident.log});
        }
    }
}

bool hasLocalAndRemoteRanks(const RunState& state) {
    const auto isRemote = [&](const RankState& rank) {
        return state.hosts[static_cast<size_t>(rank.hostIndex)].remote;
    };
    return std::ranges::any_of(state.ranks, isRemote) && !std::ranges::all_of(state.ranks, isRemote);
}

void addWholeRunFindings(const TrialRecord& record, QList<Finding>& findings) {
    const RunState& state = record.data.state();
    if (const std::optional<TrialEvent>& allReduce = record.allReduceTiming) {
        findings.append({.topic = Finding::Topic::Network,
                         .text = message("collective", "An all-reduce of %1 takes %2 ms, with %3")
                                     .arg(bytesText(allReduce->bytes.value_or(0)))
                                     .arg(QLocale().toString(allReduce->trainSeconds * 1000, 'f', 1))
                                     .arg(backendText(state.layout.backend))});
    }
    if (const std::optional<TrialEvent>& checkpoint = record.checkpointTiming) {
        findings.append({.topic = Finding::Topic::Disk,
                         .text = message("trial_save", "A checkpoint has %1, and takes %2 to save")
                                     .arg(bytesText(checkpoint->bytes.value_or(0)))
                                     .arg(durationText(checkpoint->trainSeconds))});
    }
    for (const TrainingMode mode : {TrainingMode::Cadence, TrainingMode::Async}) {
        const bool isSkipped = state.stage() == RunStage::Finished && !record.trainingTimings.contains(mode) &&
                               record.trainingTimings.contains(TrainingMode::Sync);
        if (isSkipped) {
            findings.append(
                {.topic = Finding::Topic::Devices,
                 .text = message("policy_too_large", "%1 was not timed, since a GPU lacks the memory for it")
                             .arg(spellingOf(mode))});
        }
    }
    if (const std::optional<Message> notice = stayAwakeNotice(state.links())) {
        findings.append({.topic = Finding::Topic::Network, .text = *notice, .level = Finding::Level::Warning});
    }
    if (hasLocalAndRemoteRanks(state)) {
        findings.append(
            {.topic = Finding::Topic::Login,
             .text = message("holds_ranks", "This machine holds ranks, so the run pauses whenever it sleeps or leaves "
                                            "the network. If it is a laptop, leave it out of the hosts."),
             .level = Finding::Level::Warning});
    }
    if (!state.modelRevision.isEmpty()) {
        findings.append({.topic = Finding::Topic::Workload,
                         .text = message("model_revision", "The pretrained model is %1 at the commit %2")
                                     .arg(state.settings().workload.fineTune.model)
                                     .arg(state.modelRevision)});
    }
    if (!state.settings().workloadTraits().usesEngine) {
        findings.append(
            {.topic = Finding::Topic::Workload,
             .text = message("script_not_run",
                             "The script was not run, since it would write its files; so there is no prediction")});
    }
}

void sortByHostAndTopic(QList<Finding>& findings, const std::vector<HostSpec>& hosts) {
    QStringList hostOrder;
    for (const HostSpec& host : hosts) {
        hostOrder << host.name;
    }
    hostOrder << QString(); // The findings about the whole run name no host.
    std::ranges::stable_sort(findings, {}, [&](const Finding& finding) {
        return std::pair(hostOrder.indexOf(finding.host), finding.topic);
    });
}

} // namespace

QList<Finding> collectFindings(const TrialRecord& record, const Prediction& prediction) {
    QList<Finding> findings;
    addIncidentFindings(record.data.state(), findings);
    for (size_t hostIndex = 0; hostIndex < record.hosts.size(); ++hostIndex) {
        if (record.hosts[hostIndex].isKnown()) {
            HostFindings(record, hostIndex, findings).addAll(prediction);
        }
    }
    addWholeRunFindings(record, findings);
    sortByHostAndTopic(findings, record.data.settings().cluster.hosts);
    return findings;
}

QString topicText(Finding::Topic topic) {
    return topic == Finding::Topic::PyTorch ? "PyTorch" : QCoreApplication::translate("Topic", spellingOf(topic));
}

QString levelText(Finding::Level level) {
    return QCoreApplication::translate("Topic", spellingOf(level));
}

} // namespace paceline
