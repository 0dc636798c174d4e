#include "core/runfile/validation/run_config.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/fields/settings_reader.h"
#include "core/runfile/fields/workload_config.h"
#include "core/runfile/validation/cluster_rules.h"
#include "core/runfile/validation/model_check.h"
#include "core/runfile/validation/parallel_rules.h"
#include "core/runfile/validation/training_rules.h"
#include "core/runfile/validation/workload_rules.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"
#include "core/support/settings_json.h"

#include <QFileInfo>

namespace paceline {
namespace {

void markAsOverride(YamlNode& node) {
    node.line = Problem::overrideLine;
    for (YamlNode& child : node.children) {
        markAsOverride(child);
    }
}

/// Applies one KEY=VALUE to both the text and the tree. The tree isn't parsed again from the new text, so that problems
/// keep the lines that they have in the user's file.
void applyOverride(RunConfig& config, const QString& assignment) {
    const QString key = assignment.section('=', 0, 0).trimmed();
    const KeyPath path = splitKey(key);
    try {
        if (!assignment.contains('=') || path.contains(QString()) || std::cmp_greater(path.size(), maxYamlDepth)) {
            throw Failure(message("bad_override", "Write KEY=VALUE, such as training.lr=0.01."));
        }
        YamlNode value = parseUserValue(path, assignment.section('=', 1));
        markAsOverride(value);
        const PlacedValue placed = placeValue(config.root, key, value);
        config.text = withValue(config.text, placed.path, placed.value);
        config.root.set(placed.path, placed.value);
    } catch (const Failure& failure) {
        config.problems.append({key, Problem::overrideLine, failure.reason()});
    }
}

/// Warns of each setting that another one switches off, such as `momentum` with the optimiser adam.
void warnOfDisabledSettings(RuleContext& rules) {
    for (const Field& field : fieldTable()) {
        if (field.dependsOn.isEmpty()) {
            continue;
        }
        const QString choice = rules.value(field.dependsOn).toString();
        if (choice.isEmpty() || field.enablingValues.contains(choice) || !rules.isGivenOrImplied(field)) {
            continue;
        }
        // An invalid choice has been replaced by its default, so a warning about that would mislead.
        if (!rules.hasProblem(field.key) && !rules.hasProblem(field.dependsOn) && !rules.hasProblem("ddp.mode")) {
            rules.warn(field.key, noEffectWhile(field.dependsOn, choice));
        }
    }
}

/// Fills in everything that follows from `config.root`. The order matters, as rules use the defaults of earlier ones.
void validateRunConfig(RunConfig& config, const QFileInfo& file) {
    config.settings = settingsFromJson(readSettings(config.root, file.absolutePath(), config.problems));
    RuleContext rules{
        .settings = config.settings, .root = config.root, .folder = file.absolutePath(), .problems = config.problems};
    if (config.settings.name.isEmpty()) {
        rules.set("name", file.completeBaseName());
    }
    checkWorkload(rules);
    if (config.settings.workloadTraits().usesEngine) {
        checkTraining(rules);
    }
    checkCluster(rules);
    warnOfDisabledSettings(rules);
    config.graph = checkModel(rules, config.dataNotes);
    config.planned = checkParallel(rules, config.graph);
}

void sortAndLimitProblems(Problems& problems) {
    constexpr qsizetype maxProblems = 200;
    std::ranges::stable_sort(problems, {}, &Problem::line);
    const qsizetype excess = problems.size() - maxProblems;
    if (excess > 0) {
        problems.resize(maxProblems);
        problems.append({.message = message("more_problems", "There are %1 more problems.").arg(excess)});
    }
}

} // namespace

RunConfig readRunConfig(const QString& text, const QString& path, const QStringList& overrides) {
    YamlDocument document = parseYaml(text);
    const QFileInfo file(path);
    RunConfig config{.path = file.absoluteFilePath(),
                     .text = text,
                     .root = std::move(document.root),
                     .readable = document.wasFullyParsed,
                     .problems = document.problems};
    if (config.readable && !config.root.isMap() && !config.root.isNull()) {
        config.readable = false;
        const Message reason = message("not_a_run_file", "A run file is a mapping with keys such as workload and "
                                                         "training. Is this the right file?");
        config.problems.append({.line = 1, .message = reason});
    }
    if (config.readable) {
        for (const QString& assignment : overrides) {
            applyOverride(config, assignment);
        }
        validateRunConfig(config, file);
    }
    sortAndLimitProblems(config.problems);
    return config;
}

DecodedText readRunFile(const QString& path) {
    const QByteArray bytes = readFile(path, maxRunFileBytes + 1);
    if (bytes.size() > maxRunFileBytes) {
        throw Failure(message("too_large", "A run file may have up to 1 MiB. Is this the right file?"));
    }
    return decodeText(bytes);
}

} // namespace paceline
