#include "core/hosts/outputs.h"

#include "core/support/files.h"

#include <QDirIterator>

namespace paceline {
namespace {

constexpr qint64 outputRequestBytes = 4 << 20;
constexpr size_t mostFilesInRequest = 500;
/// What a file counts for beside its bytes, so that a limit also bounds the number of files.
constexpr qint64 bytesPerOutputFile = 4096;
constexpr qsizetype mostNamedOutputs = 10;

struct OutputFile {
    int attempt = 0; ///< Of a copy that the host kept; 0 for a file in the working folder.
    QString name;
    QString source;
    QString target;
    qint64 bytes = 0;
    qint64 modified = 0; ///< In milliseconds. The copy here gets the same time, by which it is known again.

    [[nodiscard]] bool isHere() const {
        const QFileInfo copy(target);
        return copy.isFile() && copy.size() == bytes && copy.lastModified().toMSecsSinceEpoch() == modified;
    }
    [[nodiscard]] bool staysInItsFolder() const {
        return std::ranges::none_of(name.split('/'), [](const QString& part) {
            return part.isEmpty() || part == "." || part == ".." || part.contains(QChar(0));
        });
    }
};

/// A host's name may be any text.
QString outputFolderOf(const QString& host) {
    QString name = host;
    name.replace('%', "%25").replace('/', "%2F");
    return "outputs/" + (name.startsWith('.') ? "%2E" + name.mid(1) : name);
}

std::vector<OutputFile> listOutputs(Agent& agent, const RunDirectory& run, const QString& host, bool remote) {
    const WorkPlaces places = WorkPlaces::of(run, remote);
    std::vector<OutputFile> files;
    for (const QJsonValue entry : agent.call("outputs", places.toJson()).fields["files"].toArray()) {
        const int attempt = std::max(0, entry["attempt"].toInt());
        const QString name = entry["name"].toString();
        const QString there = attempt > 0 ? QString("%1/%2/work").arg(places.kept).arg(attempt) : places.work;
        const QString here = (attempt > 0 ? run.attempt(attempt) : run.path()) + "/" + outputFolderOf(host);
        files.push_back({attempt, name, there + "/" + name, here + "/" + name,
                         std::max<qint64>(0, entry["bytes"].toInteger()), entry["modified"].toInteger()});
    }
    return files;
}

class OutputFetcher {
public:
    OutputFetcher(Agent& agent, std::function<void(qint64)> onBytes) : agent_(agent), onBytes_(std::move(onBytes)) {}

    /// Small files share a request, so that a slow link doesn't cost a round trip for each.
    void fetch(const std::vector<OutputFile*>& files) {
        std::vector<OutputFile*> batch;
        qint64 bytes = 0;
        for (OutputFile* file : files) {
            if (file->bytes > outputRequestBytes) {
                fetchLarge(*file);
                continue;
            }
            if (bytes + file->bytes > outputRequestBytes || batch.size() == mostFilesInRequest) {
                fetchSmall(std::exchange(batch, {}));
                bytes = 0;
            }
            batch.push_back(file);
            bytes += file->bytes;
        }
        fetchSmall(batch);
    }

private:
    /// It is empty if the file has gone, or is no longer the one that was listed.
    using LayerOp = std::optional<QByteArray>;

    std::vector<LayerOp> read(const std::vector<OutputFile*>& files, qint64 offset) {
        QJsonArray wanted;
        for (const OutputFile* file : files) {
            wanted << QJsonArray{file->source, offset, std::min(outputRequestBytes, file->bytes - offset)};
        }
        const Agent::Reply reply = agent_.call("read_outputs", {{"pieces", wanted}});
        std::vector<LayerOp> pieces;
        qint64 start = 0;
        for (const OutputFile* file : files) {
            const QJsonValue found = reply.fields["pieces"][std::ssize(pieces)];
            const qint64 length = std::clamp<qint64>(found["length"].toInteger(), 0, reply.payload.size() - start);
            const bool same =
                found["modified"].toInteger(-1) == file->modified && found["bytes"].toInteger() == file->bytes;
            const bool whole = length == std::min(outputRequestBytes, file->bytes - offset);
            // One read of a log that has grown since is still a good copy of how it was.
            const bool counts =
                whole && found.isObject() &&
                (same || (offset == 0 && length == file->bytes && found["bytes"].toInteger() > file->bytes));
            pieces.push_back(counts ? LayerOp(reply.payload.sliced(start, length)) : std::nullopt);
            start += length;
        }
        onBytes_(start);
        return pieces;
    }

    /// False where a file of an earlier fetch stands in the way of a folder, or the other way round.
    static bool makeRoom(const OutputFile& file) {
        return QDir().mkpath(QFileInfo(file.target).path()) && !QFileInfo(file.target).isDir();
    }

    static void stamp(const OutputFile& file) {
        QFile copy(file.target);
        if (copy.open(QIODevice::ReadOnly)) {
            copy.setFileTime(QDateTime::fromMSecsSinceEpoch(file.modified), QFileDevice::FileModificationTime);
        }
    }

    void fetchSmall(const std::vector<OutputFile*>& files) {
        const std::vector<LayerOp> pieces = files.empty() ? std::vector<LayerOp>() : read(files, 0);
        for (size_t index = 0; index < files.size(); ++index) {
            if (const LayerOp& piece = pieces[index]; piece && makeRoom(*files[index])) {
                writeAtomically(toPath(files[index]->target), piece->toStdString());
                stamp(*files[index]);
            }
        }
    }

    void fetchLarge(OutputFile& file) {
        if (!makeRoom(file)) {
            return;
        }
        AtomicFile copy(toPath(file.target));
        for (qint64 offset = 0; offset < file.bytes; offset += outputRequestBytes) {
            const LayerOp piece = read({&file}, offset).front();
            if (!piece) {
                return;
            }
            copy.write(piece->toStdString());
        }
        copy.commit();
        stamp(file);
    }

    Agent& agent_;
    std::function<void(qint64)> onBytes_;
};

} // namespace

WorkPlaces WorkPlaces::onSshHost(const QString& runId) {
    return {"work/" + runId, "names/" + runId + ".work.json", "kept/" + runId};
}

WorkPlaces WorkPlaces::of(const RunDirectory& run, bool remote) {
    if (remote) {
        return onSshHost(run.id());
    }
    return {run.work(), run.path() + "/work.json", run.path() + "/attempts"};
}

HostOutputs countLocalOutputs(Agent& agent, const RunDirectory& run) {
    HostOutputs outputs{"work"};
    for (const OutputFile& file : listOutputs(agent, run, {}, false)) {
        if (file.attempt == 0) {
            ++outputs.files;
            outputs.bytes += file.bytes;
        }
    }
    return outputs;
}

HostOutputs fetchOutputs(Agent& agent, const RunDirectory& run, const QString& host, qint64 mostBytes,
                         const std::function<void(qint64, qint64)>& onProgress) {
    std::vector<OutputFile> files = listOutputs(agent, run, host, true);
    std::ranges::sort(files, {}, [](const OutputFile& file) { return std::pair(file.attempt > 0, file.bytes); });
    std::vector<OutputFile*> wanted;
    qint64 total = 0;
    for (OutputFile& file : files) {
        if (file.staysInItsFolder() && !file.isHere() && file.bytes <= mostBytes - bytesPerOutputFile) {
            mostBytes -= file.bytes + bytesPerOutputFile;
            total += file.bytes;
            wanted.push_back(&file);
        }
    }
    qint64 done = 0;
    OutputFetcher(agent, [&](qint64 bytes) { onProgress(done += bytes, total); }).fetch(wanted);

    HostOutputs outputs{outputFolderOf(host)};
    std::ranges::stable_sort(files, std::greater(), &OutputFile::bytes);
    for (const OutputFile& file : files) {
        if (file.staysInItsFolder() && file.isHere()) {
            outputs.files += file.attempt == 0 ? 1 : 0;
            outputs.bytes += file.attempt == 0 ? file.bytes : 0;
            continue;
        }
        ++outputs.filesLeft;
        outputs.bytesLeft += file.bytes;
        if (outputs.largestLeft.size() < mostNamedOutputs) {
            outputs.largestLeft << (file.attempt > 0 ? QString("attempts/%1/").arg(file.attempt) : "") + file.name;
        }
    }
    return outputs;
}

QStringList unfetchedOutputs(Agent& agent, const RunDirectory& run, const QStringList& hosts, const QString& entry) {
    QMap<QString, bool> fetched; // By the file's path on the host.
    for (const QString& host : hosts) {
        for (const OutputFile& file : listOutputs(agent, run, host, true)) {
            if (file.source.startsWith(entry + "/")) {
                fetched[file.source] = fetched.value(file.source) || file.isHere();
            }
        }
    }
    return fetched.keys(false);
}

bool hasOutputs(Agent& agent, const QString& runId) {
    return !agent.call("outputs", WorkPlaces::onSshHost(runId).toJson()).fields["files"].toArray().isEmpty();
}

void keepFetchedOutputs(const RunDirectory& run, int attempt) {
    for (QDirIterator file(run.outputs(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); file.hasNext();) {
        const QString path = file.next();
        linkOrCopy(path, run.attempt(attempt) + path.mid(run.path().size()));
    }
}

} // namespace paceline
