#include "core/hosts/outputs.h"

#include "core/base/file.h"
#include "core/support/files.h"

#include <QDateTime>
#include <QDirIterator>

namespace paceline {
namespace {

/// Each file counts as this much larger than it is, so that a limit on bytes also bounds the number of files.
constexpr qint64 outputFileOverheadBytes = 4096;
constexpr qsizetype maxNamedOutputs = 10;

/// A file that the ranks wrote on a host, and the place for its copy on this machine.
struct OutputFile {
    int attempt = 0; ///< The attempt of which the host kept this copy, or 0 for a file in the working folder.
    QString name;
    QString hostPath;
    QString localPath;
    qint64 bytes = 0;
    /// The local copy is given the same time, by which it is recognised later.
    qint64 modifiedMilliseconds = 0;

    [[nodiscard]] bool isInWorkingFolder() const { return attempt == 0; }

    [[nodiscard]] bool isFetched() const {
        const QFileInfo copy(localPath);
        return copy.isFile() && copy.size() == bytes && copy.lastModified().toMSecsSinceEpoch() == modifiedMilliseconds;
    }
};

/// Percent-encodes a host's name, which may be any text, to make it the name of one visible folder.
QString outputFolderOfHost(const QString& host) {
    QString name = host;
    name.replace('%', "%25").replace('/', "%2F");
    if (name.startsWith('.')) {
        name.replace(0, 1, "%2E");
    }
    return "outputs/" + name;
}

std::vector<ListedOutput> askHostForOutputs(Agent& agent, const WorkPlaces& places) {
    const ListOutputsRequest request{.work = places.work, .workRecord = places.record, .keptOutputs = places.kept};
    return agent.call(request).files;
}

std::vector<OutputFile> listOutputFiles(Agent& agent, const RunDirectory& run, const QString& host, bool remote) {
    const WorkPlaces places = WorkPlaces::of(run, remote);
    std::vector<OutputFile> files;
    for (const ListedOutput& listed : askHostForOutputs(agent, places)) {
        const int attempt = std::max(0, listed.attempt);
        const QString hostFolder = attempt > 0 ? QString("%1/%2/work").arg(places.kept).arg(attempt) : places.work;
        const QString localBase = attempt > 0 ? run.attempt(attempt) : run.path();
        files.push_back({.attempt = attempt,
                         .name = listed.name,
                         .hostPath = hostFolder + "/" + listed.name,
                         .localPath = localBase + "/" + outputFolderOfHost(host) + "/" + listed.name,
                         .bytes = std::max<qint64>(0, listed.bytes),
                         .modifiedMilliseconds = listed.modifiedMilliseconds});
    }
    return files;
}

/// Copies output files from a host. A file that has gone or changed since it was listed is skipped.
class OutputFetcher {
public:
    using Files = std::vector<const OutputFile*>;

    /// `onBytes` is told how many bytes each request has brought.
    OutputFetcher(Agent& agent, std::function<void(qint64)> onBytes) : agent_(agent), onBytes_(std::move(onBytes)) {}

    /// Small files share a request, so that a slow network doesn't cost a round trip for each.
    void fetch(const Files& files) {
        Files batch;
        qint64 batchBytes = 0;
        for (const OutputFile* file : files) {
            if (file->bytes > maxRequestBytes) {
                fetchLargeFile(*file);
                continue;
            }
            if (batchBytes + file->bytes > maxRequestBytes || batch.size() == maxRequestFiles) {
                fetchSmallFiles(batch);
                batch.clear();
                batchBytes = 0;
            }
            batch.push_back(file);
            batchBytes += file->bytes;
        }
        if (!batch.empty()) {
            fetchSmallFiles(batch);
        }
    }

private:
    static constexpr qint64 maxRequestBytes = 4 << 20;
    static constexpr size_t maxRequestFiles = 500;

    /// Some bytes of a file. It has no value if the file has gone, or is no longer the one that was listed.
    using Block = std::optional<QByteArray>;

    static qint64 blockLength(const OutputFile& file, qint64 offset) {
        return std::min(maxRequestBytes, file.bytes - offset);
    }

    /// Whether the bytes that were read belong to the file as it was listed.
    static bool matchesListing(const OutputBlock& block, const OutputFile& file, qint64 offset) {
        if (!block.readable || block.length != blockLength(file, offset)) {
            return false;
        }
        const bool isUnchanged =
            block.modifiedMilliseconds == file.modifiedMilliseconds && block.fileBytes == file.bytes;
        // A log that has grown since the listing is still copied correctly if a single read covers the listed size.
        const bool isStartOfGrownFile = offset == 0 && block.length == file.bytes && block.fileBytes > file.bytes;
        return isUnchanged || isStartOfGrownFile;
    }

    /// Reads one block of each file, from the same `offset`.
    std::vector<Block> readBlocks(const Files& files, qint64 offset) {
        ReadOutputsRequest request;
        for (const OutputFile* file : files) {
            request.ranges.push_back({.path = file->hostPath, .offset = offset, .length = blockLength(*file, offset)});
        }
        auto [reply, payload] = agent_.callWithPayload(request);
        reply.blocks.resize(files.size());
        std::vector<Block> blocks(files.size());
        qint64 payloadOffset = 0;
        for (size_t index = 0; index < files.size(); ++index) {
            OutputBlock& block = reply.blocks[index];
            block.length = std::clamp<qint64>(block.length, 0, payload.size() - payloadOffset);
            if (matchesListing(block, *files[index], offset)) {
                blocks[index] = payload.sliced(payloadOffset, block.length);
            }
            payloadOffset += block.length;
        }
        onBytes_(payloadOffset);
        return blocks;
    }

    /// Returns false if a file from an earlier fetch is in the way of the folder, or a folder is in the file's place.
    static bool makeParentFolder(const OutputFile& file) {
        return QDir().mkpath(QFileInfo(file.localPath).path()) && !QFileInfo(file.localPath).isDir();
    }

    static void copyModificationTime(const OutputFile& file) {
        QFile copy(file.localPath);
        if (copy.open(QIODevice::ReadOnly)) {
            copy.setFileTime(QDateTime::fromMSecsSinceEpoch(file.modifiedMilliseconds),
                             QFileDevice::FileModificationTime);
        }
    }

    void fetchSmallFiles(const Files& files) {
        const std::vector<Block> blocks = readBlocks(files, 0);
        for (size_t index = 0; index < files.size(); ++index) {
            const OutputFile& file = *files[index];
            const Block& content = blocks[index];
            if (content && makeParentFolder(file)) {
                writeAtomically(toPath(file.localPath), content->toStdString());
                copyModificationTime(file);
            }
        }
    }

    void fetchLargeFile(const OutputFile& file) {
        if (!makeParentFolder(file)) {
            return;
        }
        AtomicFile copy(toPath(file.localPath));
        for (qint64 offset = 0; offset < file.bytes; offset += maxRequestBytes) {
            const Block block = readBlocks({&file}, offset).front();
            if (!block) {
                return;
            }
            copy.write(block->toStdString());
        }
        copy.commit();
        copyModificationTime(file);
    }

    Agent& agent_;
    std::function<void(qint64)> onBytes_;
};

/// Counts the working folder's files that have been fetched, and all files that are left on the host.
HostOutputs summarizeOutputs(const QString& host, std::vector<OutputFile> files) {
    HostOutputs outputs{.folder = outputFolderOfHost(host)};
    std::ranges::stable_sort(files, std::greater(), &OutputFile::bytes);
    for (const OutputFile& file : files) {
        if (staysWithinFolder(file.name) && file.isFetched()) {
            if (file.isInWorkingFolder()) {
                ++outputs.files;
                outputs.bytes += file.bytes;
            }
            continue;
        }
        ++outputs.filesLeft;
        outputs.bytesLeft += file.bytes;
        if (outputs.largestLeft.size() < maxNamedOutputs) {
            const QString prefix = file.isInWorkingFolder() ? QString() : QString("attempts/%1/").arg(file.attempt);
            outputs.largestLeft << prefix + file.name;
        }
    }
    return outputs;
}

} // namespace

bool staysWithinFolder(const QString& name) {
    return std::ranges::none_of(name.split('/'), [](const QString& component) {
        return component.isEmpty() || component == "." || component == ".." || component.contains(QChar(0));
    });
}

WorkPlaces WorkPlaces::onSshHost(const QString& runId) {
    return {.work = "work/" + runId, .record = "names/" + runId + ".work.json", .kept = "kept/" + runId};
}

WorkPlaces WorkPlaces::of(const RunDirectory& run, bool remote) {
    if (remote) {
        return onSshHost(run.id());
    }
    return {.work = run.work(), .record = run.path() + "/work.json", .kept = run.path() + "/attempts"};
}

HostOutputs countLocalOutputs(Agent& agent, const RunDirectory& run) {
    HostOutputs outputs{.folder = "work"};
    for (const OutputFile& file : listOutputFiles(agent, run, {}, /*remote=*/false)) {
        if (file.isInWorkingFolder()) {
            ++outputs.files;
            outputs.bytes += file.bytes;
        }
    }
    return outputs;
}

HostOutputs fetchOutputs(Agent& agent, const RunDirectory& run, const QString& host, qint64 maxBytes,
                         const std::function<void(qint64, qint64)>& onProgress) {
    std::vector<OutputFile> files = listOutputFiles(agent, run, host, /*remote=*/true);
    // The working folder comes before the copies of earlier attempts, and small files come before large ones.
    std::ranges::sort(files, {},
                      [](const OutputFile& file) { return std::pair(!file.isInWorkingFolder(), file.bytes); });
    OutputFetcher::Files wanted;
    qint64 budgetBytes = maxBytes;
    qint64 totalBytes = 0;
    for (const OutputFile& file : files) {
        if (staysWithinFolder(file.name) && !file.isFetched() && file.bytes <= budgetBytes - outputFileOverheadBytes) {
            budgetBytes -= file.bytes + outputFileOverheadBytes;
            totalBytes += file.bytes;
            wanted.push_back(&file);
        }
    }
    qint64 doneBytes = 0;
    OutputFetcher fetcher(agent, [&](qint64 bytes) {
        doneBytes += bytes;
        onProgress(doneBytes, totalBytes);
    });
    fetcher.fetch(wanted);
    return summarizeOutputs(host, std::move(files));
}

QStringList findUnfetchedOutputs(Agent& agent, const RunDirectory& run, const QStringList& hostNames,
                                 const QString& entry) {
    QMap<QString, bool> isFetchedByHostPath;
    for (const QString& host : hostNames) {
        for (const OutputFile& file : listOutputFiles(agent, run, host, /*remote=*/true)) {
            if (file.hostPath.startsWith(entry + "/")) {
                isFetchedByHostPath[file.hostPath] |= file.isFetched();
            }
        }
    }
    return isFetchedByHostPath.keys(false);
}

bool hasOutputs(Agent& agent, const QString& runId) {
    return !askHostForOutputs(agent, WorkPlaces::onSshHost(runId)).empty();
}

void archiveFetchedOutputs(const RunDirectory& run, int attempt) {
    QDirIterator files(run.outputs(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
    while (files.hasNext()) {
        const QString path = files.next();
        linkOrCopy(path, run.attempt(attempt) + path.mid(run.path().size()));
    }
}

} // namespace paceline
