#include "core/export/export_host.h"

#include "core/base/file.h"
#include "core/control/forwarded_variables.h"
#include "core/hosts/models/pretrained_model.h"
#include "core/hosts/outputs.h"
#include "core/hosts/requirements.h"
#include "core/snapshot/host_pythons.h"
#include "core/snapshot/local_files.h"
#include "core/snapshot/snapshot.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QFileInfo>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

/// An export seldom needs what training did, such as a key for wandb. So a variable that isn't set here is left out.
Environment forwardedValuesAtHand(AttemptEvent attempt) {
    attempt.forwarded.removeIf([](const QString& name) { return !qEnvironmentVariableIsSet(qPrintable(name)); });
    return forwardedValues(attempt);
}

/// The project's modules that the run's last launch had its ranks import from the snapshot.
std::map<QString, QString> modulesOfLastLaunch(const RunDirectory& run) {
    std::map<QString, QString> modules;
    RunReader(run, RunReader::Depth::SupervisorOnly).readAll([&](const RunUpdate& update) {
        for (const JournalUpdate& journal : update.journals) {
            for (const SupervisorEvent& event : journal.supervisorEvents) {
                if (const auto* launch = event.as<LaunchEvent>()) {
                    modules = mergeProjectModules(launch->hosts);
                }
            }
        }
    });
    return modules;
}

/// Takes a new snapshot of the project into `folder`. Returns false if the project has gone, or is as the run has it.
bool copyProjectIfChanged(const RunDirectory& run, const Settings& settings, const QString& folder) {
    const auto exists = [](const SnapshotRoot& root) { return QFileInfo(root.path).isDir(); };
    if (!std::ranges::all_of(moduleRoots(settings), exists)) {
        return false;
    }
    std::filesystem::create_directory(toPath(folder));
    copySnapshot(planSnapshot(settings, addedPackages(run.code())), folder);
    return FolderTree::scanLocalFolder(folder).files != FolderTree::scanLocalFolder(run.code()).files;
}

/// The names come from the host, and must not lead out of the folder that they are fetched into.
std::filesystem::path fetchedPath(const QString& folder, const QString& name) {
    if (!staysWithinFolder(name)) {
        throw Failure(
            message("cannot_write", "The export has a file with the name %1, which can't be used.").arg(name));
    }
    return toPath(folder + "/" + name);
}

} // namespace

ExportHost::ExportHost(const ExportRequest& request, const RunState& state, const HostSpec& host, const Access& access)
    : request_(request), state_(state), host_(host), access_(access), onActivity_([&](const Message& activity) {
          request.onActivity(host.isRemote() ? messageAboutHost(host.name, activity) : activity);
      }),
      agent_(host, access) {
    const Settings& settings = state.settings();
    interpreter_ = {.python = agent_.call(RuntimeRequest{.python = host.python, .acceptsAnyVersion = true}).python,
                    .variables = {.layers = {settings.workload.runtime.env, host.env},
                                  .forwarded = forwardedValuesAtHand(state.request)}};
    const PackagesRequest packages{.python = interpreter_.python,
                                   .variables = interpreter_.variables,
                                   .requirements = requirementsOf(settings),
                                   .install = request.installsPackages};
    interpreter_.packages = providePackages(agent_, packages, onActivity_);
}

void ExportHost::prepare(std::vector<Message>& warnings) {
    const Settings& settings = state_.settings();
    scratch_ = agent_.call(BeginExportRequest{}).folder;
    launch_.settings = withoutHostSettings(settings);
    launch_.layout = {.firstPrecision = state_.layout.firstPrecision, .ranks = {{.host = host_.name, .device = "cpu"}}};
    launch_.python = interpreter_.python;
    launch_.packages = interpreter_.packages;
    launch_.env = interpreter_.variables.layers;
    launch_.dataRoot = host_.dataRoot.isEmpty() ? settings.workload.dataset.root : host_.dataRoot;
    if (settings.workloadTraits().hasUserCode) {
        provideCode();
        provideData(warnings);
    }
    if (settings.workloadTraits().hasPretrainedModel) {
        PretrainedModel model(settings, access_,
                              {.commit = state_.modelRevision, .installsPackages = request_.installsPackages});
        model.provide(
            {.agent = agent_, .isRemote = host_.isRemote(), .interpreter = interpreter_, .onActivity = onActivity_},
            launch_);
    }
}

void ExportHost::provideCode() {
    const RunDirectory& run = request_.run;
    fillSnapshotPlaces(launch_, state_.settings(), state_.request.dataLinks);
    launch_.code = provideSnapshot(run.code());
    launch_.codeOrder = provideFile(codeOrderFile(run));
    launch_.modules = modulesOfLastLaunch(run);
}

/// A workload may size its model by its data, or export a vocabulary that it has made from that.
void ExportHost::provideData(std::vector<Message>& warnings) {
    const QString root = launch_.dataRoot;
    if (root.isEmpty()) {
        return;
    }
    launch_.dataOrder = provideFile(dataOrderFile(request_.run));
    launch_.copiesData = host_.isRemote() && host_.dataRoot.isEmpty();
    DataListing listing;
    if (launch_.copiesData) {
        const LocalFiles::Data data = LocalFiles().data(state_.settings(), std::nullopt, access_);
        launch_.dataRoot = provideFolder(agent_, root, data.tree, "data", onActivity_);
        listing = data.listing;
    } else {
        listing = DataListing::of(agent_, root, std::nullopt);
    }
    const QString trainedOn = state_.launchedData.value(host_.name).sizesHash;
    if (!trainedOn.isEmpty() && trainedOn != listing.sizesHash) {
        warnings.push_back(message("data_changed", "The files of %1 have other names or sizes than when the run last "
                                                   "trained. What the workload derives from them may not suit the "
                                                   "weights.")
                               .arg(root));
    }
}

QString ExportHost::provideSnapshot(const QString& folder) {
    return host_.isRemote() ? provideFolder(agent_, folder, FolderTree::scanLocalFolder(folder), "code", onActivity_)
                            : folder;
}

QString ExportHost::provideFile(const QString& path, const OnActivity& onActivity) {
    if (!QFileInfo::exists(path)) {
        return {};
    }
    if (!host_.isRemote()) {
        return path;
    }
    QString hostPath = scratch_ + "/" + QFileInfo(path).fileName();
    putFile(agent_, path, hostPath, onActivity);
    return hostPath;
}

void ExportHost::write(const QString& weights, OutputFolder& output, std::vector<Message>& warnings) {
    RunExportRequest request{.folder = scratch_,
                             .job = {.launch = launch_,
                                     .weights = provideFile(weights, onActivity_),
                                     .output = host_.isRemote() ? scratch_ + "/output" : output.gathered(),
                                     .merges = request_.merges},
                             .forwarded = interpreter_.variables.forwarded};
    const auto runExport = [&] {
        onActivity_(message("exporting", "Building the model, and exporting it"));
        return agent_.call(request);
    };
    ExportedFiles files;
    try {
        files = runExport();
    } catch (const Failure& failure) {
        // A user often thinks of export() only after the training, and a finished run takes no new code.
        const QString project = output.scratch() + "/project";
        if (failure.reason().code != "no_export" || !copyProjectIfChanged(request_.run, state_.settings(), project)) {
            throw;
        }
        request.job.launch.code = provideSnapshot(project);
        files = runExport();
        warnings.push_back(message("exported_with_project", "The run's copy of the code has no export(), so your "
                                                            "project's present code was used."));
    }
    if (host_.isRemote()) {
        fetch(files, request.job.output, output.gathered());
    }
}

void ExportHost::fetch(const ExportedFiles& files, const QString& hostFolder, const QString& output) {
    constexpr qint64 blockBytes = 4 << 20;
    std::filesystem::create_directory(toPath(output));
    for (const QString& name : files.folders) {
        std::filesystem::create_directories(fetchedPath(output, name));
    }
    qint64 totalBytes = 0;
    for (const qint64 size : std::views::values(files.sizes)) {
        totalBytes += size;
    }
    qint64 doneBytes = 0;
    for (const auto& [name, size] : files.sizes) {
        AtomicFile file(fetchedPath(output, name));
        for (qint64 offset = 0; offset < size;) {
            onActivity_(message("fetching_export", "Fetching %1: %2%")
                            .arg(bytesText(static_cast<double>(totalBytes)))
                            .arg(doneBytes * 10 / std::max<qint64>(1, totalBytes) * 10));
            const GetFileRequest request{.path = hostFolder + "/" + name, .offset = offset, .length = blockBytes};
            const QByteArray block = agent_.callWithPayload(request).payload;
            if (block.isEmpty()) {
                throw Failure(message("copy_damaged", "%1 changed while it was being copied. Export again.").arg(name));
            }
            file.write(block.toStdString());
            offset += block.size();
            doneBytes += block.size();
        }
        file.commit();
    }
}

} // namespace paceline
