#include "core/runfile/validation/run_config.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/settings_reader.h"
#include "core/runfile/fields/workload_config.h"
#include "core/runfile/validation/model_check.h"
#include "core/runfile/validation/parallel_rules.h"
#include "core/runfile/validation/rules.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"

#include <QFileInfo>

namespace paceline {
namespace {

constexpr qsizetype mostProblems = 200;

void markAsOverride(YamlNode& node) {
    node.line = Problem::overrideLine;
    std::ranges::for_each(node.children, markAsOverride);
}

/// The tree is changed beside the text, so that other problems keep the lines that they have in the user's file.
void applyOverride(RunConfig& config, const QString& assignment) {
    const QString key = assignment.section('=', 0, 0).trimmed();
    const KeyPath path = splitKey(key);
    try {
        if (!assignment.contains('=') || path.contains(QString()) || std::cmp_greater(path.size(), deepestNesting)) {
            throw Failure(message("bad_override", "Write KEY=VALUE, such as training.lr=0.01."));
        }
        YamlNode value = typedValue(path, assignment.section('=', 1));
        markAsOverride(value);
        const PlacedValue placed = placeValue(config.root, key, value);
        config.text = withValue(config.text, placed.path, placed.value);
        config.root.set(placed.path, placed.value);
    } catch (const Failure& failure) {
        config.problems.append({key, Problem::overrideLine, failure.reason()});
    }
}

} // namespace

RunConfig readRunConfig(const QString& text, const QString& path, const QStringList& overrides) {
    YamlDocument document = parseYaml(text);
    const QFileInfo file(path);
    RunConfig config{file.absoluteFilePath(), text, std::move(document.root), document.readable, {}, {},
                     document.problems};
    if (config.readable && !config.root.isMap() && !config.root.isNull()) {
        config.readable = false;
        config.problems.append({{},
                                1,
                                message("not_a_run_file", "A run file is a mapping with keys such as workload "
                                                          "and training. Is this the right file?")});
    }
    if (config.readable) {
        for (const QString& assignment : overrides) {
            applyOverride(config, assignment);
        }
        config.settings = readSettings(config.root, file.absolutePath(), config.problems);
        config.settings["name"] = config.settings.value("name").toString(file.completeBaseName());
        applyRules(config.settings, config.root, file.absolutePath(), config.problems);
        config.graph = checkModel(config.settings, config.root, config.problems, config.dataNotes);
        config.planned = checkParallel({config.settings, config.root, {}, config.problems}, config.graph);
    }
    std::ranges::stable_sort(config.problems, {}, &Problem::line);
    if (const qsizetype count = config.problems.size(); count > mostProblems) {
        config.problems.resize(mostProblems);
        config.problems.append(
            {{}, 0, message("more_problems", "There are %1 more problems.").arg(count - mostProblems)});
    }
    return config;
}

DecodedText readRunFile(const QString& path) {
    const QByteArray bytes = readFile(path, largestRunFileBytes + 1);
    if (bytes.size() > largestRunFileBytes) {
        throw Failure(message("too_large", "A run file may have up to 1 MiB. Is this the right file?"));
    }
    return decodeText(bytes);
}

} // namespace paceline
