#include "core/supervisor/host/mirror.h"

#include "core/artifact/checkpoint_file.h"
#include "core/base/file.h"
#include "core/data/formats/checkpoint_format.h"
#include "core/hosts/provisioning.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QHash>

#include <algorithm>
#include <fcntl.h>
#include <set>

namespace paceline {
namespace {

/// The agent limits what one poll carries of each file. A reply that is smaller than this has not met that limit.
constexpr qsizetype largePollReplyBytes = 1 << 20;

/// Fetches the files of frozen weights that the run directory lacks. A host writes each before the checkpoints that
/// refer to it, and it must arrive before them too.
void mirrorFrozenWeights(Agent& agent, const HostCheckpoints& onHost, const QString& folder,
                         const std::function<void()>& betweenBlocks) {
    for (const QString& name : onHost.names) {
        if (isFrozenFileName(name.toStdString()) && !QFileInfo::exists(folder + "/" + name)) {
            std::filesystem::create_directories(toPath(folder));
            getCheckpoint(agent, onHost.folder + "/" + name, toPath(folder + "/" + name), {}, betweenBlocks);
        }
    }
}

} // namespace

std::map<QString, int64_t> mirroredSizes(const QString& folder, const QStringList& names) {
    std::map<QString, int64_t> sizes;
    for (const QString& name : names) {
        sizes[name] = QFileInfo(folder + "/" + name).size();
    }
    return sizes;
}

bool appendMirrored(const QString& folder, const QStringList& names, const WithPayload<PollReply>& polled) {
    QHash<QString, QByteArray> blocks;
    qsizetype offset = 0;
    for (const AppendedBytes& appended : polled.reply.appended) {
        const qsizetype length = std::clamp<qint64>(appended.length, 0, polled.payload.size() - offset);
        blocks[appended.name] = polled.payload.sliced(offset, length);
        offset += length;
    }
    for (const QString& name : names) {
        if (blocks.contains(name)) {
            const std::filesystem::path path = toPath(folder + "/" + name);
            FileDescriptor::open(path, O_WRONLY | O_CREAT | O_APPEND).write(blocks[name].toStdString(), path);
        }
    }
    return offset >= largePollReplyBytes;
}

void mirrorCheckpoints(Agent& agent, const HostCheckpoints& onHost, const QString& folder, qint64 keepCount,
                       SupervisorJournal& log, const std::function<void()>& betweenBlocks) {
    mirrorFrozenWeights(agent, onHost, folder, betweenBlocks);
    const std::filesystem::path localFolder = toPath(folder);
    const auto fetch = [&](int64_t step) {
        const QString name = QString::fromStdString(checkpointName(step));
        std::filesystem::create_directories(localFolder);
        removeUnfinishedCheckpoints(localFolder);
        // Chunks that the newest local checkpoint has too, such as those of frozen layers, are not sent again.
        const auto known = listCheckpoints(localFolder);
        const std::filesystem::path newest = known.empty() ? "" : known.rbegin()->second;
        const std::optional<qint64> fetchedBytes =
            getCheckpoint(agent, onHost.folder + "/" + name, toPath(folder + "/" + name), newest, betweenBlocks);
        if (fetchedBytes) {
            log.add(CheckpointFetchedEvent{.step = step, .bytes = *fetchedBytes});
        }
    };

    const auto present = listCheckpoints(localFolder);
    std::set<int64_t> newerSteps;
    for (const QString& name : onHost.names) {
        const std::optional<int64_t> step = checkpointStep(name.toStdString());
        if (step && (present.empty() || *step > present.rbegin()->first)) {
            newerSteps.insert(*step);
        }
    }
    // The best checkpoint is fetched and marked first, so that pruning never finds it unmarked. Until it has arrived,
    // the mark stays on the best one before it.
    if (onHost.bestStep > readBestStep(localFolder).value_or(-1)) {
        if (!present.contains(onHost.bestStep)) {
            fetch(onHost.bestStep);
            newerSteps.erase(onHost.bestStep);
        }
        if (listCheckpoints(localFolder).contains(onHost.bestStep)) {
            markBest(localFolder, onHost.bestStep);
            pruneCheckpoints(localFolder, keepCount, onHost.bestStep);
        }
    }
    for (const int64_t step : newerSteps) {
        fetch(step);
        pruneCheckpoints(localFolder, keepCount, readBestStep(localFolder));
    }
}

void repairMirroredFiles(Agent& agent, const QString& hostFolder, const QString& localFolder,
                         const QStringList& names) {
    const bool isRemote = hostFolder != localFolder;
    std::map<QString, ListedFile> hostFiles;
    if (isRemote) {
        hostFiles = agent.call(ListFilesRequest{.root = hostFolder, .mayBeMissing = true}).files;
    }
    for (const QString& name : names) {
        const QString localPath = localFolder + "/" + name;
        if (!QFileInfo::exists(localPath)) {
            continue;
        }
        if (name.endsWith(".journal")) {
            const JournalAppender appender(toPath(localPath)); // Opening a journal cuts off an incomplete frame.
        }
        // A file that the host lacks counts as empty.
        if (isRemote && QFileInfo(localPath).size() != hostFiles[name].bytes) {
            putFile(agent, localPath, hostFolder + "/" + name);
        }
    }
}

} // namespace paceline
