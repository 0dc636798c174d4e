#include "ui/editor/form/workload_kind.h"

#include "core/support/files.h"

namespace paceline {

QString workloadSelectorKey(WorkloadKind kind) {
    switch (kind) {
    case WorkloadKind::Model:
        return "workload.model";
    case WorkloadKind::Python:
        return "workload.runtime.workload_factory";
    case WorkloadKind::FineTune:
        return "workload.fine_tune";
    case WorkloadKind::Script:
        return "workload.script";
    }
    return {};
}

WorkloadKind workloadKindInText(const RunConfig& config) {
    for (const WorkloadKind kind : {WorkloadKind::Script, WorkloadKind::Python, WorkloadKind::FineTune}) {
        if (config.root.find(splitKey(workloadSelectorKey(kind))) != nullptr) {
            return kind;
        }
    }
    return WorkloadKind::Model;
}

bool belongsToWorkload(const Field& field, WorkloadKind kind) {
    for (const WorkloadKind selectedKind : allWorkloadKinds) {
        if (field.key.startsWith(workloadSelectorKey(selectedKind))) {
            return selectedKind == kind;
        }
    }
    // A pretrained model isn't a sequence of layers that could be divided among the ranks.
    const bool dividesModel = field.key.startsWith("model_parallel.");
    return field.appliesTo(kind) && !(dividesModel && traitsOf(kind).hasPretrainedModel);
}

bool isOffered(const Field& field, const RunConfig& config) {
    if (!belongsToWorkload(field, workloadKindInText(config))) {
        return false;
    }
    // isInEffect() would check the kind again, by the validated settings, which may disagree with the text.
    Field forAnyWorkload = field;
    forAnyWorkload.kinds.clear();
    return isInEffect(forAnyWorkload, config.settings);
}

QJsonValue defaultOf(const Field& field, const RunConfig& config) {
    // Validation fills these defaults in, so they are read from the shortest run file of each method.
    const auto defaultsFor = [](const QString& method) {
        return readRunConfig("workload: {fine_tune: {model: a/b, method: " + method + "}}", "/run.yaml").settings.json;
    };
    if (field.defaultValue.isUndefined() || !config.settings.workloadTraits().hasPretrainedModel) {
        return field.defaultValue;
    }
    static const QJsonObject ofLora = defaultsFor("lora");
    static const QJsonObject ofFull = defaultsFor("full");
    const bool isLora = config.settings.workload.fineTune.method == FineTuneMethod::Lora;
    const QJsonValue value = valueAt(isLora ? ofLora : ofFull, field.key);
    return value.isUndefined() || field.isText() ? field.defaultValue : value;
}

} // namespace paceline
