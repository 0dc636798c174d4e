#include "core/hosts/models/this_machine.h"

#include "core/hosts/models/hub_client.h"

#include <algorithm>

namespace paceline {
namespace {

/// The run file's `env` is written for the hosts, and may name folders and variables that only they have. So a machine
/// that is no host takes only what says which hub to ask.
RunVariables variablesOnThisMachine(const Settings& settings) {
    Environment forAllHosts = settings.workload.runtime.env;
    if (std::ranges::all_of(settings.cluster.hosts, &HostSpec::isRemote) && !settings.cluster.hosts.empty()) {
        std::erase_if(forAllHosts, [](const auto& entry) {
            return entry.first != hubEndpointVariable && entry.first != hubTokenVariable;
        });
    }
    return {.layers = {forAllHosts, thisMachineIn(settings).env}};
}

} // namespace

HostSpec thisMachineIn(const Settings& settings) {
    const auto local = std::ranges::find_if_not(settings.cluster.hosts, &HostSpec::isRemote);
    return local == settings.cluster.hosts.end() ? HostSpec() : *local;
}

Interpreter provideLocalInterpreter(Agent& localAgent, const Settings& settings, const QStringList& requirements,
                                    bool installsPackages, const OnActivity& onActivity) {
    const PackagesRequest request{
        .python = localAgent.call(FindPythonRequest{.python = thisMachineIn(settings).python}).python,
        .variables = variablesOnThisMachine(settings),
        .requirements = requirements,
        .install = installsPackages};
    return {.python = request.python,
            .packages = providePackages(localAgent, request, onActivity),
            .variables = request.variables};
}

} // namespace paceline
