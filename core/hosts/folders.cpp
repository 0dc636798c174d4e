#include "core/hosts/folders.h"

#include "core/base/file.h"
#include "core/data/data_files.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDirIterator>
#include <QJsonArray>

namespace paceline {
namespace {

/// Small files share a request, so that a slow way doesn't cost a round trip for each.
void sendBlobs(Agent& agent, const QMap<QString, QString>& sources, const QJsonObject& offsets,
               const OnActivity& onActivity) {
    constexpr qint64 requestBytes = 2 << 20;
    constexpr qsizetype mostPieces = 500;
    QMap<QString, qint64> wanted;
    qint64 total = 0;
    for (auto source = sources.begin(); source != sources.end(); ++source) {
        if (offsets.contains(source.key())) {
            const qint64 size = QFileInfo(source.value()).size();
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
        const MappedFile file(toPath(sources[blob.key()]));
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
    if (bytes > mostBytes) {
        return {};
    }
    const QJsonArray hashes =
        agent.call("hashes", {{"root", root}, {"names", QJsonArray::fromStringList(names)}}).fields["hashes"].toArray();
    Manifest manifest;
    for (qsizetype index = 0; index < names.size(); ++index) {
        manifest[names[index]] = hashes[index].toString();
    }
    return manifest;
}

Manifest folderManifest(const QString& folder) {
    Manifest manifest;
    for (QDirIterator file(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); file.hasNext();) {
        const QString path = file.next();
        manifest[path.mid(folder.size() + 1)] = sha256Of(MappedFile(toPath(path)).bytes());
    }
    return manifest;
}

QString provideFolder(Agent& agent, const QString& root, const Manifest& manifest, const QString& area,
                      const OnActivity& onActivity) {
    const QString folder = area + "/" + manifestHash(manifest).left(24);
    const QString rootName = QFileInfo(root).fileName();
    QJsonObject files;
    QMap<QString, QString> sources;
    for (auto entry = manifest.begin(); entry != manifest.end(); ++entry) {
        const QFileInfo file(entry.key().isEmpty() ? root : root + "/" + entry.key());
        const QString key = entry.value() + (file.isExecutable() ? "x" : "");
        files[entry.key().isEmpty() ? rootName : entry.key()] = QJsonArray{key, file.size()};
        sources[key] = file.filePath();
    }
    const QJsonObject request{{"folder", folder}, {"files", files}};
    sendBlobs(agent, sources, agent.call("lacking", request).fields["offsets"].toObject(), onActivity);
    agent.call("assemble", request);
    return manifest.contains("") ? folder + "/" + rootName : folder;
}

} // namespace paceline
