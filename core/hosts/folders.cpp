#include "core/hosts/folders.h"

#include "core/base/file.h"
#include "core/data/data_files.h"
#include "core/support/files.h"

#include <QDirIterator>
#include <QJsonArray>

namespace paceline {

QString manifestHash(const Manifest& manifest) {
    QString lines;
    for (auto file = manifest.begin(); file != manifest.end(); ++file) {
        lines += file.value() + "  " + file.key() + "\n";
    }
    return manifest.value("", sha256Of(lines.toStdString()));
}

Manifest dataManifest(Agent& agent, const QString& root, const QString& format, qint64 mostBytes) {
    const QJsonObject sizes = agent.call("listing", {{"root", root}}).fields["sizes"].toObject();
    QStringList names = sizes.keys();
    if (!format.isEmpty() && !sizes.contains("")) {
        std::set<std::string> all;
        std::ranges::for_each(names, [&](const QString& name) { all.insert(name.toStdString()); });
        const std::set<std::string> used = chooseDataFiles(format.toStdString(), all, root.toStdString()).all();
        names.removeIf([&](const QString& name) { return !used.contains(name.toStdString()); });
    }
    qint64 bytes = 0;
    // Opening a file costs about as much as reading this many bytes.
    std::ranges::for_each(names, [&](const QString& name) { bytes += sizes[name].toInteger() + (1 << 14); });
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
    constexpr qsizetype mostNamed = 20;
    const QString there =
        area + "/" + manifestHash(manifest).left(24) + (manifest.contains("") ? "/" + QFileInfo(root).fileName() : "");
    const QStringList missing =
        agent.call("missing", {{"folder", there}, {"names", QJsonArray::fromStringList(manifest.keys())}})
            .fields["names"]
            .toVariant()
            .toStringList();
    for (qsizetype index = 0; index < missing.size(); ++index) {
        const QString name = missing[index].isEmpty() ? "" : "/" + missing[index];
        if (missing.size() > mostNamed) {
            onActivity(message("copying_files", "Copying %1 files: %2%")
                           .arg(missing.size())
                           .arg(index * 10 / missing.size() * 10));
        }
        if (manifest.contains(missing[index])) {
            putFile(agent, root + name, there + name, missing.size() > mostNamed ? OnActivity() : onActivity);
        }
    }
    return there;
}

} // namespace paceline
