#include "ui/editor/form/workload_kind.h"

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
    for (const WorkloadKind kind : {WorkloadKind::Script, WorkloadKind::Python}) {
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
    return field.appliesTo(kind);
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

} // namespace paceline
