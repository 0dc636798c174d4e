#include "core/control/sweep.h"

#include "core/runfile/fields/cluster_names.h"
#include "core/runfile/fields/field.h"
#include "core/runs/directory/run_notes.h"
#include "core/snapshot/snapshot.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QRegularExpression>

namespace paceline {
namespace {

QStringList splitAtOuterCommas(const QString& text) {
    QStringList values = {QString()};
    int depth = 0;
    QChar quote;
    bool escaped = false;
    for (const QChar letter : text) {
        // As in YAML, a quote in the middle of a word is a letter.
        const QString before = values.last().trimmed().right(1);
        if (!quote.isNull()) {
            quote = letter == quote && !escaped ? QChar() : quote;
            escaped = quote == '"' && letter == '\\' && !escaped;
        } else if ((letter == '"' || letter == '\'') && QString("[{,:'").contains(before)) {
            quote = letter;
        } else if (letter == ',' && depth == 0) {
            values << QString();
            continue;
        } else {
            depth += letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
        }
        values.last() += letter;
    }
    if (depth != 0 || !quote.isNull()) {
        throw Failure(message("bad_sweep", "A bracket or a quote among the values is not closed."));
    }
    std::ranges::for_each(values, [](QString& value) { value = value.trimmed(); });
    return values;
}

/// A value that is long, or may be a secret, goes by its number.
QString axisLabel(const SweepAxis& axis, qsizetype index) {
    static const QRegularExpression brief(R"(\A[\w.:+-]{1,20}\z)");
    const KeyPath path = splitKey(axis.key);
    const QString word = path.last() == "type" && path.size() > 1 ? path[path.size() - 2] : path.last();
    const QString& value = axis.values[index];
    return value.contains(brief) && !path.contains("env") ? word + "=" + value
                                                          : word + "#" + QString::number(index + 1);
}

qsizetype countCombinations(const QList<SweepAxis>& axes, const QStringList& overrides) {
    if (axes.isEmpty()) {
        throw Failure(message("bad_sweep", "Name a setting to vary and its values, such as training.lr=0.1,0.01."));
    }
    QList<KeyPath> keys;
    for (const QString& assignment : overrides) {
        keys << splitKey(assignment.section('=', 0, 0).trimmed());
    }
    double count = 1;
    for (const SweepAxis& axis : axes) {
        if (keys.contains(splitKey(axis.key))) {
            throw Failure(message("bad_sweep", "%1 is given twice. Give all its values in one place.").arg(axis.key));
        }
        keys << splitKey(axis.key);
        count *= static_cast<double>(axis.values.size());
    }
    if (count > mostSweepRuns) {
        throw Failure(
            message("sweep_too_large", "That makes %1 runs, and a sweep may have up to %2. Give fewer values.")
                .arg(count)
                .arg(mostSweepRuns));
    }
    return static_cast<qsizetype>(count);
}

QList<SweepProblem> distinctProblems(const std::vector<SweepRun>& runs) {
    QList<SweepProblem> problems;
    for (const SweepRun& run : runs) {
        for (const Problem& problem : run.config.problems) {
            const auto same = [&](const Problem& other) {
                return other.key == problem.key && other.message.english() == problem.message.english();
            };
            if (std::ranges::none_of(problems, same, &SweepProblem::problem)) {
                const bool inAll = std::ranges::all_of(
                    runs, [&](const SweepRun& other) { return std::ranges::any_of(other.config.problems, same); });
                problems.append({problem, inAll ? QString() : run.label});
            }
        }
    }
    std::ranges::stable_sort(problems, {}, [](const SweepProblem& one) { return one.problem.warning; });
    return problems;
}

bool differInNameAlone(const SweepRun& one, const SweepRun& other) {
    QJsonObject settings = one.config.settings;
    settings["name"] = other.config.settings["name"];
    return settings == other.config.settings;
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
    return {key, values};
}

Sweep Sweep::over(const RunConfig& source, const QList<SweepAxis>& axes, const QStringList& overrides) {
    const qsizetype count = countCombinations(axes, overrides);
    const RunConfig common = overrides.isEmpty() ? source : readRunConfig(source.text, source.path, overrides);
    Sweep sweep;
    sweep.runs.reserve(static_cast<size_t>(count));
    for (qsizetype number = 0; number < count; ++number) {
        QStringList assignments = overrides;
        QStringList words;
        qsizetype stride = count;
        for (const SweepAxis& axis : axes) {
            stride /= axis.values.size();
            const qsizetype index = number / stride % axis.values.size();
            assignments << axis.key + "=" + axis.values[index];
            words << axisLabel(axis, index);
        }
        const QString name = common.settings["name"].toString() + " " + words.join(' ');
        assignments << "name='" + QString(name).replace('\'', "''") + "'";
        sweep.runs.push_back({words.join(' '), readRunConfig(source.text, source.path, assignments)});
    }
    sweep.problems = distinctProblems(sweep.runs);
    if (sweep.isValid() && count > 1 &&
        std::ranges::all_of(sweep.runs, [&](const SweepRun& run) { return differInNameAlone(run, sweep.runs[0]); })) {
        throw Failure(message("sweep_no_effect", "These values have no effect on this run file, so all the runs would "
                                                 "be the same. Vary another setting."));
    }
    return sweep;
}

Sweep Sweep::overPolicies(const RunConfig& source, QList<SweepAxis> axes, QStringList overrides) {
    const QJsonObject settings = readRunConfig(source.text, source.path, overrides).settings;
    if (workloadKind(settings) == WorkloadKind::Script) {
        throw Failure(message("sweep_no_effect", "A script keeps its own averaging, so it has no policy to compare. "
                                                 "Make it a Python workload first."));
    }
    if (soloRank(settings)) {
        throw Failure(message("sweep_no_effect", "One rank trains alone, so there is no policy to compare. Remove "
                                                 "ddp.mode."));
    }
    if (valueAt(settings, "ddp.mode").isString()) { // It names a policy too. Its backend stays.
        overrides << "ddp.mode=null" << "ddp.backend=" + valueAt(settings, "ddp.backend").toString("auto");
    }
    axes.prepend({"ddp.policy", {"sync", "cadence", "async"}});
    return over(source, axes, overrides);
}

bool Sweep::isValid() const {
    return std::ranges::all_of(runs, &RunConfig::isValid, &SweepRun::config);
}

QueuedSweep queueSweep(const Launcher& launcher, const Sweep& sweep, bool installPackages) {
    if (!sweep.isValid()) {
        throw Failure(sweep.problems.first().problem.message);
    }
    for (const SweepRun& run : sweep.runs) {
        snapshotFiles(run.config.settings); // To refuse before anything is queued.
    }
    QueuedSweep queued;
    queued.runs.reserve(sweep.runs.size());
    try {
        for (const SweepRun& run : sweep.runs) {
            queued.runs.push_back(launcher.start(run.config, {}, {.installPackages = installPackages, .queued = true}));
            queued.tag = "sweep-" + queued.runs.front().id().left(6);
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
