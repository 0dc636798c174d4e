// The part of HostSetup that gives a host's ranks the user's code or a pretrained model, packages and variables.

#include "core/control/forwarded_variables.h"
#include "core/hosts/requirements.h"
#include "core/snapshot/snapshot.h"
#include "core/supervisor/host/host_setup.h"

#include <QFileInfo>

#include <algorithm>

namespace paceline {

void HostSetup::provideRequirements(Agent& agent, HostPlaces& places) {
    const QStringList requirements = requirementsOf(attempt_.settings());
    if (!requirements.isEmpty()) {
        const PackagesRequest request{.python = runtime_.python,
                                      .variables = variables(),
                                      .requirements = requirements,
                                      .install = attempt_.request.installPackages};
        places.packages = providePackages(agent, request, onActivity_);
    }
}

void HostSetup::providePretrainedModel(Agent& agent, HostPlaces& places) {
    const Interpreter interpreter{.python = runtime_.python, .packages = places.packages, .variables = variables()};
    attempt_.model->provide(
        {.agent = agent, .isRemote = spec_.isRemote(), .interpreter = interpreter, .onActivity = onActivity_}, places);
}

/// Gives the host the run's snapshot: the copy of the project that is in the run directory.
void HostSetup::provideCode(Agent& agent, HostPlaces& places) {
    const RunDirectory& run = attempt_.run;
    fillSnapshotPlaces(places, attempt_.settings(), attempt_.request.dataLinks);

    places.code =
        spec_.isRemote() ? provideFolder(agent, run.code(), attempt_.files.code(run), "code", onActivity_) : run.code();
    if (QFileInfo::exists(codeOrderFile(run))) {
        places.codeOrder = codeOrderFile(run);
    }

    const WorkPlaces work = workPlaces();
    places.work = work.work;
    places.workRecord = work.record;
    places.keptOutputs = work.kept;
    places.attempt = attempt_.number;
    places.earlierAttempt = attempt_.earlier.lastLaunched;
    places.changedCode = attempt_.earlier.changedCode;
}

/// Finds the project's modules that the host would import from a checkout, as after `pip install -e`, and not from the
/// snapshot. Returns the place of each in the snapshot, by the module's name.
std::map<QString, QString> HostSetup::findProjectModules(Agent& agent) {
    const Settings& settings = attempt_.settings();
    std::vector<ModuleFolder> roots;
    for (const SnapshotRoot& root : moduleRoots(settings)) {
        roots.push_back({.path = root.path, .nameInSnapshot = root.name});
    }
    const QStringList snapshotFiles = attempt_.files.code(attempt_.run).files.keys();
    ProjectModulesReply found = agent.call(ProjectModulesRequest{
        .python = runtime_.python, .variables = variables(), .snapshotFiles = snapshotFiles, .roots = roots});

    // SSH hosts would lack a package that only this machine's checkout has, so it is added to the snapshot.
    if (!spec_.isRemote() && std::ranges::any_of(settings.cluster.hosts, &HostSpec::isRemote)) {
        for (const auto& [name, folder] : found.outsideSnapshot) {
            found.modules[name] = attempt_.files.addPackage(attempt_.run, settings, folder);
        }
    }
    return found.modules;
}

std::vector<Environment> HostSetup::variableLayers() const {
    return {attempt_.settings().workload.runtime.env, spec_.env};
}

RunVariables HostSetup::variables() const {
    return {.layers = variableLayers(), .forwarded = forwardedValues(attempt_.request)};
}

/// Points out variables such as HF_TOKEN that are set on this machine, but that the host's ranks won't have.
void HostSetup::reportUnforwardedVariables(Agent& agent) {
    QStringList namesOnHost = agent.call(VariableNamesRequest{}).names;
    namesOnHost += attempt_.request.forwarded;
    for (const Environment& layer : variableLayers()) {
        for (const auto& [name, value] : layer) {
            namesOnHost << name;
        }
    }
    const QStringList missingNames = libraryVariablesNotIn(namesOnHost);
    if (missingNames.isEmpty()) {
        return;
    }
    const Message finding = message("variables_only_here",
                                    "Its ranks won't have these variables, which are set on this machine: %1. To pass "
                                    "them on, list them in workload.runtime.forward_env.")
                                .arg(missingNames.join(", "));
    if (attempt_.isTrial()) {
        reportIncident(finding);
    } else {
        attempt_.log.add(NoticeEvent{.message = messageAboutHost(spec_.name, finding)});
    }
}

} // namespace paceline
