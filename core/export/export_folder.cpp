// Exports a run as the folder that its workload's export() writes, such as a model for Hugging Face's libraries.
//
// That takes PyTorch and the workload's packages, so it happens on one of the run's hosts.

#include "core/export/exact_weights.h"
#include "core/export/export_host.h"
#include "core/export/output_folder.h"
#include "core/hosts/layout.h"

#include <algorithm>

namespace paceline {
namespace {

/// This machine comes first if it is a host, as nothing then has to be copied.
std::vector<HostSpec> hostsToExportOn(const Settings& settings) {
    const QList<bool> inUse = hostsInUse(settings);
    std::vector<HostSpec> hosts;
    for (qsizetype index = 0; index < inUse.size(); ++index) {
        if (inUse[index]) {
            hosts.push_back(settings.cluster.hosts.at(static_cast<size_t>(index)));
        }
    }
    std::ranges::stable_sort(hosts, {}, &HostSpec::isRemote);
    return hosts;
}

/// Names an SSH host. A caller must still be able to tell that it could offer to install packages.
Failure exportFailureOn(const HostSpec& host, const Failure& failure) {
    if (!host.isRemote()) {
        return failure;
    }
    if (failure.reason().code == "packages_missing") {
        return Failure(message("packages_missing", "Host %1: %2").arg(host.name).arg(failure.reason()));
    }
    return Failure(messageAboutHost(host.name, failure.reason()));
}

/// Takes the first of the hosts that is up, and has PyTorch and the packages. Otherwise it throws the first one's
/// error.
std::unique_ptr<ExportHost> connectToExportHost(const ExportRequest& request, const RunState& state,
                                                const std::vector<HostSpec>& hosts, const Access& access) {
    std::vector<Message> reasons;
    for (const HostSpec& host : hosts) {
        if (!reasons.empty()) {
            request.onActivity(message("trying_next_host", "%1 Trying %2 instead.").arg(reasons.back()).arg(host.name));
        }
        try {
            return std::make_unique<ExportHost>(request, state, host, access);
        } catch (const Failure& failure) {
            reasons.push_back(exportFailureOn(host, failure).reason());
        }
    }
    throw Failure(reasons.at(0));
}

bool trainsAdapter(const Settings& settings) {
    return settings.workloadTraits().hasPretrainedModel && settings.workload.fineTune.method == FineTuneMethod::Lora;
}

void requireExportableFolder(const ExportRequest& request, const Settings& settings) {
    if (!canExportFolder(settings)) {
        throw Failure(message("no_export",
                              "%1 trained a built-in model, which Hugging Face's libraries don't know. Get "
                              "its weights with --as model.")
                          .arg(request.run.folderName()));
    }
    if (request.merges && !settings.workloadTraits().hasPretrainedModel) {
        throw Failure(message("bad_merge", "--merge is for the adapter of workload.fine_tune. The export() of your own "
                                           "workload decides by itself what it writes, so leave --merge out."));
    }
}

Message folderOutcomeText(const ExportRequest& request, const Settings& settings, qint64 step) {
    Message text = message("exported", "Wrote what the workload exports of step %1 to %2");
    if (trainsAdapter(settings) && !request.merges) {
        text = message("exported", "Wrote the adapter of step %1 to %2. Open it with PeftModel.from_pretrained.");
    } else if (settings.workloadTraits().hasPretrainedModel) {
        text =
            message("exported", "Wrote the model of step %1 and its tokeniser to %2. Open them with from_pretrained.");
    }
    return std::move(text).arg(step).arg(request.path);
}

ExportResult writeFolder(const ExportRequest& request) {
    const RunState state = readRunWithWeights(request);
    const Settings& settings = state.settings();
    requireExportableFolder(request, settings);
    // It is declared before the host, so that the workload has ended by the time that its files are removed.
    OutputFolder output(request);

    const std::atomic<bool> neverCancelled = false;
    const Access access{.cancelled = request.cancelled != nullptr ? *request.cancelled : neverCancelled,
                        .sshConfig = settings.cluster.sshConfig,
                        .ask = request.ask};
    const std::vector<HostSpec> hosts = hostsToExportOn(settings);
    const std::unique_ptr<ExportHost> host = connectToExportHost(request, state, hosts, access);
    const auto onHost = [&](const std::function<void()>& step) {
        try {
            step();
        } catch (const Failure& failure) {
            throw exportFailureOn(host->spec(), failure);
        }
    };

    ExportResult result;
    onHost([&] { host->prepare(result.warnings); });
    const QString weights = output.scratch() + "/weights.pt";
    const qint64 step = writeExactWeights(request, state, weights, result.warnings);
    onHost([&] { host->write(weights, output, result.warnings); });
    output.commit();

    result.outcome = folderOutcomeText(request, settings, step);
    if (request.merges && !trainsAdapter(settings)) {
        result.warnings.push_back(
            message("bad_merge", "The run trained all weights, so there was no adapter to merge."));
    }
    return result;
}

} // namespace

bool canExportFolder(const Settings& settings) {
    return settings.workloadTraits().usesEngine && settings.workloadTraits().isPython;
}

ExportResult exportFolder(const ExportRequest& request) {
    try {
        return writeFolder(request);
    } catch (const std::exception&) {
        request.throwIfCancelled(); // A wait for a host ends with Cancelled, and a login with an error of its own.
        throw;
    }
}

} // namespace paceline
