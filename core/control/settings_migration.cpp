#include "core/control/settings_migration.h"

#include "core/runfile/fields/workload_config.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"

namespace paceline {

QStringList migrationAssignments(const RunState& state, const RunConfig& config) {
    // Only the settings that Paceline 0.1 stored lack `reader_version`.
    const Settings& stored = state.settings();
    const bool isFromFirstRelease =
        !stored.json.isEmpty() && valueAt(stored.json, "workload.dataset.reader_version").isUndefined();
    // A run that has not trained yet has nothing to stay consistent with.
    const bool hasTrained = state.step > 0 || !state.checkpoints.empty();
    if (!isFromFirstRelease || !hasTrained) {
        return {};
    }

    QStringList assignments;
    // Paceline 0.1 used a table's column of row numbers as an input, and read a short header of numbers as a sample.
    if (!stored.workloadTraits().isPython && stored.workload.dataset.format == DataFormat::Csv) {
        assignments << "workload.dataset.reader_version=1";
    }
    // Paceline 0.1 passed every key of `workload_config`, and the value .inf, to the workload as text.
    const QString& storedConfig = stored.workload.runtime.workloadConfig;
    const YamlNode mapping = parseYaml(storedConfig).root;
    if (mapping.isMap() && mappingText(mapping) != config.settings.workload.runtime.workloadConfig) {
        assignments << workloadConfigSetting + "=" + storedConfig;
    }
    return assignments;
}

} // namespace paceline
