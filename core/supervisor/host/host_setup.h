#pragma once

#include "core/control/starting_point.h"
#include "core/hosts/outputs.h"
#include "core/supervisor/host/attempt.h"

namespace paceline {

/// The steps that take one host through an attempt, in this order: probe(), provision(), launch() and, once its ranks
/// have gone, collectOutputs() and releaseDataCopy().
///
/// The steps run on the thread of the host's HostRunner. They block, and throw a Failure. The accessors are safe on any
/// thread.
class HostSetup {
public:
    /// `index` is the host's place in `cluster.hosts`.
    HostSetup(Attempt& attempt, int index, HostSpec spec) : attempt_(attempt), index_(index), spec_(std::move(spec)) {}

    /// Finds out about the host's machine, PyTorch and clock, and which of the project's modules are installed there.
    HostFacts probe(Agent& agent);
    /// Gives the host the packages, the code or the pretrained model, the data, the engine, and the weights to `start`
    /// from. Returns where they are. `start` is null for ranks that join a running attempt, as they get their weights
    /// from a peer.
    HostPlaces provision(Agent& agent, const StartingPoint* start);
    /// Loads the host's PyTorch with the run's variables, and tries the GPUs with these UUIDs.
    [[nodiscard]] TorchInspection inspectTorch(Agent& agent, const QStringList& gpus) const;
    /// Takes the host's part in a trial of NCCL. It fills in the request's interpreter and variables.
    TryNcclReply tryNccl(Agent& agent, TryNcclRequest request);
    /// Writes the host's launch file, and starts its process manager, which starts the ranks.
    LaunchRanksReply launch(Agent& agent, LaunchSpec launchSpec);
    /// Journals which files the user's code has written, and fetches them from an SSH host.
    void collectOutputs(Agent& agent, const std::function<void()>& onProgress);
    /// Frees the room that the run's own copy of the data takes on an SSH host.
    void releaseDataCopy(Agent& agent) const;

    /// Shows the user what is being done on the host. A repeat of the last activity is not journalled.
    void reportActivity(const Message& activity);
    /// Journals an incident about this host. Its kind is the code of `reason`.
    void reportIncident(const Message& reason) const;

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] const HostSpec& spec() const { return spec_; }
    /// The folder on the host that holds the `checkpoints` folder.
    [[nodiscard]] QString runFolder() const;
    /// The folder on the host that holds the launch file, the journals and the logs.
    [[nodiscard]] QString attemptFolder() const;
    [[nodiscard]] WorkPlaces workPlaces() const { return WorkPlaces::of(attempt_.run, spec_.isRemote()); }

private:
    [[nodiscard]] const WorkloadTraits& traits() const { return attempt_.settings().workloadTraits(); }
    void provideWeights(Agent& agent, HostPlaces& places, const StartingPoint& start);
    void sendListingOrder(Agent& agent, QString& path) const;

    // These are in host_setup_code.cpp.
    void provideRequirements(Agent& agent, HostPlaces& places);
    void providePretrainedModel(Agent& agent, HostPlaces& places);
    void provideCode(Agent& agent, HostPlaces& places);
    std::map<QString, QString> findProjectModules(Agent& agent);
    void reportUnforwardedVariables(Agent& agent);
    /// The run file's `env` for all hosts, and then the one for this host.
    [[nodiscard]] std::vector<Environment> variableLayers() const;
    /// The result has the values of the forwarded variables, so it must not be stored.
    [[nodiscard]] RunVariables variables() const;

    // These are in host_setup_data.cpp.
    void provideData(Agent& agent, HostPlaces& places);
    LocalFiles::Data describeData(Agent& agent, const QString& root, bool isCopied);
    bool checkDataIsUnchanged(const DataIdentity& identity);
    void settleDataOrder(Agent& agent, bool isDataUnchanged);

    Attempt& attempt_;
    const int index_;
    const HostSpec spec_;
    RuntimeFacts runtime_;          ///< It is set by probe().
    double clockOffsetSeconds_ = 0; ///< It is set by probe().
    std::string lastActivity_;
    OnActivity onActivity_ = [this](const Message& activity) { reportActivity(activity); };
};

} // namespace paceline
