#include "ui/start/templates.h"

#include "core/base/message.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

namespace paceline {
namespace {

QString namedTemplate(const QString& kind, const QString& name) {
    static const QRegularExpression form(R"(\A\w[\w.-]{0,63}\z)", QRegularExpression::UseUnicodePropertiesOption);
    if (!name.contains(form)) {
        throw Failure(message("bad_run_name", "The name also names files. Use up to 64 letters, digits, dots, dashes "
                                              "and underscores, and begin with a letter or digit."));
    }
    return withValue(QString::fromUtf8(readFile(":/templates/" + kind + ".yaml")), {"name"}, YamlNode::scalar(name));
}

QByteArray pythonRunFile(const QString& name, const QString& factory) {
    return withValue(namedTemplate("python", name), {"workload", "runtime", "workload_factory"},
                     YamlNode::scalar(factory))
        .toUtf8();
}

QFileInfo existingSource(const QString& path) {
    if (!QFileInfo(path).isFile()) {
        throw Failure(message("no_source", "There is no file at %1. Choose one that exists.").arg(path));
    }
    return QFileInfo(path);
}

QStringList argumentWords(const QString& typed) {
    static const QRegularExpression piece(R"re((\s+)|"([^"]*)"|'([^']*)'|([^\s"']+)|(["']))re");
    QStringList words;
    bool between = true;
    for (const QRegularExpressionMatch& match : piece.globalMatch(typed)) {
        const int kind = match.lastCapturedIndex();
        if (kind == 5) {
            throw Failure(message("open_quote", "The arguments have a quote that isn't closed. Close it."));
        }
        if (kind != 1) {
            (between ? words.emplace_back() : words.last()) += match.captured(kind);
        }
        between = kind == 1;
    }
    return words;
}

} // namespace

Draft draftSkeleton(const QString& folder, const QString& name) {
    // The ending keeps a name such as torch or random from hiding that module.
    static const QRegularExpression foreign("[^a-z0-9]+");
    static const QRegularExpression lead("^[0-9_]+");
    const QString module = (name + " workload").toLower().replace(foreign, "_").remove(lead);
    return {{folder + "/" + name + ".yaml", pythonRunFile(name, module + ":Workload")},
            {folder + "/" + module + ".py", readFile(":/templates/workload.py")}};
}

Draft draftForWorkload(const QString& file, const QString& factory, const QString& name) {
    static const QRegularExpression modulePart(R"(\A\w[\w-]*\z)");
    static const QRegularExpression attribute(R"(\A[A-Za-z_]\w*(\.\w+)*\z)");
    const QFileInfo source = existingSource(file);
    QStringList parts{source.completeBaseName()};
    if (source.suffix() != "py" || !parts.first().contains(modulePart)) {
        throw Failure(message("bad_module", "%1 cannot be imported. Its name must be of letters, digits and "
                                            "underscores, and end in .py.")
                          .arg(source.fileName()));
    }
    if (!factory.contains(attribute)) {
        throw Failure(
            message("no_factory", "Name the class or function of %1 that makes the workload.").arg(source.fileName()));
    }
    QDir folder = source.absoluteDir();
    while (folder.exists("__init__.py") && folder.dirName().contains(modulePart)) {
        parts.prepend(folder.dirName());
        folder.setPath(QFileInfo(folder.path()).path());
    }
    return {{folder.filePath(name + ".yaml"), pythonRunFile(name, parts.join('.') + ":" + factory)}};
}

Draft draftForScript(const QString& script, const QString& arguments, const QString& name) {
    const QFileInfo source = existingSource(script);
    QString text =
        withValue(namedTemplate("script", name), {"workload", "script", "path"}, YamlNode::scalar(source.fileName()));
    YamlNode list;
    list.kind = YamlNode::Kind::List;
    for (const QString& word : argumentWords(arguments)) {
        list.children.emplace_back(YamlNode::scalar(word)).quoted = true; // Or 1e-3 would be written as a number.
    }
    if (!list.children.empty()) {
        text = withValue(text, {"workload", "script", "args"}, list);
    }
    return {{source.absoluteDir().filePath(name + ".yaml"), text.toUtf8()}};
}

void checkUnwritten(const Draft& draft) {
    for (const auto& [path, bytes] : draft) {
        if (const QFileInfo file(path); file.exists() || file.isSymLink()) {
            throw Failure(message("file_exists", "%1 exists, and is left as it is. Choose another name.").arg(path));
        }
    }
}

QString writeDraft(const Draft& draft) {
    checkUnwritten(draft);
    QStringList written;
    auto undo = qScopeGuard([&] { std::ranges::for_each(written, [](const QString& path) { QFile::remove(path); }); });
    for (const auto& [path, bytes] : draft) {
        QDir().mkpath(QFileInfo(path).path());
        QFile file(path);
        if (file.open(QIODevice::WriteOnly | QIODevice::NewOnly)) {
            written << path;
        }
        if (!file.isOpen() || file.write(bytes) != bytes.size() || !file.flush()) {
            throw Failure(message("cannot_create", "Cannot write %1: %2. Choose a folder that you can write to.")
                              .arg(path)
                              .arg(file.errorString()));
        }
    }
    undo.dismiss();
    return draft.first().first;
}

PythonOutline outlineOfPython(const QString& file) {
    static const QRegularExpression definition(R"(^(?:(?:class|def) +([A-Za-z]\w*)|[ \t]+def +dataset\b))",
                                               QRegularExpression::MultilineOption);
    QFile source(file);
    if (!QFileInfo(file).isFile() || !source.open(QIODevice::ReadOnly)) {
        return {};
    }
    PythonOutline outline;
    QString latest;
    const QString text = QString::fromUtf8(source.read(1 << 20));
    for (const QRegularExpressionMatch& match : definition.globalMatch(text)) {
        if (match.hasCaptured(1)) {
            outline.factories << (latest = match.captured(1));
        } else if (outline.factories.removeOne(latest)) {
            outline.factories.prepend(latest);
            outline.hasWorkload = true;
        }
    }
    return outline;
}

} // namespace paceline
