#include "core/hosts/provisioning.h"

#include "core/base/file.h"
#include "core/support/files.h"
#include "core/support/settings_json.h"

#include <QFileInfo>
#include <QUuid>
#include <QtEndian>

#include <limits>

namespace paceline {
namespace {

constexpr size_t uploadBlockBytes = size_t{4} << 20U;
/// Two checkpoints are compared in chunks of this size.
constexpr size_t comparedChunkBytes = size_t{256} << 10U;
constexpr int clockRoundTrips = 8;

/// Returns false if this machine has no build with the same fingerprint, or if the host can't import it.
bool tryCopyingEngine(Agent& agent, const RuntimeFacts& runtime, const OnActivity& onActivity) {
    // The fingerprint comes from the host, so it must not be able to name another folder.
    const QString localEngine = dataFolder() + "/engines/" + QFileInfo(runtime.fingerprint).fileName() + "/_engine.so";
    if (!QFileInfo::exists(localEngine)) {
        return false;
    }
    onActivity(message("copying_engine", "Copying the engine"));
    const QString uploadFolder = "offers/" + QUuid::createUuid().toString(QUuid::Id128);
    putFile(agent, localEngine, uploadFolder + "/_engine.so");
    const AdoptEngineRequest request{.python = runtime.python, .uploadFolder = uploadFolder, .engine = runtime.engine};
    return agent.call(request).adopted;
}

/// What follows the header of a safetensors file. It is empty if the file is too short for its header.
std::string_view bytesAfterSafetensorsHeader(std::string_view file) {
    constexpr size_t lengthBytes = sizeof(quint64);
    if (file.size() <= lengthBytes) {
        return {};
    }
    const auto headerBytes = qFromLittleEndian<quint64>(file.data());
    return file.substr(lengthBytes + std::min<quint64>(headerBytes, file.size() - lengthBytes));
}

/// Writes a copy of a host's file from start to end. Each range is either fetched, or supplied by the caller.
class CheckpointDownload {
public:
    /// An offset beyond the end of any file, which JSON still holds exactly.
    static constexpr qint64 endOfFile = qint64{1} << 52U;

    CheckpointDownload(Agent& agent, QString hostPath, const std::filesystem::path& localPath,
                       const std::function<void()>& betweenBlocks)
        : agent_(agent), hostPath_(std::move(hostPath)), file_(localPath), betweenBlocks_(betweenBlocks) {}

    /// Fetches up to the offset `end`, or to the file's end. Returns false if the file has gone from the host.
    bool fetchUntil(qint64 end) {
        while (writtenBytes_ < end) {
            const qint64 length = std::min(end - writtenBytes_, blockBytes);
            const auto [reply, payload] =
                agent_.callWithPayload(GetFileRequest{.path = hostPath_, .offset = writtenBytes_, .length = length});
            betweenBlocks_();
            if (payload.isEmpty()) {
                return reply.present;
            }
            append(payload.toStdString());
            fetchedBytes_ += payload.size();
        }
        return true;
    }

    void append(std::string_view bytes) {
        file_.write(bytes);
        writtenBytes_ += std::ssize(bytes);
    }

    void commit() { file_.commit(); }
    [[nodiscard]] qint64 fetchedBytes() const { return fetchedBytes_; }

private:
    static constexpr qint64 blockBytes = 1 << 20;

    Agent& agent_;
    QString hostPath_;
    AtomicFile file_;
    const std::function<void()>& betweenBlocks_;
    qint64 writtenBytes_ = 0;
    qint64 fetchedBytes_ = 0;
};

} // namespace

Settings withoutHostSettings(const Settings& settings) {
    const Settings withoutHosts = withSetting(settings, "cluster.hosts", QJsonValue::Undefined);
    return withSetting(withoutHosts, "cluster.ssh_config", QJsonValue::Undefined);
}

MachineRequest machineRequestFor(const HostSpec& host, const Environment& envOfAllHosts) {
    const QString name = "CUDA_VISIBLE_DEVICES";
    const Environment& env = host.env.contains(name) ? host.env : envOfAllHosts;
    // A value such as $LOCAL_RANK belongs to a rank, and Paceline gives each rank its GPU anyway.
    const bool choosesGpus = env.contains(name) && !env.at(name).contains('$');
    return {.visibleDevices = choosesGpus ? std::optional(env.at(name)) : std::nullopt};
}

void provideEngine(Agent& agent, const RuntimeFacts& runtime, const OnActivity& onActivity) {
    if (runtime.engineBuilt || tryCopyingEngine(agent, runtime, onActivity)) {
        return;
    }
    const BuildEngineRequest request{
        .python = runtime.python, .pythonVersion = runtime.pythonVersion, .engine = runtime.engine};
    agent.call(request, [&](const AgentProgress& progress) {
        const int tenthsDone = progress.partsBuilt.value_or(0) * 10 / std::max(1, progress.partsInTotal.value_or(0));
        onActivity(message("building_engine", "Building the engine for PyTorch %1, once: %2%")
                       .arg(runtime.torch)
                       .arg(tenthsDone * 10));
    });
}

QString providePackages(Agent& agent, const PackagesRequest& request, const OnActivity& onActivity) {
    const auto reportProgress = [&](const AgentProgress& progress) {
        onActivity(message("installing", "Installing %1").arg(progress.installing));
    };
    return agent.call(request, reportProgress).folder;
}

void putFile(Agent& agent, const QString& localPath, const QString& hostPath, const OnActivity& onActivity) {
    const MappedFile file(toPath(localPath));
    const std::string_view bytes = file.bytes();
    const QFileInfo info(localPath);
    PutFileRequest request{.path = hostPath, .executable = info.isExecutable()};
    size_t offset = 0;
    do { // An empty file is sent as one empty block.
        if (onActivity) {
            const size_t quartersDone = offset * 4 / std::max<size_t>(1, bytes.size());
            onActivity(message("copying_file", "Copying %1: %2%").arg(info.fileName()).arg(quartersDone * 25));
        }
        const std::string_view block = bytes.substr(offset, uploadBlockBytes);
        request.offset = static_cast<int64_t>(offset);
        offset += block.size();
        if (offset == bytes.size()) {
            request.sha256 = sha256Of(bytes);
        }
        agent.callWithPayload(request, QByteArrayView(block).toByteArray());
    } while (offset < bytes.size());
}

std::optional<qint64> getCheckpoint(Agent& agent, const QString& hostPath, const std::filesystem::path& localPath,
                                    const std::filesystem::path& earlierCheckpoint,
                                    const std::function<void()>& betweenBlocks) {
    const HashChunksReply chunks = agent.call(HashChunksRequest{.path = hostPath, .chunkBytes = comparedChunkBytes});
    std::optional<MappedFile> earlierFile;
    std::string_view earlierData;
    if (std::filesystem::exists(earlierCheckpoint)) {
        earlierFile.emplace(earlierCheckpoint);
        earlierData = bytesAfterSafetensorsHeader(earlierFile->bytes());
    }
    CheckpointDownload download(agent, hostPath, localPath, betweenBlocks);
    size_t offset = 0;
    for (const QString& hash : chunks.hashes) {
        if (offset >= earlierData.size()) {
            break;
        }
        const std::string_view earlierChunk = earlierData.substr(offset, comparedChunkBytes);
        if (sha256Of(earlierChunk) == hash) {
            if (!download.fetchUntil(chunks.dataOffset + static_cast<qint64>(offset))) {
                return std::nullopt;
            }
            download.append(earlierChunk);
        }
        offset += comparedChunkBytes;
    }
    if (!download.fetchUntil(CheckpointDownload::endOfFile)) {
        return std::nullopt;
    }
    download.commit();
    return download.fetchedBytes();
}

ClockOffset measureClock(Agent& agent) {
    ClockOffset best{.seconds = 0, .error = std::numeric_limits<double>::infinity()};
    for (int trip = 0; trip < clockRoundTrips; ++trip) {
        const double sentAt = unixTime();
        const double hostTime = agent.call(ClockRequest{}).unixTime;
        // The host read its clock at some moment of the round trip, so the middle is off by at most half the trip.
        const double halfTrip = (unixTime() - sentAt) / 2;
        if (halfTrip < best.error) {
            best = {.seconds = hostTime - (sentAt + halfTrip), .error = halfTrip};
        }
    }
    return best;
}

double unixTime() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace paceline
