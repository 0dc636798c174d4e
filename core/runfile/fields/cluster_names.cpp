#include "core/runfile/fields/cluster_names.h"

#include "core/support/files.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace paceline {
namespace {

Message noSuchRank(qint64 rank, qsizetype ranks) {
    return message("no_such_rank", "There is no rank %1. Choose from 0 to %2.").arg(rank).arg(ranks - 1);
}

} // namespace

DeviceName DeviceName::parse(const QString& text) {
    static const QRegularExpression form(R"(\A(?:(cuda)(?::(\d{1,3}))?|cpu(?::(\d{1,4})(?:-(\d{1,4}))?)?)\z)");
    const QRegularExpressionMatch match = form.match(text.toLower().remove(' '));
    const int first = match.captured(3).toInt();
    const int last = match.hasCaptured(4) ? match.captured(4).toInt() : first;
    if (!match.hasMatch() || last < first) {
        throw Failure(message("bad_device", "'%1' is not a device. Use cuda:N, cpu, cpu:N or cpu:N-M; or auto in place "
                                            "of the list.")
                          .arg(text));
    }
    DeviceName device;
    if (match.hasCaptured(1)) {
        device.gpu = match.captured(2).toInt();
    }
    for (int core = first; match.hasCaptured(3) && core <= last; ++core) {
        device.cores.push_back(core);
    }
    return device;
}

QString DeviceName::text() const {
    if (gpu) {
        return QString("cuda:%1").arg(*gpu);
    }
    if (cores.size() > 1) {
        return QString("cpu:%1-%2").arg(cores.front()).arg(cores.back());
    }
    return cores.empty() ? "cpu" : QString("cpu:%1").arg(cores.front());
}

SshTarget SshTarget::parse(const QString& text) {
    static const QRegularExpression form(
        R"(\A(?:ssh://)?(?:(\w[\w.@-]*)@)?(?:\[([\da-fA-F:.]+)\]|(\w[\w.+-]*))(?::(\d{1,5}))?\z)");
    const QRegularExpressionMatch match = form.match(text);
    const int port = match.hasCaptured(4) ? match.captured(4).toInt() : 22;
    if (!match.hasMatch() || port < 1 || port > 65535) {
        throw Failure(message("bad_ssh", "'%1' is not an SSH host. Use an alias or user@host:port, and put other "
                                         "options in your SSH configuration.")
                          .arg(text));
    }
    return {match.captured(1), match.captured(2) + match.captured(3),
            match.hasCaptured(4) ? std::optional(port) : std::nullopt};
}

std::optional<int> soloRank(const QJsonObject& settings) {
    const QString mode = valueAt(settings, "ddp.mode").toString();
    return mode.startsWith("solo-") ? std::optional(mode.section('-', 1).toInt()) : std::nullopt;
}

QString rebalancingOf(const QJsonObject& settings) {
    const QJsonValue progressive = valueAt(settings, "ddp.progressive");
    if (progressive == true) {
        return "always";
    }
    if (valueAt(settings, "ddp.policy") == "sync" || valueAt(settings, "ddp.partition_ratios").isArray()) {
        return "never";
    }
    return progressive == false ? "each_epoch" : "always";
}

Problems checkRanks(const QJsonObject& settings, QList<DeviceName> devices, qsizetype ranksPerReplica) {
    Problems problems;
    const QJsonValue ratios = valueAt(settings, "ddp.partition_ratios");
    if (ratios.isArray() && ranksPerReplica > 0 && ratios.toArray().size() != devices.size() / ranksPerReplica) {
        Message reason =
            ranksPerReplica == 1
                ? message("ratio_count", "There are %1 numbers for %2 ranks. Give one for each rank.")
                : message("ratio_count", "There are %1 numbers for %2 replicas. Give one for each replica.");
        problems.append({"ddp.partition_ratios", 0,
                         std::move(reason).arg(ratios.toArray().size()).arg(devices.size() / ranksPerReplica)});
    }
    if (const qint64 slow = valueAt(settings, "ddp.speed_hint.slow_rank").toInteger(); slow >= devices.size()) {
        problems.append({"ddp.speed_hint.slow_rank", 0, noSuchRank(slow, devices.size())});
    }
    if (const auto solo = soloRank(settings); solo && *solo >= devices.size()) {
        problems.append({"ddp.mode", 0, noSuchRank(*solo, devices.size())});
    } else if (solo) {
        devices = {devices[*solo]};
    }
    if (const qint64 fewest = valueAt(settings, "cluster.min_ranks").toInteger(); fewest > devices.size()) {
        problems.append(
            {"cluster.min_ranks", 0,
             message("too_few_ranks", "The run has %1 ranks, but cluster.min_ranks is %2. Lower it, or add devices.")
                 .arg(devices.size())
                 .arg(fewest)});
    }
    const auto gpus = std::ranges::count_if(devices, [](const DeviceName& device) { return device.gpu.has_value(); });
    const QString wanted = valueAt(settings, "workload.supported_workload.resource_class").toString();
    if (const qsizetype others = wanted == "cpu" ? gpus : devices.size() - gpus;
        wanted != "any" && !wanted.isEmpty() && others > 0) {
        problems.append({"workload.supported_workload.resource_class", 0,
                         message("resource_class", "The workload's resource_class is %1, but %2 of %3 ranks are on "
                                                   "other devices. Change the hosts' devices, or the class.")
                             .arg(wanted)
                             .arg(others)
                             .arg(devices.size())});
    }
    const QString backend = valueAt(settings, "ddp.backend").toString();
    if (backend == "nccl" && gpus < devices.size()) {
        problems.append({"ddp.backend", 0,
                         message("nccl_needs_gpus", "NCCL needs a GPU for every rank, but %1 of %2 are on the CPU. Use "
                                                    "auto, or only cuda devices.")
                             .arg(devices.size() - gpus)
                             .arg(devices.size())});
    }
    return problems;
}

} // namespace paceline
