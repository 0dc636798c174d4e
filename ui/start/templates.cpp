#include "ui/start/templates.h"

#include "core/base/message.h"
#include "core/runfile/validation/run_config.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/files.h"
#include "ui/widgets/form_parts.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

namespace paceline {
namespace {

/// The text of resources/templates/TEMPLATE.yaml, with the run's name filled in.
QString runFileFromTemplate(const QString& templateName, const QString& runName) {
    // This matches a name of up to 64 characters, such as "resnet-18.v2".
    static const QRegularExpression validName(R"(\A\w[\w.-]{0,63}\z)", QRegularExpression::UseUnicodePropertiesOption);
    if (!runName.contains(validName)) {
        throw Failure(message("bad_run_name", "The name also names files. Use up to 64 letters, digits, dots, dashes "
                                              "and underscores, and begin with a letter or digit."));
    }
    const QString text = QString::fromUtf8(readFile(":/templates/" + templateName + ".yaml"));
    return withValue(text, {"name"}, YamlNode::scalar(runName));
}

/// `factory` has the form module:attribute.
QByteArray pythonRunFile(const QString& runName, const QString& factory) {
    const QString text = runFileFromTemplate("python", runName);
    return withValue(text, {"workload", "runtime", "workload_factory"}, YamlNode::scalar(factory)).toUtf8();
}

QFileInfo requireSourceFile(const QString& path) {
    if (!QFileInfo(path).isFile()) {
        throw Failure(message("no_source", "There is no file at %1. Choose one that exists.").arg(path));
    }
    return QFileInfo(path);
}

/// Splits a command line at spaces outside quotes, and removes the quotes. Unlike in a shell, a backslash escapes
/// nothing.
QStringList splitScriptArguments(const QString& commandLine) {
    // Each token matches exactly one group: spaces, text in double quotes, in single quotes, without any, or a lone
    // quote.
    static const QRegularExpression token(R"re((\s+)|"([^"]*)"|'([^']*)'|([^\s"']+)|(["']))re");
    constexpr int spacesGroup = 1;
    constexpr int loneQuoteGroup = 5;
    QStringList arguments;
    bool startsArgument = true;
    for (const QRegularExpressionMatch& match : token.globalMatch(commandLine)) {
        const int group = match.lastCapturedIndex();
        if (group == loneQuoteGroup) {
            throw Failure(message("open_quote", "The arguments have a quote that isn't closed. Close it."));
        }
        if (group == spacesGroup) {
            startsArgument = true;
        } else if (startsArgument) {
            arguments << match.captured(group);
            startsArgument = false;
        } else {
            arguments.last() += match.captured(group);
        }
    }
    return arguments;
}

} // namespace

Draft draftSkeleton(const QString& folder, const QString& name) {
    // These turn the name "3D Net" into the module "d_net_workload".
    static const QRegularExpression notAllowedInModule("[^a-z0-9]+");
    static const QRegularExpression notAllowedAtStart("^[0-9_]+");
    // The module's name ends in "workload", so that a run named torch or random doesn't shadow that module.
    const QString module = (name + " workload").toLower().replace(notAllowedInModule, "_").remove(notAllowedAtStart);
    return {{.path = folder + "/" + name + ".yaml", .contents = pythonRunFile(name, module + ":Workload")},
            {.path = folder + "/" + module + ".py", .contents = readFile(":/templates/workload.py")}};
}

Draft draftForWorkload(const QString& file, const QString& factory, const QString& name) {
    // These match a file's base name such as "my_model", and a factory such as "Models.small".
    static const QRegularExpression importableName(R"(\A\w[\w-]*\z)");
    static const QRegularExpression attributePath(R"(\A[A-Za-z_]\w*(\.\w+)*\z)");
    const QFileInfo source = requireSourceFile(file);
    if (source.suffix() != "py" || !source.completeBaseName().contains(importableName)) {
        throw Failure(message("bad_module", "%1 cannot be imported. Its name must be of letters, digits and "
                                            "underscores, and end in .py.")
                          .arg(source.fileName()));
    }
    if (!factory.contains(attributePath)) {
        throw Failure(
            message("no_factory", "Name the class or function of %1 that makes the workload.").arg(source.fileName()));
    }
    // The ranks import from the run file's folder. So it goes above all the packages that contain the module.
    QString module = source.completeBaseName();
    QDir folder = source.absoluteDir();
    while (folder.exists("__init__.py") && folder.dirName().contains(importableName)) {
        module.prepend(folder.dirName() + '.');
        folder.setPath(QFileInfo(folder.path()).path());
    }
    return {{.path = folder.filePath(name + ".yaml"), .contents = pythonRunFile(name, module + ":" + factory)}};
}

Draft draftForScript(const QString& script, const QString& arguments, const QString& name) {
    const QFileInfo source = requireSourceFile(script);
    QString text = runFileFromTemplate("script", name);
    text = withValue(text, {"workload", "script", "path"}, YamlNode::scalar(source.fileName()));
    YamlNode argumentList = YamlNode::list(splitScriptArguments(arguments));
    for (YamlNode& argument : argumentList.children) {
        argument.quoted = true; // Without quotes, an argument such as 1e-3 would be written as a number.
    }
    if (!argumentList.children.empty()) {
        text = withValue(text, {"workload", "script", "args"}, argumentList);
    }
    return {{.path = source.absoluteDir().filePath(name + ".yaml"), .contents = text.toUtf8()}};
}

Draft draftForFineTune(const QString& model, const QString& data, const QString& folder, const QString& name) {
    // A path within the run file's folder is relative, so that the folder can be moved.
    const auto spelled = [&](const QString& path) {
        return YamlNode::scalar(path.startsWith(folder + "/") ? path.sliced(folder.size() + 1) : homeRelative(path));
    };
    if ((folder + "/").startsWith(data + "/")) {
        throw Failure(message("inside_data", "The run's own files would become part of the data. Choose a folder "
                                             "outside %1.")
                          .arg(data));
    }
    const QString path = folder + "/" + name + ".yaml";
    QString text = runFileFromTemplate("fine-tune", name);
    text = withValue(text, {"workload", "fine_tune", "model"}, spelled(model));
    text = withValue(text, {"workload", "dataset", "root"}, spelled(data));
    for (const Problem& problem : readRunConfig(text, path).problems) {
        if (!problem.warning) {
            throw Failure(problem.message);
        }
    }
    return {{.path = path, .contents = text.toUtf8()}};
}

void checkUnwritten(const Draft& draft) {
    for (const DraftFile& file : draft) {
        const QFileInfo info(file.path);
        if (info.exists() || info.isSymLink()) { // exists() is false for a dangling link.
            throw Failure(
                message("file_exists", "%1 exists, and is left as it is. Choose another name.").arg(file.path));
        }
    }
}

QString writeDraft(const Draft& draft) {
    checkUnwritten(draft);
    QStringList createdPaths;
    auto removeCreatedFiles = qScopeGuard([&] {
        for (const QString& path : createdPaths) {
            QFile::remove(path);
        }
    });
    for (const auto& [path, contents] : draft) {
        QDir().mkpath(QFileInfo(path).path());
        QFile file(path);
        const bool isCreated = file.open(QIODevice::WriteOnly | QIODevice::NewOnly);
        if (isCreated) {
            createdPaths << path;
        }
        const bool isWritten = isCreated && file.write(contents) == contents.size() && file.flush();
        if (!isWritten) {
            throw Failure(message("cannot_create", "Cannot write %1: %2. Choose a folder that you can write to.")
                              .arg(path)
                              .arg(file.errorString()));
        }
    }
    removeCreatedFiles.dismiss();
    return draft.first().path;
}

PythonOutline scanPythonFile(const QString& file) {
    constexpr qint64 maxScannedBytes = 1 << 20;
    // This matches a top-level "class Net" or "def make", whose name it captures, or an indented "def dataset".
    static const QRegularExpression definition(R"(^(?:(?:class|def) +([A-Za-z]\w*)|[ \t]+def +dataset\b))",
                                               QRegularExpression::MultilineOption);
    QFile source(file);
    if (!QFileInfo(file).isFile() || !source.open(QIODevice::ReadOnly)) {
        return {};
    }
    const QString text = QString::fromUtf8(source.read(maxScannedBytes));
    PythonOutline outline;
    QString enclosingName;
    for (const QRegularExpressionMatch& match : definition.globalMatch(text)) {
        if (match.hasCaptured(1)) {
            enclosingName = match.captured(1);
            outline.factories << enclosingName;
        } else if (!enclosingName.isEmpty()) {
            // The enclosing class has a `dataset` method, so it moves to the front.
            outline.factories.removeOne(enclosingName);
            outline.factories.prepend(enclosingName);
            outline.hasWorkload = true;
        }
    }
    return outline;
}

} // namespace paceline
