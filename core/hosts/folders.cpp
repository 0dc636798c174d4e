#include "core/hosts/folders.h"

#include "core/base/file.h"
#include "core/data/dataset/data_files.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>

#include <unistd.h>

namespace paceline {
namespace {

/// In a name from the agent, a byte that isn't UTF-8 is a lone surrogate, as Python's file functions have it.
std::filesystem::path pathOfListed(const QString& name) {
    std::string bytes;
    qsizetype start = 0;
    for (qsizetype at = 0; at < name.size(); ++at) {
        if (name[at].isLowSurrogate() && (at == 0 || !name[at - 1].isHighSurrogate())) {
            bytes += name.sliced(start, at - start).toStdString() + static_cast<char>(name[at].cell());
            start = at + 1;
        }
    }
    return bytes + name.sliced(start).toStdString();
}

qint64 sizeOfListed(const QString& name) {
    return static_cast<qint64>(std::filesystem::file_size(pathOfListed(name)));
}

Manifest hashesOf(Agent& agent, const QString& root, const QStringList& names, const QString& group) {
    const QJsonArray hashes =
        agent.call("hashes", {{"root", root}, {"names", QJsonArray::fromStringList(names)}, {"group", group}})
            .fields["hashes"]
            .toArray();
    Manifest manifest;
    for (qsizetype index = 0; index < names.size(); ++index) {
        manifest[names[index]] = hashes[index].toString();
    }
    return manifest;
}

/// Small files share a request, so that a slow way doesn't cost a round trip for each.
void sendBlobs(Agent& agent, const QMap<QString, QString>& sources, const QJsonObject& offsets,
               const OnActivity& onActivity) {
    constexpr qint64 requestBytes = 2 << 20;
    constexpr qsizetype mostPieces = 500;
    QMap<QString, qint64> wanted;
    qint64 total = 0;
    for (auto source = sources.begin(); source != sources.end(); ++source) {
        if (offsets.contains(source.key())) {
            const qint64 size = sizeOfListed(source.value());
            total += size - (wanted[source.key()] = std::clamp<qint64>(offsets[source.key()].toInteger(), 0, size));
        }
    }
    QJsonArray pieces;
    QByteArray payload;
    qint64 sent = 0;
    const auto flush = [&] {
        onActivity((wanted.size() == 1 ? message("copying_file", "Copying %4, %2: %3%")
                                       : message("copying_file", "Copying %1 files, %2: %3%"))
                       .arg(wanted.size())
                       .arg(bytesText(static_cast<double>(total)))
                       .arg(sent * 10 / std::max<qint64>(1, total) * 10)
                       .arg(QFileInfo(sources[wanted.firstKey()]).fileName()));
        sent += payload.size();
        agent.call("store", {{"pieces", std::exchange(pieces, {})}}, std::exchange(payload, {}));
    };
    for (auto blob = wanted.begin(); blob != wanted.end(); ++blob) {
        const MappedFile file(pathOfListed(sources[blob.key()]));
        const auto size = static_cast<qint64>(file.bytes().size());
        qint64 offset = std::min(blob.value(), size);
        do {
            const qint64 length = std::min(size - offset, requestBytes - payload.size());
            pieces.append(QJsonArray{blob.key(), offset, length, size});
            payload.append(file.bytes().data() + offset, length);
            offset += length;
            if (payload.size() == requestBytes || pieces.size() == mostPieces) {
                flush();
            }
        } while (offset < size);
    }
    if (!pieces.isEmpty()) {
        flush();
    }
}

} // namespace

QString manifestHash(const Manifest& manifest) {
    QString lines;
    for (auto file = manifest.begin(); file != manifest.end(); ++file) {
        lines += file.value() + "  " + file.key() + "\n";
    }
    return manifest.value("", sha256Of(lines.toStdString()));
}

DataListing DataListing::of(Agent& agent, const QString& root, const QString& format) {
    const QJsonObject found = agent.call("listing", {{"root", root}}).fields;
    const QJsonObject sizes = found["sizes"].toObject();
    const QJsonObject times = found["times"].toObject();
    QStringList names = sizes.keys();
    if (!format.isEmpty() && !sizes.contains("")) {
        std::set<std::string> all;
        std::ranges::for_each(names, [&](const QString& name) { all.insert(name.toStdString()); });
        const std::set<std::string> used = chooseDataFiles(format.toStdString(), all, root.toStdString()).all();
        names.removeIf([&](const QString& name) { return !used.contains(name.toStdString()); });
    }
    DataListing listing{root, {}, {}, {}};
    QString sizeLines;
    QString timeLines;
    for (const QString& name : names) {
        listing.sizes[name] = sizes[name].toInteger();
        sizeLines += QString::number(sizes[name].toInteger()) + " " + name + "\n";
        timeLines += QString::number(times[name].toInteger()) + " " + name + "\n";
    }
    listing.sizesHash = sha256Of(sizeLines.toStdString());
    listing.timesHash = sha256Of(timeLines.toStdString());
    return listing;
}

Manifest DataListing::manifest(Agent& agent, qint64 mostBytes) const {
    const QStringList names = sizes.keys();
    qint64 bytes = 0;
    for (const qint64 size : sizes) {
        bytes += size + (1 << 14); // Opening a file costs about as much as reading this many bytes.
    }
    return bytes > mostBytes ? Manifest() : hashesOf(agent, root, names, {});
}

FolderTree FolderTree::ofFolder(const QString& folder) {
    FolderTree tree;
    for (QDirIterator entry(folder, QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot | QDir::Hidden,
                            QDirIterator::Subdirectories);
         entry.hasNext();) {
        const QString path = entry.next();
        const QString name = path.mid(folder.size() + 1);
        if (entry.fileInfo().isDir()) {
            tree.folders << name;
        } else {
            tree.files[name] = sha256Of(MappedFile(toPath(path)).bytes());
        }
    }
    return tree;
}

FolderTree FolderTree::ofData(Agent& agent, const QString& root, const Manifest& known) {
    const QJsonObject found = agent.call("tree", {{"root", root}, {"with_entries", true}}).fields;
    const auto listed = [&](const char* key) { return found[key].toVariant().toStringList(); };
    FolderTree tree{{}, listed("folders"), listed("empty_files"), found["links"].toArray()};
    QStringList others;
    for (const QString& name : listed("files")) {
        if (known.contains(name)) {
            tree.files[name] = known[name];
        } else {
            others << name;
        }
    }
    tree.files.insert(hashesOf(agent, root, others, "-hidden"));
    tree.top = tree.files.contains("") ? QString() : QFileInfo(root).fileName();
    return tree;
}

QByteArray listingOrderOf(Agent& agent, const QString& root) {
    return agent.call("tree", {{"root", root}, {"with_entries", false}}).payload;
}

QString provideFolder(Agent& agent, const QString& root, const FolderTree& tree, const QString& area,
                      const OnActivity& onActivity) {
    const QString rootName = QFileInfo(root).fileName();
    QJsonObject files;
    QMap<QString, QString> sources;
    for (const auto& [name, hash] : tree.files.asKeyValueRange()) {
        const QString path = name.isEmpty() ? root : root + "/" + name;
        const QString key = hash + (::access(pathOfListed(path).c_str(), X_OK) == 0 ? "x" : "");
        files[name.isEmpty() ? rootName : name] = QJsonArray{key, sizeOfListed(path)};
        sources[key] = path;
    }
    const auto inOrder = [](QStringList names) {
        names.sort();
        return QJsonArray::fromStringList(names);
    };
    QJsonObject whole{{"top", tree.top},
                      {"files", files},
                      {"layout", QJsonObject{{"folders", inOrder(tree.folders)},
                                             {"empty_files", inOrder(tree.emptyFiles)},
                                             {"links", tree.links}}}};
    const QString folder =
        area + "/" + sha256Of(QJsonDocument(whole).toJson(QJsonDocument::Compact).toStdString()).left(24);
    const QJsonObject lacking = agent.call("lacking", {{"folder", folder}, {"top", tree.top}, {"files", files}}).fields;
    if (!lacking["whole"].toBool()) {
        sendBlobs(agent, sources, lacking["offsets"].toObject(), onActivity);
        whole["folder"] = folder;
        agent.call("assemble", whole);
    }
    const QString inside = tree.files.contains("") ? rootName : tree.top;
    return inside.isEmpty() ? folder : folder + "/" + inside;
}

} // namespace paceline
