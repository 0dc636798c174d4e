#include "core/supervisor/snapshot.h"

#include "core/base/message.h"
#include "core/journal/run_directory.h"
#include "core/supervisor/ignore_rules.h"
#include "core/support/files.h"
#include "core/support/number_text.h"

#include <QDir>
#include <QJsonArray>

#include <ranges>

namespace paceline {
namespace {

QStringList rootsOf(const QJsonObject& settings) {
    return valueAt(settings, "workload.runtime.module_search_roots").toVariant().toStringList();
}

/// Empty if `path` is below no root.
QString nameInSnapshot(const QString& path, const QStringList& roots) {
    for (qsizetype index = 0; index < roots.size(); ++index) {
        if (path == roots[index] || path.startsWith(roots[index] + "/")) {
            return QDir::cleanPath((index == 0 ? "." : QString(".roots/%1").arg(index)) +
                                   path.mid(roots[index].size()));
        }
    }
    return {};
}

/// Those of the folders above `root`, if it is in a repository.
IgnoreRules rulesAbove(const QString& root) {
    QStringList folders;
    for (QDir folder(root); !folder.exists(".git");) {
        if (!folder.cdUp()) {
            return {};
        }
        folders.prepend(folder.path());
    }
    IgnoreRules rules;
    std::ranges::for_each(folders, [&](const QString& folder) { rules.addFileOf(folder); });
    return rules;
}

bool holdsNoCode(const QFileInfo& folder) {
    const QDir inside(folder.filePath());
    return folder.isHidden() || folder.fileName() == "__pycache__" || inside.exists("pyvenv.cfg") ||
           inside.exists("conda-meta") || (RunDirectory::isRun(folder.filePath()) && inside.exists("attempts"));
}

class Walk {
public:
    explicit Walk(const QJsonObject& settings) : roots_(rootsOf(settings)) {
        for (const QString key : {"output.dir", "workload.dataset.root", "training.init_from"}) {
            leftOut_ << QFileInfo(valueAt(settings, key).toString()).canonicalFilePath();
        }
        for (const QJsonValue host : valueAt(settings, "cluster.hosts").toArray()) {
            leftOut_ << (host["ssh"].isString() ? QString()
                                                : QFileInfo(host["data_root"].toString()).canonicalFilePath());
        }
        leftOut_ << QFileInfo(dataFolder()).canonicalFilePath();
        for (const QString& root : roots_) {
            excluded_.add(valueAt(settings, "workload.runtime.exclude").toVariant().toStringList(), root);
            enter(root, rulesAbove(root), {});
        }
        if (const QJsonValue script = valueAt(settings, "workload.script.path"); script.isString()) {
            add(QFileInfo(script.toString()));
        }
        if (bytes_ > largestSnapshotBytes) {
            refuse();
        }
    }

    QMap<QString, QString> files;

private:
    void enter(const QString& folder, IgnoreRules rules, QStringList above) {
        rules.addFileOf(folder);
        above << QFileInfo(folder).canonicalFilePath();
        for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::Dirs | QDir::Files | QDir::Hidden |
                                                                 QDir::NoDotAndDotDot | QDir::Readable)) {
            const QString path = entry.filePath();
            const QString real = entry.canonicalFilePath();
            if (rules.ignores(path, entry.isDir()) || excluded_.ignores(path, entry.isDir()) ||
                leftOut_.contains(real) || above.contains(real)) {
                continue;
            }
            if (entry.isFile()) {
                add(entry);
            } else if (!holdsNoCode(entry)) {
                enter(path, rules, above);
            }
        }
    }

    void add(const QFileInfo& file) {
        if (const QString name = nameInSnapshot(file.filePath(), roots_); !files.contains(name)) {
            files[name] = file.filePath();
            sizes_.emplace(file.size(), file.filePath());
            bytes_ += file.size();
        }
        if (files.size() > mostSnapshotFiles) {
            refuse();
        }
    }

    [[noreturn]] void refuse() const {
        QStringList largest;
        for (const auto& [size, path] : sizes_ | std::views::reverse | std::views::take(5)) {
            largest << QString("%1 (%2)").arg(path, bytesText(static_cast<double>(size)));
        }
        throw Failure(message("snapshot_too_large",
                              "The code to copy is past the limit of 256 MiB or 20,000 files. The largest: %1. "
                              "List what isn't code in workload.runtime.exclude, or name it as workload.dataset.root.")
                          .arg(largest.join(", ")));
    }

    QStringList roots_;
    QStringList leftOut_;
    IgnoreRules excluded_;
    std::multimap<qint64, QString> sizes_;
    qint64 bytes_ = 0;
};

} // namespace

QMap<QString, QString> snapshotFiles(const QJsonObject& settings) {
    return Walk(settings).files;
}

void copySnapshot(const QMap<QString, QString>& files, const QString& folder) {
    for (auto file = files.begin(); file != files.end(); ++file) {
        const std::filesystem::path target = toPath(folder + "/" + file.key());
        std::filesystem::create_directories(target.parent_path());
        std::filesystem::copy_file(toPath(file.value()), target);
    }
}

QJsonObject snapshotPlaces(const QJsonObject& settings) {
    const QStringList roots = rootsOf(settings);
    QJsonArray names;
    std::ranges::for_each(roots, [&](const QString& root) { names.append(nameInSnapshot(root, roots)); });
    QJsonObject places{{"roots", names}};
    for (const auto& [name, key] :
         {std::pair("script", "workload.script.path"), {"data_link", "workload.dataset.root"}}) {
        if (const QString inside = nameInSnapshot(valueAt(settings, key).toString(), roots); !inside.isEmpty()) {
            places[name] = inside;
        }
    }
    return places;
}

} // namespace paceline
