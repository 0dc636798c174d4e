#include "core/runfile/fields/field.h"

#include "core/support/files.h"

#include <QRegularExpression>

namespace paceline {

WorkloadKind workloadKind(const QJsonObject& settings) {
    if (valueAt(settings, "workload.script.path").isString()) {
        return WorkloadKind::Script;
    }
    return valueAt(settings, "workload.runtime.workload_factory").isString() ? WorkloadKind::Python
                                                                             : WorkloadKind::Model;
}

const Field* findField(const KeyPath& path) {
    static const QRegularExpression index(R"(\[\d+\])");
    const auto found = std::ranges::find(fieldTable(), joinKey(path).replace(index, "[]"), &Field::key);
    return found == fieldTable().end() ? nullptr : &*found;
}

bool hasUse(const Field& field, const QJsonObject& settings) {
    return field.serves(workloadKind(settings)) &&
           (field.dependsOn.isEmpty() || field.usedWith.contains(valueAt(settings, field.dependsOn).toString()));
}

} // namespace paceline
