#include "core/hosts/folders.h"

#include "core/base/file.h"
#include "core/data/dataset/data_files.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>

#include <set>
#include <unistd.h>

namespace paceline {
namespace {

/// Opening a file takes about as long as reading this many bytes.
constexpr qint64 fileOpeningCostBytes = 16 << 10;

/// Turns a name that the agent has listed back into the file's real bytes. Python represents a byte that isn't valid
/// UTF-8 as a lone surrogate (its "surrogateescape"), and the surrogate's low byte is the original one.
std::filesystem::path pathOfListedName(const QString& name) {
    std::string bytes;
    qsizetype start = 0;
    for (qsizetype index = 0; index < name.size(); ++index) {
        const bool followsHighSurrogate = index > 0 && name[index - 1].isHighSurrogate();
        if (name[index].isLowSurrogate() && !followsHighSurrogate) {
            bytes += name.sliced(start, index - start).toStdString();
            bytes += static_cast<char>(name[index].cell());
            start = index + 1;
        }
    }
    return bytes + name.sliced(start).toStdString();
}

qint64 sizeOfListedFile(const QString& name) {
    return static_cast<qint64>(std::filesystem::file_size(pathOfListedName(name)));
}

Manifest hashFilesOnHost(Agent& agent, const HashFilesRequest& request) {
    const QStringList hashes = agent.call(request).hashes;
    Manifest manifest;
    for (qsizetype index = 0; index < request.names.size(); ++index) {
        manifest[request.names[index]] = hashes.value(index);
    }
    return manifest;
}

void keepFilesOfFormat(std::map<QString, ListedFile>& files, DataFormat format, const QString& root) {
    std::set<std::string> names;
    for (const auto& [name, file] : files) {
        names.insert(name.toStdString());
    }
    const std::set<std::string> used = chooseDataFiles(format, names, root.toStdString()).all();
    std::erase_if(files, [&](const auto& entry) { return !used.contains(entry.first.toStdString()); });
}

/// A hash of all that a folder holds, which is its name on hosts. A run's own copy of its data is found by this name,
/// so the hashed text must stay the same from release to release.
QString folderContentKey(const BlobFolder& folder, const FolderSkeleton& skeleton) {
    QJsonObject files;
    for (const BlobFile& file : folder.files) {
        files[file.name] = QJsonArray{file.blob, qint64{file.bytes}};
    }
    QJsonArray symlinks;
    for (const Symlink& symlink : skeleton.symlinks) {
        symlinks.append(QJsonArray{symlink.name, spellingOf(symlink.kind), symlink.target});
    }
    const QJsonObject layout{{"folders", QJsonArray::fromStringList(skeleton.folders)},
                             {"empty_files", QJsonArray::fromStringList(skeleton.emptyFiles)},
                             {"links", symlinks}};
    const QJsonObject content{{"top", folder.top}, {"files", files}, {"layout", layout}};
    constexpr qsizetype keyHexDigits = 24;
    return sha256Of(QJsonDocument(content).toJson(QJsonDocument::Compact).toStdString()).left(keyHexDigits);
}

/// Sends the blobs that a host lacks. Small files share a request, so that a slow network doesn't cost a round trip
/// for each.
class BlobUploader {
public:
    BlobUploader(Agent& agent, const OnActivity& onActivity) : agent_(agent), onActivity_(onActivity) {}

    /// Plans to send the file at `path`, except for its first `offset` bytes, which the host has already.
    void add(const QString& blob, const QString& path, qint64 offset) {
        const qint64 size = sizeOfListedFile(path);
        const qint64 start = std::clamp<qint64>(offset, 0, size);
        uploads_.push_back({.blob = blob, .path = path, .offset = start});
        totalBytes_ += size - start;
    }

    void sendAll() {
        for (const Upload& upload : uploads_) {
            sendFile(upload);
        }
        if (!request_.blocks.empty()) {
            flush();
        }
    }

private:
    static constexpr qint64 maxRequestBytes = 2 << 20;
    static constexpr size_t maxRequestBlocks = 500;

    struct Upload {
        QString blob;
        QString path;
        qint64 offset = 0;
    };

    void sendFile(const Upload& upload) {
        const MappedFile file(pathOfListedName(upload.path));
        const auto size = static_cast<qint64>(file.bytes().size());
        qint64 offset = std::min(upload.offset, size);
        // Even a file with no bytes left to send needs one block, which makes the agent complete its blob.
        do {
            const qint64 length = std::min(size - offset, maxRequestBytes - payload_.size());
            request_.blocks.push_back({.blob = upload.blob, .offset = offset, .length = length, .blobBytes = size});
            payload_.append(file.bytes().data() + offset, length);
            offset += length;
            if (payload_.size() == maxRequestBytes || request_.blocks.size() == maxRequestBlocks) {
                flush();
            }
        } while (offset < size);
    }

    void flush() {
        reportProgress();
        agent_.callWithPayload(request_, payload_);
        sentBytes_ += payload_.size();
        request_.blocks.clear();
        payload_.clear();
    }

    void reportProgress() const {
        const qint64 tenthsDone = sentBytes_ * 10 / std::max<qint64>(1, totalBytes_);
        Message activity = uploads_.size() == 1 ? message("copying_file", "Copying %4, %2: %3%")
                                                : message("copying_file", "Copying %1 files, %2: %3%");
        onActivity_(std::move(activity)
                        .arg(uploads_.size())
                        .arg(bytesText(static_cast<double>(totalBytes_)))
                        .arg(tenthsDone * 10)
                        .arg(QFileInfo(uploads_.front().path).fileName()));
    }

    Agent& agent_;
    const OnActivity& onActivity_;
    std::vector<Upload> uploads_;
    qint64 totalBytes_ = 0;
    qint64 sentBytes_ = 0;
    StoreBlobsRequest request_; ///< The blocks that have been gathered for the next request.
    QByteArray payload_;
};

} // namespace

QString manifestHash(const Manifest& manifest) {
    const auto rootFile = manifest.find(QString());
    if (rootFile != manifest.end()) {
        return rootFile.value();
    }
    QString lines;
    for (const auto& [name, hash] : manifest.asKeyValueRange()) {
        lines += hash + "  " + name + "\n";
    }
    return sha256Of(lines.toStdString());
}

DataListing DataListing::of(Agent& agent, const QString& root, std::optional<DataFormat> format) {
    std::map<QString, ListedFile> files = agent.call(ListFilesRequest{.root = root}).files;
    const bool rootIsFile = files.contains(QString());
    if (format && !rootIsFile) {
        keepFilesOfFormat(files, *format, root);
    }
    DataListing listing{.root = root};
    QString sizeLines;
    QString timeLines;
    for (const auto& [name, file] : files) {
        listing.sizes[name] = file.bytes;
        sizeLines += QString::number(file.bytes) + " " + name + "\n";
        timeLines += QString::number(file.modifiedMicroseconds) + " " + name + "\n";
    }
    listing.sizesHash = sha256Of(sizeLines.toStdString());
    listing.timesHash = sha256Of(timeLines.toStdString());
    return listing;
}

Manifest DataListing::manifest(Agent& agent, qint64 maxBytes) const {
    qint64 costBytes = 0;
    for (const qint64 size : sizes) {
        costBytes += size + fileOpeningCostBytes;
    }
    if (costBytes > maxBytes) {
        return {};
    }
    return hashFilesOnHost(agent, {.root = root, .names = sizes.keys()});
}

FolderTree FolderTree::scanLocalFolder(const QString& folder) {
    FolderTree tree;
    QDirIterator entries(folder, QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot | QDir::Hidden,
                         QDirIterator::Subdirectories);
    while (entries.hasNext()) {
        const QString path = entries.next();
        const QString name = path.mid(folder.size() + 1);
        if (entries.fileInfo().isDir()) {
            tree.skeleton.folders << name;
        } else {
            tree.files[name] = sha256Of(MappedFile(toPath(path)).bytes());
        }
    }
    return tree;
}

FolderTree FolderTree::ofFiles(Agent& agent, const QString& root, const QStringList& names) {
    return {.files = hashFilesOnHost(agent, {.root = root, .names = names, .cacheSuffix = "-chosen"})};
}

FolderTree FolderTree::scanDataFolder(Agent& agent, const QString& root, const Manifest& knownHashes) {
    const DescribeTreeReply described = agent.call(DescribeTreeRequest{.root = root});
    FolderTree tree{.skeleton = described.skeleton};
    QStringList unhashed;
    for (const QString& name : described.files) {
        if (knownHashes.contains(name)) {
            tree.files[name] = knownHashes[name];
        } else {
            unhashed << name;
        }
    }
    tree.files.insert(hashFilesOnHost(agent, {.root = root, .names = unhashed, .cacheSuffix = "-hidden"}));
    const bool rootIsFile = tree.files.contains(QString());
    if (!rootIsFile) {
        tree.top = QFileInfo(root).fileName();
    }
    return tree;
}

QByteArray fetchListingOrder(Agent& agent, const QString& root) {
    return agent.callWithPayload(ListingOrderRequest{.root = root}).payload;
}

QString provideFolder(Agent& agent, const QString& root, const FolderTree& tree, const QString& area,
                      const OnActivity& onActivity) {
    const QString rootName = QFileInfo(root).fileName();
    BlobFolder folder{.top = tree.top};
    QMap<QString, QString> pathsByBlob;
    for (const auto& [name, hash] : tree.files.asKeyValueRange()) {
        const QString path = name.isEmpty() ? root : root + "/" + name;
        const bool isExecutable = ::access(pathOfListedName(path).c_str(), X_OK) == 0;
        const QString blob = isExecutable ? hash + "x" : hash;
        folder.files.push_back(
            {.name = name.isEmpty() ? rootName : name, .blob = blob, .bytes = sizeOfListedFile(path)});
        pathsByBlob[blob] = path;
    }
    FolderSkeleton skeleton = tree.skeleton;
    skeleton.folders.sort();
    skeleton.emptyFiles.sort();
    folder.path = area + "/" + folderContentKey(folder, skeleton);

    const MissingBlobsReply missing = agent.call(MissingBlobsRequest{.folder = folder});
    if (!missing.isAssembled) {
        BlobUploader uploader(agent, onActivity);
        for (const auto& [blob, offset] : missing.offsets) {
            if (pathsByBlob.contains(blob)) {
                uploader.add(blob, pathsByBlob[blob], offset);
            }
        }
        uploader.sendAll();
        agent.call(AssembleFolderRequest{.folder = folder, .skeleton = skeleton});
    }
    const bool rootIsFile = tree.files.contains(QString());
    const QString copyName = rootIsFile ? rootName : tree.top;
    return copyName.isEmpty() ? folder.path : folder.path + "/" + copyName;
}

} // namespace paceline
