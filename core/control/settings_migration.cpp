#include "core/control/settings_migration.h"

#include "core/runfile/fields/field.h"
#include "core/runfile/fields/workload_config.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"

namespace paceline {

QStringList earlierMeaning(const RunState& state, const RunConfig& config) {
    const QJsonObject stored = state.request["settings"].toObject();
    const QJsonValue dataset = valueAt(stored, "workload.dataset");
    QStringList assignments;
    if (stored.isEmpty() || !dataset["reader_version"].isUndefined()) {
        return assignments;
    }
    // Paceline 0.1 took row counters for inputs, and a short header of numbers for a sample.
    const bool hasTrained = state.step > 0 || !state.checkpoints.empty();
    if (workloadKind(stored) == WorkloadKind::Model && dataset["format"] == "csv" && hasTrained) {
        assignments << "workload.dataset.reader_version=1";
    }
    // It gave a workload every key, and .inf, as text.
    const QString given = valueAt(stored, workloadConfigSetting).toString();
    if (const YamlNode mapping = parseYaml(given).root;
        mapping.isMap() && hasTrained &&
        mappingText(mapping) != valueAt(config.settings, workloadConfigSetting).toString()) {
        assignments << workloadConfigSetting + "=" + given;
    }
    return assignments;
}

} // namespace paceline
