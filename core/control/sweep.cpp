#include "core/control/sweep.h"

#include "core/runfile/validation/rank_rules.h"
#include "core/runs/directory/run_notes.h"
#include "core/support/wording.h"

#include <QRegularExpression>

#include <algorithm>

namespace paceline {
namespace {

/// As in YAML, a quotation mark opens a quoted text only at the start of a value. In "it's" it is just a letter. It may
/// also follow a closing ', since '' stands for one ' within a quoted text.
bool mayOpenQuoteAfter(const QString& textSoFar) {
    const QString trimmed = textSoFar.trimmed();
    return trimmed.isEmpty() || QString("[{,:'").contains(trimmed.back());
}

/// Splits a list of YAML values at the commas that are outside all brackets, braces and quotes. Throws a Failure.
QStringList splitAtOuterCommas(const QString& text) {
    QStringList values;
    QString value;
    int bracketDepth = 0;
    QChar openQuote; // It is null outside quotes.
    bool isEscaped = false;
    for (const QChar letter : text) {
        if (!openQuote.isNull()) {
            if (letter == openQuote && !isEscaped) {
                openQuote = QChar();
            }
            // A backslash escapes the next letter only within double quotes.
            isEscaped = openQuote == '"' && letter == '\\' && !isEscaped;
        } else if ((letter == '"' || letter == '\'') && mayOpenQuoteAfter(value)) {
            openQuote = letter;
        } else if (letter == '[' || letter == '{') {
            ++bracketDepth;
        } else if (letter == ']' || letter == '}') {
            --bracketDepth;
        } else if (letter == ',' && bracketDepth == 0) {
            values << value.trimmed();
            value.clear();
            continue;
        }
        value += letter;
    }
    if (bracketDepth != 0 || !openQuote.isNull()) {
        throw Failure(message("bad_sweep", "A bracket or a quote among the values is not closed."));
    }
    values << value.trimmed();
    return values;
}

/// A short label for one value of an axis, such as lr=0.1 or optimizer=sgd. A value that is long, or may be a secret,
/// is labelled by its number, as in layers#2.
QString axisValueLabel(const SweepAxis& axis, qsizetype index) {
    // Matches adamw and 1e-3, but not [64, 64].
    static const QRegularExpression shortValue(R"(\A[\w.:+-]{1,20}\z)");
    const KeyPath path = splitKey(axis.key);
    const QString name = path.last() == "type" && path.size() > 1 ? path[path.size() - 2] : path.last();
    const QString& value = axis.values[index];
    if (value.contains(shortValue) && !path.contains("env")) {
        return name + "=" + value;
    }
    return name + "#" + QString::number(index + 1);
}

/// Throws a Failure unless there is an axis, and no setting is given twice by the axes and the overrides.
void checkSweepAxes(const QList<SweepAxis>& axes, const QStringList& overrides) {
    if (axes.isEmpty()) {
        throw Failure(message("bad_sweep", "Name a setting to vary and its values, such as training.lr=0.1,0.01."));
    }
    QList<KeyPath> keys;
    for (const QString& assignment : overrides) {
        keys << splitKey(assignment.section('=', 0, 0).trimmed());
    }
    for (const SweepAxis& axis : axes) {
        if (keys.contains(splitKey(axis.key))) {
            throw Failure(message("bad_sweep", "%1 is given twice. Give all its values in one place.").arg(axis.key));
        }
        keys << splitKey(axis.key);
    }
}

/// Throws a Failure if there are too many.
qsizetype countCombinations(const QList<SweepAxis>& axes) {
    double count = 1; // An integer could overflow.
    for (const SweepAxis& axis : axes) {
        count *= static_cast<double>(axis.values.size());
    }
    if (count > maxSweepRuns) {
        throw Failure(
            message("sweep_too_large", "That makes %1 runs, and a sweep may have up to %2. Give fewer values.")
                .arg(count)
                .arg(maxSweepRuns));
    }
    return static_cast<qsizetype>(count);
}

QList<SweepProblem> distinctProblems(const std::vector<SweepRun>& runs) {
    QList<SweepProblem> problems;
    for (const SweepRun& run : runs) {
        for (const Problem& problem : run.config.problems) {
            const auto isSameProblem = [&](const Problem& other) {
                return other.key == problem.key && other.message.english() == problem.message.english();
            };
            if (std::ranges::any_of(problems, isSameProblem, &SweepProblem::problem)) {
                continue;
            }
            const bool isInAllRuns = std::ranges::all_of(
                runs, [&](const SweepRun& other) { return std::ranges::any_of(other.config.problems, isSameProblem); });
            problems.append({.problem = problem, .label = isInAllRuns ? QString() : run.label});
        }
    }
    std::ranges::stable_partition(problems, [](const SweepProblem& entry) { return !entry.problem.warning; });
    return problems;
}

bool differOnlyInName(const std::vector<SweepRun>& runs) {
    const auto settingsWithoutName = [](const SweepRun& run) {
        QJsonObject json = run.config.settings.json;
        json.remove("name");
        return json;
    };
    const QJsonObject first = settingsWithoutName(runs.front());
    return std::ranges::all_of(runs, [&](const SweepRun& run) { return settingsWithoutName(run) == first; });
}

QString singleQuotedYaml(QString text) {
    return "'" + text.replace('\'', "''") + "'";
}

} // namespace

SweepAxis SweepAxis::parse(const QString& text) {
    const QString key = text.section('=', 0, 0).trimmed();
    if (!text.contains('=') || key.isEmpty() || splitKey(key).isEmpty()) {
        throw Failure(message("bad_sweep", "Write KEY=A,B,C, such as training.lr=0.1,0.01."));
    }
    if (key == "name") {
        throw Failure(message("bad_sweep", "A sweep names its runs by itself. Vary another setting."));
    }
    QStringList values = splitAtOuterCommas(text.section('=', 1));
    if (values.contains(QString())) {
        throw Failure(message("bad_sweep", "A value of %1 is empty. Write null for its default.").arg(key));
    }
    if (values.removeDuplicates() > 0) {
        throw Failure(message("bad_sweep", "%1 has the same value twice. Remove one.").arg(key));
    }
    return {.key = key, .values = values};
}

Sweep Sweep::over(const RunConfig& source, const QList<SweepAxis>& axes, const QStringList& overrides) {
    checkSweepAxes(axes, overrides);
    const qsizetype count = countCombinations(axes);
    const QString baseName =
        overrides.isEmpty() ? source.settings.name : readRunConfig(source.text, source.path, overrides).settings.name;

    Sweep sweep;
    sweep.runs.reserve(static_cast<size_t>(count));
    for (qsizetype number = 0; number < count; ++number) {
        // The run's number is unravelled into one index for each axis, as for a row-major tensor.
        QStringList assignments = overrides;
        QStringList valueLabels;
        qsizetype stride = count;
        for (const SweepAxis& axis : axes) {
            stride /= axis.values.size();
            const qsizetype index = number / stride % axis.values.size();
            assignments << axis.key + "=" + axis.values[index];
            valueLabels << axisValueLabel(axis, index);
        }
        const QString label = valueLabels.join(' ');
        assignments << "name=" + singleQuotedYaml(baseName + " " + label);
        sweep.runs.push_back({.label = label, .config = readRunConfig(source.text, source.path, assignments)});
    }
    sweep.problems = distinctProblems(sweep.runs);

    if (sweep.isValid() && count > 1 && differOnlyInName(sweep.runs)) {
        throw Failure(message("sweep_no_effect", "These values have no effect on this run file, so all the runs would "
                                                 "be the same. Vary another setting."));
    }
    return sweep;
}

Sweep Sweep::overPolicies(const RunConfig& source, QList<SweepAxis> axes, QStringList overrides) {
    const Settings settings = readRunConfig(source.text, source.path, overrides).settings;
    if (!settings.workloadTraits().usesEngine) {
        throw Failure(message("sweep_no_effect", "A script keeps its own averaging, so it has no policy to compare. "
                                                 "Make it a Python workload first."));
    }
    if (soloRank(settings)) {
        throw Failure(message("sweep_no_effect", "One rank trains alone, so there is no policy to compare. Remove "
                                                 "ddp.mode."));
    }
    // `ddp.mode` names a backend and a policy in one word, such as nccl-sync. Only its backend is kept.
    if (!settings.ddp.mode.isEmpty()) {
        overrides << "ddp.mode=null";
        overrides << QString("ddp.backend=") + spellingOf(settings.ddp.backend);
    }
    SweepAxis policies{.key = "ddp.policy"};
    for (const char* policy : spellings(PolicyKind{})) {
        policies.values << policy;
    }
    axes.prepend(policies);
    return over(source, axes, overrides);
}

bool Sweep::isValid() const {
    return std::ranges::all_of(runs, [](const SweepRun& run) { return run.config.isValid(); });
}

QueuedSweep queueSweep(const Launcher& launcher, const Sweep& sweep, bool installPackages) {
    if (!sweep.isValid()) {
        throw Failure(sweep.problems.first().problem.message);
    }
    // If some run's code is too large to copy, this throws before anything is queued.
    for (const SweepRun& run : sweep.runs) {
        planSnapshot(run.config.settings);
    }

    constexpr qsizetype tagIdDigits = 6;
    QueuedSweep queued;
    queued.runs.reserve(sweep.runs.size());
    try {
        for (const SweepRun& run : sweep.runs) {
            queued.runs.push_back(launcher.start(run.config, {}, {.installPackages = installPackages, .queued = true}));
            queued.tag = "sweep-" + queued.runs.front().id().left(tagIdDigits);
            changeTags(queued.runs.back(), {queued.tag}, {});
        }
    } catch (const std::exception& error) {
        if (queued.runs.empty()) {
            throw;
        }
        launcher.commandAll(queued.runs, Command::Stop);
        throw Failure(message("sweep_broken", "Not all of the sweep could be queued, so its runs were stopped. %1")
                          .arg(reasonOf(error)));
    }
    return queued;
}

} // namespace paceline
