#include "core/hosts/models/pretrained_model.h"

#include "core/hosts/models/hub_client.h"
#include "core/hosts/models/this_machine.h"
#include "core/hosts/requirements.h"

namespace paceline {

/// The two machines that can get the model for one host: the host itself and, if that is an SSH host, this machine.
class PretrainedModel::Sources {
public:
    Sources(const PretrainedModel& model, const Destination& host)
        : model_(model), host_(host), onHost_(host.agent, host.interpreter, host.isRemote, host.onActivity) {}

    HubClient& onHost() { return onHost_; }

    /// Calls `ask` for this machine. Returns nothing if that is the host itself, or lacks the packages to ask with.
    std::optional<ModelFiles> askThisMachine(std::optional<ModelFiles> (HubClient::*ask)(const ModelQuery&),
                                             const ModelQuery& query) {
        if (host_.isRemote && !localAgent_) {
            prepareThisMachine();
        }
        return onThisMachine_ ? std::invoke(ask, *onThisMachine_, query) : std::nullopt;
    }

    /// Explains why neither machine has got the model. An answer of the hub says more than its silence does.
    [[nodiscard]] Failure failure() const {
        if (onThisMachine_ && !onThisMachine_->foundNoHub()) {
            return Failure(onThisMachine_->refusal());
        }
        if (!host_.isRemote || !onHost_.foundNoHub()) {
            return Failure(onHost_.refusal());
        }
        if (onThisMachine_) {
            return Failure(message("hub_unreachable", "It can't download the model, and neither can this machine. %1")
                               .arg(onThisMachine_->refusal()));
        }
        return Failure(message("packages_missing", "It can't reach the Hugging Face Hub, so this machine has to "
                                                   "download the model for it. %1")
                           .arg(missingPackages_));
    }

private:
    void prepareThisMachine() {
        Agent& agent = localAgent_.emplace(thisMachineIn(model_.settings_), model_.access_);
        try {
            const Interpreter interpreter = provideLocalInterpreter(agent, model_.settings_, downloadRequirements(),
                                                                    model_.options_.installsPackages, host_.onActivity);
            const auto onActivity = [this](const Message& activity) {
                host_.onActivity(message("on_this_machine", "On this machine: %1").arg(activity));
            };
            onThisMachine_.emplace(agent, interpreter, /*isRemote=*/false, onActivity);
        } catch (const Failure& failure) {
            if (failure.reason().code != "packages_missing") {
                throw;
            }
            missingPackages_ = failure.reason();
        }
    }

    const PretrainedModel& model_;
    const Destination& host_;
    HubClient onHost_;
    std::optional<Agent> localAgent_;
    std::optional<HubClient> onThisMachine_;
    Message missingPackages_;
};

PretrainedModel::PretrainedModel(const Settings& settings, const Access& access, Options options)
    : settings_(settings), access_(access), options_(std::move(options)) {}

void PretrainedModel::provide(const Destination& host, HostPlaces& places) {
    if (settings_.workload.fineTune.isModelInFolder()) {
        places.modelFolder = provideFromFolder(host);
        return;
    }
    Sources sources(*this, host);
    places.modelRevision = settleCommit(sources);
    places.modelFolder = provideFromHub(host, sources, places.modelRevision);
}

QString PretrainedModel::provideFromFolder(const Destination& host) {
    const ListModelRequest request{.query = modelQueryOf(settings_.workload.fineTune, ModelPart::Weights)};
    if (!host.isRemote) {
        return host.agent.call(request).folder;
    }
    return send(host, [&] { return Agent(HostSpec(), access_).call(request); });
}

/// A cache may be out of date, so it decides only if no machine gets the commit from the hub. This machine's cache
/// comes first, because its files can be sent to every host.
QString PretrainedModel::settleCommit(Sources& sources) {
    if (!options_.commit.isEmpty()) {
        return options_.commit;
    }
    const ModelQuery config = modelQueryOf(settings_.workload.fineTune, ModelPart::Config);
    const ModelQuery whole = modelQueryOf(settings_.workload.fineTune, ModelPart::Weights);
    // Every host asks, though only the first answer counts. Each cache then knows which commit the revision means, and
    // can serve a later run without the hub.
    std::optional<ModelFiles> found = sources.onHost().download(config);
    const std::lock_guard lock(commitMutex_);
    if (!commit_.isEmpty()) {
        return commit_;
    }
    if (!found) {
        found = sources.askThisMachine(&HubClient::download, config);
    }
    const bool isFromCache = !found;
    if (!found) {
        found = sources.askThisMachine(&HubClient::findInCache, whole);
    }
    if (!found) {
        found = sources.onHost().findInCache(whole);
    }
    if (!found) {
        throw sources.failure();
    }
    commit_ = found->commit;
    if (options_.onSettled) {
        const Message warning =
            message("model_from_cache", "The Hugging Face Hub didn't supply %1, so the run uses the "
                                        "copy that was downloaded earlier. It may not be the newest.")
                .arg(whole.model);
        options_.onSettled(commit_, isFromCache ? std::optional(warning) : std::nullopt);
    }
    return commit_;
}

QString PretrainedModel::provideFromHub(const Destination& host, Sources& sources, const QString& commit) {
    ModelQuery query = modelQueryOf(settings_.workload.fineTune, ModelPart::Weights);
    query.revision = commit;
    if (const std::optional<ModelFiles> files = sources.onHost().downloadOrFindInCache(query)) {
        return files->folder;
    }
    if (!host.isRemote) {
        throw sources.failure();
    }
    return send(host, [&] {
        if (options_.commit.isEmpty()) { // As in settleCommit(), this lets the cache learn the revision's commit.
            sources.askThisMachine(&HubClient::download, modelQueryOf(settings_.workload.fineTune, ModelPart::Config));
        }
        const std::optional<ModelFiles> files = sources.askThisMachine(&HubClient::downloadOrFindInCache, query);
        if (!files) {
            throw sources.failure();
        }
        return *files;
    });
}

QString PretrainedModel::send(const Destination& host, const std::function<ModelFiles()>& find) {
    std::unique_lock lock(localCopyMutex_);
    if (!localCopy_) {
        const ModelFiles files = find();
        host.onActivity(message("hashing_model", "Checking the model's files"));
        Agent localAgent(HostSpec(), access_);
        localCopy_ = {.folder = files.folder, .tree = FolderTree::ofFiles(localAgent, files.folder, files.names)};
    }
    const LocalCopy copy = *localCopy_;
    lock.unlock();
    return provideFolder(host.agent, copy.folder, copy.tree, "models", host.onActivity);
}

} // namespace paceline
