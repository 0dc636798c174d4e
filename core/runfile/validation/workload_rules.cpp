#include "core/runfile/validation/workload_rules.h"

#include "core/runfile/validation/fine_tune_rules.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QRegularExpression>

namespace paceline {
namespace {

Message noEffectOnWorkload(WorkloadKind kind) {
    switch (kind) {
    case WorkloadKind::Script:
        return message("no_use", "This has no effect: a script decides it for itself.");
    case WorkloadKind::Python:
        return message("no_use", "This has no effect on a Python workload.");
    case WorkloadKind::FineTune:
        return message("no_use", "This has no effect on workload.fine_tune.");
    case WorkloadKind::Model:
        break;
    }
    return message("no_use", "This has no effect on a built-in model.");
}

/// Warns of each setting that doesn't apply to this kind of workload, and resets it to its default.
void resetSettingsOfOtherKinds(RuleContext& rules) {
    const WorkloadKind kind = rules.settings.workloadKind();
    for (const Field& field : fieldTable()) {
        if (!field.appliesTo(kind) && rules.isGivenOrImplied(field) && !rules.hasProblem(field.key)) {
            rules.warn(field.key, noEffectOnWorkload(kind));
            rules.set(field.key, field.defaultValue);
        }
    }
}

void checkExactlyOneWorkload(RuleContext& rules) {
    const bool hasModel = rules.isGiven("workload.model");
    const bool hasScript = rules.isGiven("workload.script");
    const bool hasFactory = rules.isGiven("workload.runtime.workload_factory");
    const bool hasFineTune = rules.isGiven("workload.fine_tune");
    if (std::ranges::count(std::array{hasModel, hasScript, hasFactory, hasFineTune}, true) != 1) {
        rules.reportError(
            "workload",
            message("one_workload", "Give exactly one of model, fine_tune, runtime.workload_factory and script."));
    } else if (hasModel && !rules.isGiven("workload.model.layers")) {
        rules.reportError("workload.model.layers", message("no_layers", "The model has no layers. Add at least one."));
    } else if (hasScript && !rules.isGiven("workload.script.path")) {
        rules.reportError("workload.script.path", message("missing", "This is needed: give the script's path."));
    } else if (hasFineTune && !rules.isGiven("workload.fine_tune.model")) {
        rules.reportError("workload.fine_tune.model",
                          message("missing", "This is needed: give a model's name on the hub, or its folder."));
    } else if (hasModel || rules.settings.workloadTraits().isPython) {
        // Otherwise what selects the workload was invalid, and the settings would pass for a built-in model's.
        resetSettingsOfOtherKinds(rules);
    }
}

/// Reports each of a setting's texts that doesn't match `pattern`. The text becomes %1 of `reason`.
void checkTextsMatch(RuleContext& rules, const QString& key, const QStringList& texts, const char* pattern,
                     const Message& reason) {
    constexpr qsizetype maxQuotedLength = 80;
    const QRegularExpression form(QRegularExpression::anchoredPattern(pattern),
                                  QRegularExpression::UseUnicodePropertiesOption);
    for (const QString& text : texts) {
        if (!text.contains(form)) {
            rules.reportError(key, Message(reason).arg(text.left(maxQuotedLength)));
        }
    }
}

void normalizeHashSetting(RuleContext& rules, const QString& key) {
    const QString hash = rules.value(key).toString().toLower().remove("sha256:");
    rules.set(key, hash);
    checkTextsMatch(
        rules, key, {hash}, "auto|[0-9a-f]{64}",
        message("bad_hash",
                "Must be auto, or the 64 hexadecimal digits that 'paceline status --json' gives; not '%1'."));
}

/// The words of `patch_support` may be in any case, and may also be separated by spaces.
void normalizePatchSupport(RuleContext& rules) {
    const QString key = "workload.patch_support";
    const QStringList words = rules.settings.workload.patchSupport.join(' ').toLower().split(' ', Qt::SkipEmptyParts);
    rules.set(key, QJsonArray::fromStringList(words));
    checkTextsMatch(rules, key, words, "hot|warm|cold", message("bad_value", "Must list hot, warm or cold, not '%1'."));
}

void checkFactoryAndRequirements(RuleContext& rules) {
    const RuntimeSettings& runtime = rules.settings.workload.runtime;
    if (!runtime.workloadFactory.isEmpty()) {
        checkTextsMatch(rules, "workload.runtime.workload_factory", {runtime.workloadFactory}, R"(\w[\w./-]*:\w[\w.]*)",
                        message("bad_factory", "Must be module:attribute, such as my_model:Workload; not '%1'."));
    }
    checkTextsMatch(
        rules, "workload.runtime.requirements", runtime.requirements,
        R"([A-Za-z0-9][\w.-]*(\[[\w,.-]+\])?( *,? *(==|[<>!~]=|[<>]) *[\w.*+!]+)*)",
        message("bad_requirement", "Must be a package's name, perhaps with versions, such as timm>=1.0; not '%1'."));
}

void checkNamedFileExists(RuleContext& rules, const QString& key, const QString& path) {
    if (!path.isEmpty() && !QFileInfo(path).isFile()) {
        rules.reportError(key, message("no_such_source", "There is no file %1. Correct the path.").arg(path));
    }
}

/// Makes `module_search_roots` absolute, and adds a folder if there is none or if none holds the script.
void completeModuleSearchRoots(RuleContext& rules) {
    const QString key = "workload.runtime.module_search_roots";
    QStringList roots;
    for (const QString& written : rules.settings.workload.runtime.moduleSearchRoots) {
        const QString root = resolvePath(written, rules.folder);
        if (!QFileInfo(root).isDir()) {
            rules.reportError(key, message("no_such_source", "There is no folder %1. Correct the path.").arg(root));
        }
        roots << root;
    }
    const QString script = rules.settings.workload.script.path;
    const auto holdsAnyScript = [&](const QString& folder) {
        return script.isEmpty() || script.startsWith(folder + "/");
    };
    if (roots.isEmpty() && holdsAnyScript(rules.folder)) {
        roots << rules.folder;
    } else if (std::ranges::none_of(roots, holdsAnyScript)) {
        roots << QFileInfo(script).path();
    }
    rules.set(key, QJsonArray::fromStringList(roots));
}

/// Python code reads its data itself, so all that can be checked is that the data exists.
void checkDataOfPythonCode(RuleContext& rules) {
    const auto hasOwnData = [](const HostSpec& host) { return !host.dataRoot.isEmpty(); };
    if (std::ranges::all_of(rules.hostsOrThisMachine(), hasOwnData)) {
        return;
    }
    const DatasetSettings& dataset = rules.settings.workload.dataset;
    if (!dataset.root.isEmpty() && !QFileInfo::exists(dataset.root)) {
        rules.reportError("workload.dataset.root",
                          message("data_missing", "There is no data at %1. Correct the path.").arg(dataset.root));
    } else if (dataset.root.isEmpty() && dataset.manifestHash != "auto") {
        rules.reportError("workload.dataset.manifest_hash",
                          message("missing", "A hash needs data: give the data set's root."));
    }
}

} // namespace

void checkWorkload(RuleContext& rules) {
    checkExactlyOneWorkload(rules);
    normalizeHashSetting(rules, "workload.model_schema_hash");
    normalizeHashSetting(rules, "workload.dataset.manifest_hash");
    normalizePatchSupport(rules);
    checkFactoryAndRequirements(rules);
    checkNamedFileExists(rules, "workload.script.path", rules.settings.workload.script.path);
    checkNamedFileExists(rules, "training.init_from", rules.settings.training.initFrom);
    const WorkloadTraits& traits = rules.settings.workloadTraits();
    if (traits.hasUserCode) {
        completeModuleSearchRoots(rules);
    }
    if (traits.isPython) {
        checkDataOfPythonCode(rules);
    }
    if (traits.hasPretrainedModel) {
        checkFineTune(rules);
    }
}

QStringList settingsDecidedByScript() {
    const QStringList namedAsWhole = {"training", "ddp", "model_parallel"};
    QStringList keys;
    for (const Field& field : fieldTable()) {
        const bool appliesToAllButScripts = field.appliesTo(WorkloadKind::Model) &&
                                            field.appliesTo(WorkloadKind::Python) &&
                                            !field.appliesTo(WorkloadKind::Script);
        if (appliesToAllButScripts) {
            const QString section = field.key.section('.', 0, 0);
            keys << (namedAsWhole.contains(section) ? section : field.key);
        }
    }
    keys.removeDuplicates();
    return keys;
}

} // namespace paceline
