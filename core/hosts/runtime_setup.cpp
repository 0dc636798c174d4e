#include "core/hosts/runtime_setup.h"

namespace paceline {
namespace {

/// The steps of installRuntime(). It connects to the host, and also to this machine, whose PyTorch the host must match.
class RuntimeInstaller {
public:
    RuntimeInstaller(const HostSpec& host, const Access& access, const OnActivity& onActivity)
        : host_(host), hostAgent_(host, access), localAgent_(HostSpec(), access), onActivity_(onActivity) {}

    RuntimeFacts run() {
        if (host_.python.isEmpty()) {
            provideDefaultEnvironment();
        }
        RuntimeFacts runtime = hostAgent_.call(RuntimeRequest{.python = host_.python});
        try {
            provideEngine(hostAgent_, runtime, onActivity_);
        } catch (const Failure& failure) {
            if (failure.reason().code != "no_compiler") {
                throw;
            }
            provideConda();
            hostAgent_.call(InstallBuildToolsRequest{.pythonVersion = runtime.pythonVersion}, reportProgress_);
            provideEngine(hostAgent_, runtime, onActivity_);
        }
        return runtime;
    }

private:
    void provideDefaultEnvironment() {
        if (host_.isRemote()) {
            hostAgent_.call(SetDefaultPythonRequest{.python = findOrInstallMatchingEnvironment()});
        } else {
            hostAgent_.call(InstallTorchRequest{}, reportProgress_);
        }
    }

    /// Returns nothing if the agent's host has no PyTorch that meets the request.
    static std::optional<RuntimeFacts> findRuntime(Agent& agent, const RuntimeRequest& request = {}) {
        try {
            return agent.call(request);
        } catch (const Failure& failure) {
            if (failure.reason().code == "link_lost") {
                throw;
            }
            return std::nullopt;
        }
    }

    /// Returns an interpreter on the host whose PyTorch has this machine's minor version, and suits the host's GPUs.
    /// The host's default is tried first. If this machine has no PyTorch, the host keeps its default, or else gets the
    /// pinned version.
    QString findOrInstallMatchingEnvironment() {
        const std::optional<RuntimeFacts> local = findRuntime(localAgent_);
        const std::vector<FoundEnvironment> others = hostAgent_.call(FindEnvironmentsRequest{}).environments;
        const std::optional<RuntimeFacts> hostDefault = findRuntime(hostAgent_, {.mustSuitGpus = true});
        const auto matchesLocal = [&](const QString& torch) {
            return local && minorVersion(torch) == minorVersion(local->torch);
        };
        if (hostDefault && (!local || matchesLocal(hostDefault->torch))) {
            return hostDefault->python;
        }
        for (const FoundEnvironment& other : others) {
            if (matchesLocal(other.torch) && findRuntime(hostAgent_, {.python = other.python, .mustSuitGpus = true})) {
                return other.python;
            }
        }
        provideConda();
        InstallTorchRequest request;
        if (local) {
            request.torchVersion = local->torch.section('+', 0, 0); // The host chooses its own CPU or CUDA build.
        }
        return hostAgent_.call(request, reportProgress_).python;
    }

    /// Sends micromamba to a host that has no conda. If that fails, the agent can still install PyTorch with pip, but
    /// pip offers no compiler.
    void provideConda() {
        if (hostAgent_.call(FindCondaRequest{}).present) {
            return;
        }
        const QString architecture = hostAgent_.call(MachineRequest{}).architecture;
        const std::optional<RuntimeFacts> local = findRuntime(localAgent_);
        const FetchMicromambaRequest request{.architecture = architecture, .python = local ? local->python : "python3"};
        try {
            const QString micromamba = localAgent_.call(request, reportProgress_).path;
            putFile(hostAgent_, micromamba, "bin/micromamba", onActivity_);
        } catch (const Failure& failure) {
            onActivity_(message("installing", "Going on without micromamba. %1").arg(failure.reason()));
        }
    }

    const HostSpec& host_;
    Agent hostAgent_;
    Agent localAgent_;
    const OnActivity& onActivity_;
    Agent::OnProgress reportProgress_ = [this](const AgentProgress& progress) {
        onActivity_(message("installing", "Installing: %1").arg(progress.installing));
    };
};

} // namespace

RuntimeFacts installRuntime(const HostSpec& host, const Access& access, const OnActivity& onActivity) {
    return RuntimeInstaller(host, access, onActivity).run();
}

} // namespace paceline
