#include "core/runfile/validation/workload_rules.h"

#include "core/runfile/fields/field_value.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QRegularExpression>

namespace paceline {
namespace {

void checkForm(const RuleContext& rules, const QString& key, const char* pattern, const Message& reason) {
    const QRegularExpression form(QRegularExpression::anchoredPattern(pattern),
                                  QRegularExpression::UseUnicodePropertiesOption);
    for (const QString& text : rules.value(key).toVariant().toStringList()) {
        if (!text.contains(form)) {
            rules.report(key, Message(reason).arg(text.left(80)));
        }
    }
}

void checkNames(const RuleContext& rules) {
    for (const QString key : {"workload.model_schema_hash", "workload.dataset.manifest_hash"}) {
        setValueAt(rules.settings, key, rules.value(key).toString().toLower().remove("sha256:"));
        checkForm(rules, key, "auto|[0-9a-f]{64}",
                  message("bad_hash",
                          "Must be auto, or the 64 hexadecimal digits that 'paceline status --json' gives; not '%1'."));
    }
    const QString support = "workload.patch_support";
    setValueAt(rules.settings, support,
               QJsonArray::fromStringList(
                   rules.value(support).toVariant().toStringList().join(' ').toLower().split(' ', Qt::SkipEmptyParts)));
    checkForm(rules, support, "hot|warm|cold", message("bad_value", "Must list hot, warm or cold, not '%1'."));
    checkForm(rules, "workload.runtime.workload_factory", R"(\w[\w./-]*:\w[\w.]*)",
              message("bad_factory", "Must be module:attribute, such as my_model:Workload; not '%1'."));
    checkForm(
        rules, "workload.runtime.requirements",
        R"([A-Za-z0-9][\w.-]*(\[[\w,.-]+\])?( *,? *(==|[<>!~]=|[<>]) *[\w.*+!]+)*)",
        message("bad_requirement", "Must be a package's name, perhaps with versions, such as timm>=1.0; not '%1'."));
}

void checkFile(const RuleContext& rules, const QString& key) {
    if (const QString path = rules.value(key).toString(); !path.isEmpty() && !QFileInfo(path).isFile()) {
        rules.report(key, message("no_such_source", "There is no file %1. Correct the path.").arg(path));
    }
}

void completeRoots(const RuleContext& rules) {
    const QString key = "workload.runtime.module_search_roots";
    const QString script = rules.value("workload.script.path").toString();
    QStringList roots;
    for (const QString& root : rules.value(key).toVariant().toStringList()) {
        roots << resolvePath(root, rules.folder);
        if (!QFileInfo(roots.last()).isDir()) {
            rules.report(key, message("no_such_source", "There is no folder %1. Correct the path.").arg(roots.last()));
        }
    }
    const bool covered = std::ranges::any_of(
        roots, [&](const QString& root) { return script.isEmpty() || script.startsWith(root + "/"); });
    if (!covered) {
        const bool inProject = script.isEmpty() || (roots.isEmpty() && script.startsWith(rules.folder + "/"));
        roots << (inProject ? rules.folder : QFileInfo(script).path());
    }
    setValueAt(rules.settings, key, QJsonArray::fromStringList(roots));
}

void warnOfOtherKinds(const RuleContext& rules) {
    const WorkloadKind kind = workloadKind(rules.settings);
    for (const Field& field : fieldTable()) {
        const bool shorthand = field.key.endsWith(".type") && rules.value(field.key) != field.fallback;
        if (field.serves(kind) || !(rules.given(field.key) || shorthand) || rules.refused(field.key)) {
            continue;
        }
        rules.report(field.key,
                     kind == WorkloadKind::Script
                         ? message("no_use", "This has no effect: a script decides it for itself.")
                     : kind == WorkloadKind::Python ? message("no_use", "This has no effect on a Python workload.")
                                                    : message("no_use", "This has no effect on a built-in model."),
                     true);
        setValueAt(rules.settings, field.key, field.fallback);
    }
}

} // namespace

QStringList decidedByScript() {
    QStringList keys;
    for (const Field& field : fieldTable()) {
        if (!field.serves(WorkloadKind::Script) && field.serves(WorkloadKind::Python) &&
            field.serves(WorkloadKind::Model)) {
            keys << (QStringList{"training", "ddp", "model_parallel"}.contains(field.key.section('.', 0, 0))
                         ? field.key.section('.', 0, 0)
                         : field.key);
        }
    }
    keys.removeDuplicates();
    return keys;
}

void checkWorkload(const RuleContext& rules) {
    const bool model = rules.given("workload.model");
    const bool script = rules.given("workload.script");
    if (std::ranges::count(std::array{model, script, rules.given("workload.runtime.workload_factory")}, true) != 1) {
        rules.report("workload",
                     message("one_workload", "Give exactly one of model, runtime.workload_factory and script."));
    } else if (model && !rules.given("workload.model.layers")) {
        rules.report("workload.model.layers", message("no_layers", "The model has no layers. Add at least one."));
    } else if (script && !rules.given("workload.script.path")) {
        rules.report("workload.script.path", message("missing", "This is needed: give the script's path."));
    } else if (model || workloadKind(rules.settings) != WorkloadKind::Model) {
        warnOfOtherKinds(rules);
    }
    checkNames(rules);
    checkFile(rules, "workload.script.path");
    checkFile(rules, "training.init_from");
    if (workloadKind(rules.settings) == WorkloadKind::Model) {
        return;
    }
    completeRoots(rules);
    const QString root = rules.value("workload.dataset.root").toString();
    const QJsonArray hosts = rules.value("cluster.hosts").toArray({QJsonObject()});
    const bool needed = std::ranges::any_of(hosts.toVariantList(),
                                            [](const QVariant& host) { return !host.toMap().contains("data_root"); });
    if (needed && !root.isEmpty() && !QFileInfo::exists(root)) {
        rules.report("workload.dataset.root",
                     message("data_missing", "There is no data at %1. Correct the path.").arg(root));
    } else if (needed && root.isEmpty() && rules.value("workload.dataset.manifest_hash") != "auto") {
        rules.report("workload.dataset.manifest_hash",
                     message("missing", "A hash needs data: give the data set's root."));
    }
}

} // namespace paceline
