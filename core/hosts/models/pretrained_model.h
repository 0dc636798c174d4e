#pragma once

// Gives each host of a fine-tune the files of its pretrained model.
//
// A model in a folder is sent from this machine. Of a model on the hub, one commit is settled for the whole run. A host
// then gets that commit from the first of these that has it: the hub, its own cache, and this machine.

#include "core/hosts/folders.h"

#include <mutex>

namespace paceline {

/// The pretrained model of one attempt or export. The threads of all hosts share it. Its calls block, and throw a
/// Failure.
class PretrainedModel {
public:
    struct Options {
        QString commit = {}; ///< The commit that the run has settled on earlier, if any.
        /// Lets this machine install what it needs to download the model for a host.
        bool installsPackages = false;
        /// It is called at most once. `warning` is set if the hub gave no commit, so that a cached one was taken.
        std::function<void(const QString& commit, const std::optional<Message>& warning)> onSettled = {};
    };

    /// A host that is to load the model.
    struct Destination {
        Agent& agent;
        bool isRemote = false;
        Interpreter interpreter = {};
        OnActivity onActivity = {};
    };

    /// `settings` and `access` must outlive this object.
    PretrainedModel(const Settings& settings, const Access& access, Options options);

    /// Sets `modelFolder` and `modelRevision` of `places`.
    void provide(const Destination& host, HostPlaces& places);

private:
    class Sources;

    /// The model's files on this machine.
    struct LocalCopy {
        QString folder = {};
        FolderTree tree = {};
    };

    QString provideFromFolder(const Destination& host);
    QString settleCommit(Sources& sources);
    QString provideFromHub(const Destination& host, Sources& sources, const QString& commit);
    /// The first call's `find` returns the files on this machine. Later calls send the same.
    QString send(const Destination& host, const std::function<ModelFiles()>& find);

    const Settings& settings_;
    const Access& access_;
    const Options options_;
    std::mutex commitMutex_;
    QString commit_; ///< The one that this object has settled.
    std::mutex localCopyMutex_;
    std::optional<LocalCopy> localCopy_;
};

} // namespace paceline
